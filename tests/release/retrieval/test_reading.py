import re

import pytest

from assay.evidence.checker import Checker
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.excerpts import excerpts_of
from assay.release.retrieval.reading import read_into
from assay.release.retrieval.shards import shard_reports
from tests.support.dossiers import dossier_of, table
from tests.support.model import CutOff

FILLER = "The method is described here at some length, in plain and rather ordinary words. "


def paper(**paragraphs):
    return "\n".join(f"# {title}\n\n" + f"{FILLER * 8}\n\n" * count for title, count in paragraphs.items())


def read(gateway, dossier):
    brief = Brief(cluster="tech-report", state="done")
    items = [item for item in dossier.evidence.values() if item.kind != "cell"]
    read_into(brief, gateway, dossier, lambda: Checker(dossier), "everything", items)
    return brief, items


def test_a_long_report_is_sharded_by_section_and_nothing_goes_missing():
    dossier = dossier_of(paper=paper(Introduction=2, Design=60, Training=60, Outlook=1, Acknowledgments=1))
    shards = shard_reports(dossier, quick=False)
    assert list(shards.evidence) == ["tech-report-design", "tech-report-training"]
    assert list(shards.skipped) == ["paper.s5"]
    assert sum(map(len, shards.evidence.values())) == 123


def test_a_short_report_is_one_cluster_and_quick_mode_lists_what_it_skips():
    assert list(shard_reports(dossier_of(paper=paper(Design=5, Training=5)), quick=False).evidence) == ["tech-report"]
    quick = shard_reports(dossier_of(paper=paper(Design=60, Training=60)), quick=True)
    assert (quick.read, list(quick.skipped)) == (["paper.s1"], ["paper.s2"])


def test_a_small_window_means_more_calls_and_drops_nothing(scripted):
    rows = [f"Task-{number}x|{number}.25|{number}.75" for number in range(400)]
    dossier = dossier_of(paper=paper(Design=40) + table("Task|Ours|Theirs", *rows))
    gateway, model = scripted(lambda _: {"findings": []}, fast_window=4096)
    _, items = read(gateway, dossier)
    seen = "\n".join(request.prompt for request in model.requests)
    assert all(f"[{item.id}]" in seen for item in items)
    assert len(set(re.findall(r"Task-\d+x", seen))) == 400
    assert max(len(request.prompt) for request in model.requests) < 4096 * 4


def test_a_reply_that_is_cut_off_splits_the_reading(scripted):
    def script(request):
        names = re.findall(r"^\[(paper\.\d+)\]", request.prompt, re.M)
        finding = {"text": "The method is described in plain words.", "evidence": names[:1], "topic": "architecture"}
        return CutOff('{"findings": [') if len(names) > 2 else {"findings": [finding]}

    brief, _ = read(scripted(script)[0], dossier_of(paper=paper(Design=4)))
    assert [fact.claim.evidence[-1] for fact in brief.findings] == ["paper.1", "paper.3"]


def test_rules_pick_sentences_with_substance_once():
    card = """# Notes

    ## Training

    We trained the model on 6.4 trillion tokens with 512 GPUs. It went rather well on the whole, we think.

    The model was trained on 6.4 trillion tokens with 512 GPUs. See Table 3 for the 12 stages of it.
    """.replace("    ", "")
    (fact,) = excerpts_of(dossier_of(card=card).evidence.values(), 10)
    assert (fact.topic, fact.claim.evidence) == ("training", ["card.1"])


def test_a_garbled_finding_gives_way_to_the_sentence_that_it_restated(scripted):
    source = "The warm-up stage lasts 1,200 steps."
    garbled = {"text": "The warm-up stage lasts 2,100 steps.", "evidence": ["paper.1"], "topic": "training"}
    invented = {"text": "Zibbleform cuts latency by 41%.", "evidence": ["paper.1"], "topic": "training"}
    gateway, _ = scripted(lambda _: {"findings": [garbled, invented]})
    brief, _ = read(gateway, dossier_of(paper=f"# Training\n\nWe train in stages. {source}"))
    assert ([fact.claim.text for fact in brief.findings], len(brief.rejected)) == ([source], 2)


@pytest.mark.parametrize(
    ("heading", "text"),
    [
        ("Showcase", "A heron of 2 metres stands in 30 cm of water, with 5,000 layers of mist."),
        ("Overview", "Hub | Code | Blog | Docs on the 3,000 experts and 12 layers of Wren"),
        ("Overview", r"\*\*Hardware:\*\* serving takes 2,000 GB of memory on 8 GPUs in all."),
        ("Conclusion and Future Work", "We present Wren, which is the best of 3,000 birds by 20%."),
        ("Overview", "A lone heron, about 20 years old, waits 1,000 days by 3 ponds."),
    ],
)
def test_samples_navigation_markup_and_sentences_on_no_topic_are_not_excerpts(heading, text):
    plain = "Wren was trained on 2,000 billion tokens in 3 stages."
    card = f"# Wren\n\n{plain}\n\n## {heading}\n\n{text}\n"
    assert [fact.claim.text for fact in excerpts_of(dossier_of(card=card).evidence.values(), 10)] == [plain]
