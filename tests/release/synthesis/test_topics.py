from assay.evidence.editor import Editor
from assay.evidence.model import Claim
from assay.release.retrieval.briefs import Brief, Fact
from assay.release.retrieval.shards import Shards
from assay.release.synthesis.files import notes_markdown
from assay.release.synthesis.topics import topic_notes
from tests.support.dossiers import dossier_of, table

STAGES = [f"Stage {number} lasts {number * 111} steps." for number in range(1, 8)]
CARD = "\n\n".join([*STAGES, "The cluster has 96 accelerators.", table("Stage|Batch", "first|640", "second|1280")])


def script(request):
    if "facts" in request.fields:
        return {"facts": [{"text": "The cluster has 96 accelerators.", "evidence": ["card.8"], "topic": "training"}]}
    return {
        "groups": [{"heading": "Early stages", "findings": [2, 1, 1, 99]}],
        "dropped": [{"finding": 3, "why": "Covered by finding 2."}, {"finding": 4, "why": " "}],
        "insights": [{"text": "Training took 5,432 days.", "evidence": ["card.1"]}],
        "lookups": ["cluster accelerators"],
    }


def test_every_figure_of_a_brief_reaches_the_notes_or_is_dropped_with_a_reason(scripted):
    dossier = dossier_of(card=CARD)
    facts = [Fact(claim=Claim(text=text, evidence=[f"card.{n}"]), topic="training") for n, text in enumerate(STAGES, 1)]
    brief = Brief(cluster="model-card", state="done", findings=facts, tables=["card.t1"])
    notes = topic_notes(Editor(scripted(script)[0], dossier), "training", [brief])
    text = notes_markdown(notes, dossier, [brief], Shards())

    assert all(text.count(f"- {stage}") == 1 for stage in STAGES)
    (dropped,) = [line for line in text.splitlines() if "DROPPED, why:" in line]
    assert "333 steps" in dropped and "222 steps" in dropped
    assert "96 accelerators" in text and "| second | 1280 |" in text
    assert "5,432" not in text and notes.rejected[0].text == "Training took 5,432 days."
