"""The kind of report that docs/architecture.md adds, run as it is printed there."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from assay.library.catalogue import Filters, list_reports
from tests.support import plover
from tests.support.model import ScriptedModel

PAGE = Path(__file__).resolve().parents[2] / "docs" / "architecture.md"
SERVED = """
import assay, flows
assay.__path__.append("added/assay")
flows.__path__.append("added/flows")
from deployments.catalogue import OFFERS
print(OFFERS[-1].flow()("plover.tex", return_state=True).name)
"""
TRUE, FALSE = "The method trades memory for time.", "It reaches 99.93 on every task."


def script(request):
    if "show_evidence" in request.fields:
        return {"sentences": [{"text": text, "basis": "explanation"} for text in (TRUE, FALSE)]}
    return plover.explainer(request)


def test_one_folder_and_one_flow_make_a_checked_and_served_report(prefect_url, store, tmp_path):
    for name, text in re.findall(r"```\w+\n# (\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.S):
        (path := tmp_path / "added" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    (tmp_path / "added/assay/gist/__init__.py").touch()
    (tmp_path / "plover.tex").write_text(plover.PAPER, "utf-8")
    with ScriptedModel(script) as model:
        env = os.environ | model.env
        done = subprocess.run([sys.executable, "-c", SERVED], cwd=tmp_path, env=env, capture_output=True, text=True)

    assert done.stdout.strip() == "Completed", done.stderr[-2000:]
    (listed,) = list_reports(store, Filters(kind="gist")).listings
    report, audit = ((listed.folder / name).read_text("utf-8") for name in ("gist.md", "audit.json"))
    assert TRUE in report and "99.93" not in report and (listed.folder / "gist.pdf").exists()
    assert {row["text"]: row["outcome"] for row in json.loads(audit)}[TRUE] == "published"
