"""`assay mcp`, through the SDK's own client."""

import os
import sys

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.support.prefect import ASSAY
from tests.support.shelf import KITE, TERN, WREN

DRAFT = "Wren-2 was trained on 6.4 trillion tokens. Wren-2-Instruct scores 79.9 on MMLU."
CALLS = [
    ("research", {"model": TERN, "mode": "quick"}, "Started"),
    ("list_reports", {"matching": "wren"}, f"{WREN} | text-generation"),
    ("read_report", {"report": WREN}, "Sections: Executive Summary"),
    ("search", {"query": "thermal unheardof"}, f"{KITE} [card.1]"),
    ("read_evidence", {"report": KITE, "evidence": "card.t1.r1c3"}, "MMLU (5-shot) | 78.0 | 70.3"),
    ("scores", {"model": WREN, "benchmark": "MMLU"}, f"70.3 | differs | {KITE}"),
    ("diff", {"model": KITE, "predecessor": WREN}, "num_hidden_layers"),
    ("compare", {"models": [WREN, KITE]}, "74.2 | **78.0**"),
    ("verify", {"draft": DRAFT, "model": WREN}, "contradicted: Wren-2-Instruct scores 79.9"),
    ("research_status", {"model": TERN, "wait_seconds": 600}, "finished"),
    ("research_status", {"model": WREN}, f'"kind":"research","subject":"{WREN}"'),
    ("read_report", {"report": TERN, "section": "benchmark"}, "55.5"),
]
REFUSED = [
    ("research", {"model": "no model"}, "no model"),
    ("read_report", {"report": WREN, "section": "Recipes"}, "Sections: "),
    ("read_evidence", {"report": WREN, "evidence": "card.999"}, "has no evidence"),
    ("compare", {"models": [WREN]}, "from 2 to 8"),
    ("search", {"query": "marsh", "limit": 0}, "limit"),
]


def test_the_sdks_client_lists_and_calls_every_tool(researched, prefect_url):
    async def use():
        server = StdioServerParameters(command=ASSAY, args=["mcp"], env=dict(os.environ))
        async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
            await session.initialize()
            listed = (await session.list_tools()).tools
            return listed, [await session.call_tool(name, arguments) for name, arguments, _ in [*CALLS, *REFUSED]]

    listed, results = anyio.run(use)
    assert {tool.name for tool in listed} == {name for name, _, _ in CALLS}
    assert [tool.name for tool in listed if not tool.annotations.readOnlyHint] == ["research"]
    for call, result in zip([*CALLS, *REFUSED], results, strict=True):
        (content,) = result.content
        assert (call[2] in content.text, result.isError) == (True, call in REFUSED), (call, content.text)
