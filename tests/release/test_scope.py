import math

import pytest

from assay.context import Context, open_context
from assay.errors import FetchError, NotFoundError, UnreadableError, UsageError
from assay.release.scope import Scope, core_dossier, mend_scope, pin_release, settle_scope
from assay.settings import Settings
from tests.support.downloads import note_as_downloaded
from tests.support.model import ScriptedModel
from tests.support.web import HERON, PAPER, PREDECESSOR, PREDECESSOR_PAPER, RELEASE

CONFIG = {"model_type": "heron", "hidden_size": 64}


@pytest.fixture
def context(fetcher):
    return Context(fetcher.settings, fetcher.store, fetcher, None)


def test_a_release_gets_its_predecessor_papers_and_dossier(context):
    scope = settle_scope(context, f"https://huggingface.co/{RELEASE.upper()}/tree/main?x=1")
    assert (scope.release.id, scope.release.family, scope.release.licence) == (RELEASE, "Heron", "apache-2.0")
    assert scope.release.card.url == f"https://huggingface.co/{RELEASE}/blob/{scope.release.revision}/README.md"
    assert scope.predecessor.id == PREDECESSOR
    assert (scope.failures, scope.notes) == ({}, [])

    dossier = core_dossier(context, scope)
    assert {holding.alias: holding.subject for holding in dossier.holdings} == {
        **dict.fromkeys(["card", "config", PAPER], RELEASE),
        **dict.fromkeys(["prev-card", "prev-config", PREDECESSOR_PAPER], PREDECESSOR),
    }
    assert "apache-2.0" in dossier.evidence["calc.hub-licence"].text
    assert f"{PREDECESSOR} (2024-04-09); {RELEASE} (2025-03-11)" in dossier.evidence["calc.timeline"].text
    assert 74.2 in [score.value for score in dossier.scores if score.whose == "own"]


def test_a_rerun_downloads_no_file_again(web, context, settings):
    first = settle_scope(context, RELEASE)
    web.requests.clear()
    second = settle_scope(open_context(settings, use_models=False), RELEASE)
    assert [paper.sha256 for paper in second.papers] == [paper.sha256 for paper in first.papers]
    assert web.asked("/resolve/|arxiv") == []


def test_without_papers_only_the_hub_is_asked(web, context):
    assert settle_scope(context, RELEASE, with_papers=False).predecessor.id == PREDECESSOR
    assert web.asked() == web.asked("^huggingface.co/")


def test_a_scope_survives_json_with_infinity_in_its_config(web, context):
    web.publish("solo/Tern-1B", config='{"limit": [0.0, Infinity]}')
    scope = settle_scope(context, "solo/Tern-1B")
    assert Scope.model_validate_json(scope.model_dump_json()).release.config_values == {"limit": [0, math.inf]}
    assert scope.predecessor is None
    assert scope.lineage.reason.startswith("No predecessor")


def test_a_revision_is_honoured_and_may_be_the_predecessor(web, context):
    old = pin_release(context, RELEASE).revision
    web.publish(RELEASE, "# Heron-2\n\nRewritten.", CONFIG)
    scope = settle_scope(context, RELEASE, f"{RELEASE}@{old}", with_papers=False)
    assert (scope.release.config_values["hidden_size"], scope.predecessor.config_values["hidden_size"]) == (64, 4096)
    with pytest.raises(UsageError, match="its own predecessor"):
        settle_scope(context, RELEASE, RELEASE.lower(), with_papers=False)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("quillon-ai/Nothing", "not found on the Hub.*set HF_TOKEN"),
        (f"{RELEASE}@v9", "no revision v9"),
        ("quillon-ai/Gated-1B", "is gated. Accept its terms"),
        ("quillon-ai/Empty-1B", "nothing to report on"),
        ("quillon-ai/Broken-1B", "nothing to report on.*config.json.*not valid JSON"),
    ],
)
def test_a_repo_that_cannot_be_used_gives_one_line(web, context, typed, said):
    web.publish("quillon-ai/Gated-1B", "A model.", CONFIG, gated="manual")
    web.publish("quillon-ai/Empty-1B", "---\nlicense: mit\n---\n")
    web.publish("quillon-ai/Broken-1B", config="{oops")
    with pytest.raises(NotFoundError, match=said) as caught:
        pin_release(context, typed)
    assert "\n" not in str(caught.value)


def test_a_failing_hub_is_not_a_missing_repo(web, context):
    web.fail("huggingface", 502)
    with pytest.raises(FetchError, match="502"):
        pin_release(context, RELEASE)


@pytest.mark.parametrize("file", ["params.json", "model_index.json", "adapter_config.json"])
def test_other_config_files_stand_in(web, context, file):
    web.publish("solo/Tern-1B", files={file: {"dim": 8}})
    repo = pin_release(context, "solo/Tern-1B")
    assert (repo.config_file, repo.config_values) == (file, {"dim": 8})


def test_gguf_metadata_stands_in_for_a_config(web, context):
    web.publish("solo/Tern-1B-GGUF", gguf={"architecture": "tern", "context_length": 4096, "chat_template": "{{ x }}"})
    assert pin_release(context, "solo/Tern-1B-GGUF").config_values == {"architecture": "tern", "context_length": 4096}


def test_a_release_that_merely_holds_quantised_files_is_no_copy(web, context):
    tags = ["base_model:quantized:quillon-ai/Heron-2-8B"]
    web.publish("quillon-ai/Heron-2-8B", created="2025-03-11")
    web.publish(RELEASE, config=CONFIG, created="2025-03-11", tags=tags)
    lineage = settle_scope(context, RELEASE, with_papers=False).lineage
    assert [step.id for step in lineage.timeline] == [PREDECESSOR, RELEASE]


def test_a_gated_predecessor_still_gives_its_card(web, context):
    web.publish(PREDECESSOR, "Heron-1 is a model.", CONFIG, "2024-04-09", gated="auto")
    scope = settle_scope(context, RELEASE)
    assert scope.predecessor.card
    assert scope.predecessor.config is None
    assert any("gated" in note for note in scope.notes)


def test_a_local_folder_is_read_without_following_links_out(context, tmp_path):
    folder = tmp_path / "my model"
    folder.mkdir()
    (folder / "config.json").write_text('{"hidden_size": 8}', "utf-16")
    (tmp_path / "secret.md").write_text("Private notes.")
    (folder / "README.md").symlink_to(tmp_path / "secret.md")
    scope = settle_scope(context, str(folder))
    assert (scope.release.id, scope.release.config_values) == ("local/my-model", {"hidden_size": 8})
    assert (scope.release.card, scope.release.config.url) == (None, "file:config.json")
    (folder / "config.json").write_text("{oops")
    with pytest.raises(UnreadableError, match="not valid JSON"):
        pin_release(context, str(folder))


def test_a_downloaded_folder_gets_its_lineage_and_is_not_searched_for(web, context, tmp_path):
    folder = tmp_path / "Heron-2-8B-Instruct"
    folder.mkdir()
    (folder / "README.md").write_text(f"Run it:\n\n```\nvllm serve {RELEASE}\n```")
    note_as_downloaded(folder / "README.md")
    context.settings.searxng_url = "https://find.example"
    scope = settle_scope(context, str(folder))
    assert (scope.release.id, scope.predecessor.id) == ("local/Heron-2-8B-Instruct", PREDECESSOR)
    assert web.asked("find.example|search_query=[^&]") == []


def test_a_snapshot_in_the_hubs_cache_keeps_its_id(context, tmp_path):
    cache = tmp_path / "models--quillon-ai--Heron-2-8B-Instruct"
    (cache / "snapshots/abc").mkdir(parents=True)
    (cache / "blob").write_text('{"hidden_size": 8}')
    (cache / "snapshots/abc/config.json").symlink_to("../../blob")
    scope = settle_scope(context, str(cache / "snapshots/abc"), with_papers=False)
    assert (scope.release.id, scope.predecessor.id) == (RELEASE, PREDECESSOR)


def test_named_papers_come_first_and_only_once(context, tmp_path):
    extra = tmp_path / "extra.md"
    extra.write_text("# Notes on training\n\nWe trained it twice.")
    scope = settle_scope(context, RELEASE, papers=[str(extra), f"arxiv.org/pdf/{PAPER}v1"])
    assert [paper.arxiv_id or paper.url for paper in scope.papers] == ["file:extra.md", PAPER]
    assert core_dossier(context, scope).holding("paper").source.url == "file:extra.md"
    with pytest.raises(UsageError, match="not an arXiv id"):
        settle_scope(context, RELEASE, papers=["missing.pdf"])


@pytest.mark.parametrize(
    ("fault", "failed"),
    [
        ("arxiv.org", {"papers", "predecessor"}),
        (f"/{PAPER}", {"papers"}),
        (r"api/models\?", {"predecessor"}),
        (f"{PREDECESSOR}/resolve", {"predecessor"}),
    ],
)
def test_a_fault_is_recorded_and_mended_at_the_pinned_revision(web, context, fault, failed):
    web.fail(fault, 503)
    scope = settle_scope(context, RELEASE)
    assert set(scope.failures) == failed
    assert not any("No report" in note for note in scope.notes)

    web.heal()
    web.publish(RELEASE, "Rewritten.", CONFIG, "2025-03-11")
    mended = mend_scope(context, scope)
    assert (mended.failures, mended.release, mended.predecessor.id) == ({}, scope.release, PREDECESSOR)
    assert [paper.arxiv_id for paper in mended.papers + mended.predecessor_papers] == [PAPER, PREDECESSOR_PAPER]


def test_a_refused_listing_leaves_the_models_that_the_card_names(web, context):
    web.fail(r"api/models\?", 403)
    scope = settle_scope(context, RELEASE)
    assert (scope.predecessor.id, scope.failures) == (PREDECESSOR, {})
    assert any("refused to list" in note for note in scope.notes)


def test_an_update_does_not_own_its_predecessors_report(web, context):
    web.publish(f"{RELEASE}-2509", (HERON / "card-2.md").read_text(), CONFIG, "2025-09-01")
    scope = settle_scope(context, f"{RELEASE}-2509")
    assert scope.predecessor.id == RELEASE
    assert (scope.papers, [paper.arxiv_id for paper in scope.predecessor_papers]) == ([], [PAPER])


@pytest.mark.parametrize(
    ("answer", "chosen", "decided_by"),
    [("quillon-ai/Heron-1-7B-Base", "quillon-ai/Heron-1-7B-Base", "model"), ("evil/Made-Up", PREDECESSOR, "ranking")],
)
def test_the_model_may_only_pick_a_candidate(web, monkeypatch, answer, chosen, decided_by):
    web.publish("quillon-ai/Heron-1-7B-Base", config=CONFIG, created="2024-04-09")
    with ScriptedModel(lambda request: {"predecessor": answer, "why": "Trust me."}) as model:
        model.configure(monkeypatch)
        scope = settle_scope(open_context(Settings()), RELEASE, with_papers=False)
    assert (scope.predecessor.id, scope.lineage.decided_by) == (chosen, decided_by)
    assert scope.lineage.runner_up not in (None, chosen)
    assert "Trust me" not in scope.model_dump_json()


@pytest.mark.hub
def test_the_real_hub(settings):
    settings.hf_endpoint = "https://huggingface.co"
    repo = pin_release(open_context(settings, use_models=False), "HuggingFaceTB/SmolLM2-135M-Instruct")
    assert (len(repo.revision), repo.licence, repo.config_values["num_hidden_layers"]) == (40, "apache-2.0", 30)
