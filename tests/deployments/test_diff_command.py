import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from assay.errors import NotFoundError
from deployments.cli import build_app
from tests.support.checkpoints import DENSE, DENSE_TOTAL
from tests.support.web import PREDECESSOR, RELEASE


def diff(*arguments):
    return CliRunner().invoke(build_app(), ["diff", *map(str, arguments)], catch_exceptions=False).stdout


def folder(path, config):
    path.mkdir(parents=True)
    (path / "config.json").write_text(json.dumps(config))
    return path


def test_it_finds_the_predecessor_and_loads_no_heavy_library(web):
    script = (
        "import sys; from deployments.cli import build_app; build_app()(standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, "diff", RELEASE], capture_output=True, text=True, check=True)
    assert done.stdout.startswith(f"{RELEASE} against {PREDECESSOR}")
    assert "Memory and GPUs" in done.stdout and "8 full attention, 24 sliding" in " ".join(done.stdout.split())
    assert not {"prefect", "litellm", "weasyprint", "pymupdf"} & set(done.stdout.splitlines()[-1].split())
    assert not web.asked("arxiv")


def test_json_for_two_local_folders(tmp_path):
    new = folder(tmp_path / "new", DENSE | {"time_step_limit": [0, float("inf")], "num_hidden_layers": 4})
    document = json.loads(diff(new, folder(tmp_path / "old", DENSE), "--json"), parse_constant=pytest.fail)
    assert document["config_diff"] == {"num_hidden_layers": "2 -> 4", "time_step_limit": "absent -> [0, Infinity]"}
    assert document["predecessor"]["parameters"]["total"] == DENSE_TOTAL
    assert document["model"]["kv_cache"]["bytes_per_token"] == 512


def test_a_configs_text_is_never_markup(tmp_path):
    new = folder(tmp_path / "new", DENSE | {"[/bold]": "[red]x\x1b[2J"})
    output = diff(new, folder(tmp_path / "old", DENSE))
    assert "[/bold]" in output
    assert "[red]x" in output
    assert "\x1b" not in output


def test_a_repo_with_nothing_to_compare_is_refused(web):
    web.publish("lab/notes", "Only words.")
    with pytest.raises(NotFoundError, match="no readable config"):
        diff("lab/notes")
