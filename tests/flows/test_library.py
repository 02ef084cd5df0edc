"""The comparison and the digest as flows."""

import json
import subprocess
import sys

import httpx

from tests.support.checkpoints import DENSE
from tests.support.mailbox import Mailbox
from tests.support.shelf import CARDS, KITE, WREN, research_quickly

RUN = """
import json, sys
from flows import library
for name, parameters in json.loads(sys.argv[1]).items():
    state = getattr(library, name)(**parameters, return_state=True)
    print(state.name, state.state_details.flow_run_id)
"""


def test_each_publishes_a_page_and_shows_it_and_an_unread_model_is_a_gap(prefect_url, web, tmp_path, monkeypatch):
    for model_id, card in CARDS.items():
        web.publish(model_id, card, DENSE)
    research_quickly(KITE, tmp_path)
    flows = {
        "compare": {"models": [WREN, KITE]},
        "digest": {"running": [WREN, "nobody/Nothing"], "email": "team@example.org"},
    }
    with Mailbox(tmp_path) as mailbox:
        mailbox.configure(monkeypatch)
        printed = subprocess.check_output([sys.executable, "-c", RUN, json.dumps(flows)], cwd=tmp_path, text=True)
    states = dict(line.split() for line in printed.splitlines())
    assert (list(states), len(mailbox.messages)) == (["Completed", "Partial"], 1)
    for flow_run in states.values():
        wanted = {"artifacts": {"flow_run_id": {"any_": [flow_run]}}}
        (artifact,) = httpx.post(f"{prefect_url}/artifacts/filter", json=wanted).json()
        assert "74.2" in artifact["data"]
    assert sorted(page.name for page in tmp_path.glob("[cd]*s/*/*.html")) == ["comparison.html", "digest.html"]
