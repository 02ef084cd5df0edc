from datetime import date

import pytest
from pydantic import SecretStr

from assay.errors import FetchError
from assay.evidence.dossier import Dossier
from assay.release.gathering import leaderboards
from assay.release.gathering.identity import names_release, same_release, split_remarks


@pytest.mark.parametrize(
    ("printed", "model_id", "same"),
    [
        ("Heron 2 8B", "q/Heron-2-8B-Instruct", True),
        ("heron-2-8b-0311-preview", "q/Heron-2-8B", True),
        ("Heron-2-8B (2025-03-12)", "q/Heron-2-8B", True),
        ("Heron 2 Dusk", "q/Heron-2-Dusk-17B-16E", True),
        ("Heron 2 70B", "quillon/Quillon-Heron-2-70B", True),
        ("Heron 2 8B (0905)", "q/Heron-2-8B", False),
        ("Heron 2 8B", "q/Heron-2-8B-2507", False),
        ("Heron 2", "q/Heron-2-8B", False),
        ("Heron 2.1 8B", "q/Heron-2-8B", False),
        ("Heron 2 Coder 8B", "q/Heron-2-8B", False),
        ("Heron V3", "q/Heron-V3-Exp", False),
        ("SWE-Heron-2-8B", "q/Heron-2-8B", False),
    ],
)
def test_a_sibling_or_a_later_snapshot_is_not_the_release(printed, model_id, same):
    assert same_release(split_remarks(printed)[0], model_id, date(2025, 3, 11)) is same


def test_a_page_about_a_later_version_does_not_name_the_release():
    assert names_release("Introducing Heron 2.", "q/Heron-2-8B")
    assert not names_release("Introducing Heron 2.5", "q/Heron-2-8B")


def aider(web, *models):
    rows = [{"model": model, "pass_rate_2": 40.5, "date": "2025-04-01", "total_cost": 1.234} for model in models]
    web.add_github_file("Aider-AI/aider", "aider/website/_data/polyglot_leaderboard.yml", rows)


def test_only_this_model_and_its_predecessor_are_kept_and_each_score_points_at_its_cell(web, run):
    aider(
        web,
        "Heron 2 8B (high)",
        "Heron 1 7B",
        "Heron 2 70B",
        "Heron 2 8B + Lark",
        "Heron 2 8B Base",
        "Heron 2 8B Thinking",
    )
    found = run(leaderboards)
    assert [(s.model, s.whose, s.setting_text, s.independent) for s in found.scores] == [
        ("Heron 2 8B", "own", "high effort", True),
        ("Heron 1 7B", "predecessor", "", True),
    ]
    evidence = Dossier(holdings=found.holdings).evidence
    assert (
        evidence[found.scores[0].evidence].text == "Heron 2 8B / high / 2025-04-01 | Aider-Polyglot (% correct): 40.5"
    )
    assert "$1.23 a run" in evidence["aider.t1"].text
    assert found.holdings[0].source.tier == 3


def test_swe_bench_runs_must_be_checked_and_use_this_model_alone(web, run):
    def entry(name, resolved, *models, checked=True):
        tags = [f"Model: {model}" for model in models]
        return {"name": name, "resolved": resolved, "date": "2025-10-01", "tags": tags, "checked": checked}

    verified = [
        entry("mini-SWE-agent + Heron 2 8B", 31.0, "heron-2-8b"),
        entry("Crane + Heron 2 8B", 50.0, "heron-2-8b-0905"),
        entry("Crane + Heron 2 8B", 51.0, "heron-2-8b", "lark-9"),
        entry("Heron 2 8B", 52.0, "heron-2-8b", checked=False),
        entry("Tuned-SWE-8B", 53.0, "heron-2-8b"),
    ]
    boards = [{"name": "Verified", "results": verified}, {"name": "bash-only", "results": [entry("Heron 2 8B", 31.0)]}]
    web.add_github_file("SWE-bench/swe-bench.github.io", "data/leaderboards.json", {"leaderboards": boards})
    scores = run(leaderboards).scores
    assert [(s.benchmark, s.value, s.setting) for s in scores] == [("SWE-bench Verified", 31.0, ("mini-SWE-agent",))]


def test_arena_and_artificial_analysis(web, run, settings):
    rows = [{"model_name": "heron-2-8b-instruct", "rating": 1201.4, "category": name} for name in ("overall", "maths")]
    web.serve("datasets-server.huggingface.co/rows", {"rows": [{"row": row} for row in rows]})
    model = {"name": "Heron 2 8B (Non-reasoning)", "evaluations": {"artificial_analysis_coding_index": 21.5}}
    web.serve("artificialanalysis.ai/api/v2/language/models/free", {"data": [model], "pagination": {"has_more": False}})
    assert any("ASSAY_ARTIFICIAL_ANALYSIS_KEY" in note for note in run(leaderboards).notes)
    settings.artificial_analysis_key = SecretStr("invented")
    assert [(s.benchmark, s.value) for s in run(leaderboards).scores] == [
        ("LMArena", 1201),
        ("Artificial Analysis Coding Index", 21.5),
    ]


def test_a_fault_with_nothing_found_rises(web, run):
    web.fail("swe-bench", 500, headers={"Retry-After": "0"})
    with pytest.raises(FetchError, match="SWE-bench leaderboard could not be checked"):
        run(leaderboards)


def test_a_fault_beside_a_find_is_listed_and_absence_is_a_note(web, run):
    web.fail("swe-bench", 500, headers={"Retry-After": "0"})
    aider(web, "Heron 2 8B")
    found = run(leaderboards)
    assert ([holding.alias for holding in found.holdings], len(found.failures)) == (["aider"], 1)
    assert any("LMArena" in note for note in found.notes)
