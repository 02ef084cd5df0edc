"""Every command, run on something private, and every request that it then makes."""

import json
import re

import pytest

from tests.support import tern
from tests.support.model import ScriptedModel
from tests.support.prefect import assay
from tests.support.web import CITED_PAPER, HERON, PREDECESSOR, RELEASE
from tests.support.writer import heron_writer

PRIVATE = "vantablu/Zephyrine-3-8B-Instruct"
SECRETS = re.compile("vantablu|zephyr|moonquake|skunkbird|tidal", re.I)
CARD = f"""---
license: other
license_link: https://vantablu.example/zephyrine-licence
base_model: {PREDECESSOR}
---
# Zephyrine-3-8B-Instruct

![Results](https://vantablu.example/zephyrine-results.png)

[Paper](https://vantablu.example/zephyrine.pdf) | [GitHub](https://github.com/vantablu/Zephyrine-3) |
[Blog](https://vantablu.example/blog/zephyrine) | [Weights](https://huggingface.co/{PRIVATE})

Zephyrine-3 is a language model with 8.0B parameters. We introduce Moonquake Attention (MQK), which lets each layer
attend to fewer tokens. It uses Tidal Window Attention (TWA) and
[Paired Query Attention](https://arxiv.org/abs/{CITED_PAPER}) (PQA).

## Evaluation

| Benchmark | Zephyrine-3-8B-Instruct | Skunkbird-2-9B-Chat |
|---|---|---|
| MMLU (5-shot) | 74.2 | 72.8 |
| GSM8K (8-shot) | 86.4 | 87.3 |

```bibtex
@misc{{z3, title = {{Moonquake Attention at Scale}}, author = {{Vantablu}}}}
```
"""
CONFIG = (HERON / "config-2.json").read_text().replace("heron2", "zephyrine").replace("Heron2", "Zephyrine")
DRAFT = (HERON / "paper-2.tex").read_text().replace("Plover", "Skunkbird").replace("Paired Query", "Moonquake")


@pytest.fixture(autouse=True)
def with_web_search(web, monkeypatch):
    monkeypatch.setenv("ASSAY_SEARXNG_URL", "https://find.example")


@pytest.fixture
def folder(tmp_path):
    return tern.write_files(tmp_path / "Zephyrine-3-8B-Instruct", {"README.md": CARD, "config.json": CONFIG})


def leaks(web, own_host=None):
    sent = [seen for seen in web.requests if seen.url.partition("/")[0] != own_host]
    return [seen.url for seen in sent if SECRETS.search(f"{seen.url} {seen.headers} {seen.body}")]


def assert_it_says_what_was_left_out(out):
    (report,) = (path.read_text("utf-8") for path in out.glob("*/*/research_report.md"))
    assert "these were not looked up" in report
    assert not re.search("has no recipe|found nothing to read|on GitHub or on arXiv", report)


def test_a_private_repo_is_named_to_the_hub_alone_and_so_is_it_in_a_retry(web, prefect_url, tmp_path):
    web.publish(PRIVATE, CARD, CONFIG, private=True)
    with ScriptedModel(heron_writer) as model:
        done = assay("research", PRIVATE, "--out", tmp_path, **model.env)
        assert done.returncode == 0, done.stderr
        assert_it_says_what_was_left_out(tmp_path)
        run = json.loads((tmp_path / PRIVATE / "metadata.json").read_text("utf-8"))["run"]["id"]
        clusters = ["--cluster", "framework-docs", "--cluster", "prior-work"]
        assert assay("retry", run, *clusters, **model.env).returncode == 0
    assert leaks(web, own_host="huggingface.co") == []
    assert web.asked(f"id_list=.*{CITED_PAPER}")


def test_a_local_folder_is_named_to_nobody(web, folder, tmp_path):
    done = assay("research", folder, "--no-llm", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert leaks(web) == []
    assert_it_says_what_was_left_out(tmp_path / "out")
    assert web.asked(f"{PREDECESSOR}/resolve/.*/config.json")


def test_a_local_paper_stays_private_while_its_public_release_is_looked_up(web, prefect_url, tmp_path):
    (tmp_path / "draft.tex").write_text(DRAFT)
    done = assay("research", RELEASE, "--paper", "draft.tex", "--no-llm", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert leaks(web) == []
    assert web.asked(f"recipes/main/models/{RELEASE}") and web.asked("quillon-ai/Heron-2/HEAD/README.md")


def test_diff_and_verify_name_a_local_folder_to_nobody(web, folder, tmp_path):
    (tmp_path / "note.md").write_text("Zephyrine-3-8B-Instruct scores 74.2 on MMLU.")
    assert json.loads(assay("diff", folder, "--json").stdout)["predecessor"]["id"] == PREDECESSOR
    assert assay("verify", tmp_path / "note.md", "--model", folder).returncode == 0
    assert leaks(web) == []


@pytest.mark.parametrize("command", [["xray"], ["deepdive", "--yes"]])
def test_a_local_paper_and_its_code_are_explained_without_a_request(web, prefect_url, tmp_path, command):
    tern.write_files(tmp_path, {"paper.tex": tern.PAPER} | {f"code/{name}": text for name, text in tern.CODE.items()})
    done = assay(*command, "paper.tex", "--code", "code", "--no-llm", cwd=tmp_path)
    assert (done.returncode, web.asked()) == (0, []), done.stderr
