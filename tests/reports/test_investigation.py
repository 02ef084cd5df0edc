from assay.evidence.lookup import Lookup
from assay.reports.investigation import Inquiring, Investigation
from assay.reports.look_ups import source_tools
from tests.support.dossiers import dossier_of

FILLER = "\n\n".join(f"Remark {number} is about nothing much. " * 40 for number in range(30))
CARD = f"# Wren\n\n## Training\n\nThe tower is frozen.\n\nIt takes 900 steps.\n\n## Remarks\n\n{FILLER}"


class Answer(Inquiring):
    answer: str = ""


def investigate(scripted, script, **limits):
    gateway, model = scripted(script)
    dossier = dossier_of(card=CARD)
    investigation = Investigation(gateway, source_tools(dossier, Lookup(dossier)), **limits)
    reply = investigation.ask([{"role": "user", "content": "What of it?"}], Answer, "test")
    return reply, [request.prompt for request in model.requests]


def asking(*pairs):
    return {"look_ups": [{"tool": tool, "argument": argument} for tool, argument in pairs]}


def test_each_request_is_answered_and_a_bad_one_is_explained(scripted):
    wanted = asking(
        ("Search", "frozen"), ("read", "Training"), ("calculate", "900 / 8"), ("calculate", "os"), ("x", "")
    )
    reply, prompts = investigate(scripted, lambda r: {"answer": "So."} if "<look_up>" in r.prompt else wanted, rounds=3)
    assert (reply.answer, len(prompts)) == ("So.", 2)
    for result in (
        "[card.1] The tower",
        "Shown above: card.1.",
        "[card.2]",
        "= 112.5",
        "cannot be computed",
        "no such tool",
    ):
        assert result in prompts[1]


def test_a_model_that_never_stops_asking_is_held_to_its_rounds_and_tokens(scripted):
    _, prompts = investigate(scripted, lambda _: asking(("read", "Remarks")), rounds=2, most_tokens=9_000)
    assert len(prompts) == 3
    assert "Did not fit, so ask for them by id" in prompts[1] and "No look-ups are left" in prompts[2]
    assert len(prompts[2]) < 9_000 * 3.5
