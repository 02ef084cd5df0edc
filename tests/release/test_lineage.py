from datetime import date

import pytest

from assay.context import Context
from assay.documents.model import Document, Passage
from assay.release.lineage.kinship import members
from assay.release.lineage.mentions import Mentions
from assay.release.lineage.ranking import rank
from assay.release.scope import settle_scope
from assay.sources.hub import Listed
from tests.support.reports import BODY, report_latex

LAUNCHES = {
    "2023-05-01": "seatern-6b",
    "2024-01-10": "Tern-2-7B Tern-2-7B-Chat Tern-2-70B-Chat Tern-2-Coder-7B",
    "2024-06-10": "Tern2.5-7B Tern2.5-7B-Instruct Tern2.5-72B-Instruct Tern2.5-7B-Instruct-AWQ",
    "2024-09-10": "Tern2.5-7B-Instruct-1M Tern2.5-VL-7B-Instruct Tern2.5-1B-Instruct",
    "2025-01-10": "Tern3-8B Tern3-8B-Base Tern3-70B Tern3-8B-FP8 Tern3-Coder-8B Tern3-VL-8B",
    "2025-05-10": "Tern3-8B-2505 Tern-R1",
    "2025-07-10": "Tern3.1-8B-Preview",
    "2025-09-10": "Tern3.1-8B Tern-R2",
    "2025-10-20": "Tern3.1-8B-Summit",
    "2025-12-10": "Tern4-8B Gull-1-8B",
}


def ranked(name, says="", **changes):
    repos = [
        Listed(id=f"acme/{repo}", created=date.fromisoformat(day), **changes.get(repo, {}))
        for day, names in LAUNCHES.items()
        for repo in names.split()
    ]
    everyone = members(repos)
    release = next(member for member in everyone if member.repo.name == name)
    card = Mentions(Document(passages=[Passage(id="1", text=says)]))
    return [candidate.id.removeprefix("acme/") for candidate in rank(release, everyone, card)]


@pytest.mark.parametrize(
    ("release", "predecessor"),
    [
        ("Tern3-8B", "Tern2.5-7B-Instruct"),
        ("Tern3-8B-Base", "Tern2.5-7B"),
        ("Tern3-70B", "Tern2.5-72B-Instruct"),
        ("Tern3-Coder-8B", "Tern-2-Coder-7B"),
        ("Tern3-VL-8B", "Tern2.5-VL-7B-Instruct"),
        ("Tern2.5-1B-Instruct", "Tern-2-7B-Chat"),
        ("Tern3-8B-2505", "Tern3-8B"),
        ("Tern3.1-8B-Preview", "Tern3-8B-2505"),
        ("Tern3.1-8B", "Tern3.1-8B-Preview"),
        ("Tern-R2", "Tern-R1"),
        ("Tern-2-7B", "seatern-6b"),
    ],
)
def test_the_predecessor_is_the_last_of_the_same_line_size_and_variant(release, predecessor):
    assert ranked(release)[0] == predecessor


def test_copies_siblings_offshoots_and_later_releases_are_no_candidates():
    candidates = ranked("Tern3-8B", **{"Tern3-8B": {"base_model": ["acme/Tern3-8B-Base"]}})
    assert candidates
    assert not [name for name in candidates if name.startswith(("Tern3", "Tern4")) or "AWQ" in name or "VL" in name]


def test_the_makers_words_decide_between_branches_and_bridge_a_new_name():
    assert ranked("Tern4-8B")[0] == "Tern3.1-8B"
    assert ranked("Tern4-8B", "Tern4 builds upon Tern3.1-Summit.")[0] == "Tern3.1-8B-Summit"
    assert ranked("Gull-1-8B") == []
    assert ranked("Gull-1-8B", "Gull is the successor to Tern 3.1.")[0] == "Tern3.1-8B"
    assert ranked("Gull-1-8B", **{"Tern3-8B": {"new_version": "acme/Gull-1-8B"}}) == ["Tern3-8B"]


@pytest.fixture
def context(fetcher):
    return Context(fetcher.settings, fetcher.store, fetcher, None)


def test_a_predecessor_elsewhere_is_found_through_the_paper_and_beats_the_backbone(web, context):
    task = {"pipeline_tag": "feature-extraction", "config": {"hidden_size": 8}}
    table = "| Model | Recall |\n|---|---|\n| Rival-Embed-1B | 60 |\n| vec-small-2 | 58 |\n| Tern3-Embedding-1B | 66 |"
    card = f"---\nbase_model: acme/Tern3-1B-Base\n---\n[Paper](https://arxiv.org/abs/2506.90010)\n\n{table}"
    web.publish("acme/Tern3-Embedding-1B", card, **task)
    web.publish("acme/Tern3-1B-Base", created="2025-01-10")
    for model, likes in (("labs/vec-small-2", 90), ("copier/vec-small-2", 1), ("rival/Rival-Embed-1B", 500)):
        web.publish(model, created="2024-06-01", likes=likes, **task)
    text = report_latex(["It improves on its predecessor, the Vec-Small series.", *BODY])
    web.add_paper("2506.90010", "Tern3 Embedding: Better Vectors", latex=text)
    lineage = settle_scope(context, "acme/Tern3-Embedding-1B").lineage
    assert (lineage.chosen, lineage.runner_up) == ("labs/vec-small-2", "acme/Tern3-1B-Base")
    assert "named by the makers" in lineage.reason
    assert "another organisation" in lineage.reason


def test_a_quantised_copy_has_its_originals_predecessor_and_a_fine_tune_has_its_base(web, context):
    card = "---\nbase_model: quillon-ai/Heron-2-8B-Instruct\n---\nMade from Heron-2."
    web.publish("packer/Heron-2-8B-Instruct-GGUF", card)
    web.publish("tuner/Egret-8B", card)
    assert settle_scope(context, "packer/Heron-2-8B-Instruct-GGUF").predecessor.name == "Heron-1-7B-Instruct"
    assert settle_scope(context, "tuner/Egret-8B").predecessor.name == "Heron-2-8B-Instruct"


def test_the_timeline_has_one_repo_a_generation(web, context):
    for name, day in (("0.5-7B", "2023-01-05"), ("1-70B-Instruct", "2024-04-09"), ("3-8B", "2026-01-05")):
        web.publish(f"quillon-ai/Heron-{name}", created=day)
    timeline = settle_scope(context, "quillon-ai/Heron-2-8B-Instruct", with_papers=False).lineage.timeline
    assert [(step.id.removeprefix("quillon-ai/Heron-"), step.role) for step in timeline] == [
        ("0.5-7B", "earlier"),
        ("1-7B-Instruct", "predecessor"),
        ("2-8B-Instruct", "release"),
        ("3-8B", "later"),
    ]
