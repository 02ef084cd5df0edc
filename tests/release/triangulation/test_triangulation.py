import pytest

from assay.evidence.arithmetic import evaluate
from assay.evidence.model import Score
from assay.evidence.report import cited_by
from assay.release.triangulation import (
    Triangulation,
    conflict_grids,
    deltas_grid,
    deltas_picture,
    first_page_rows,
    independent_grid,
    score_grids,
    triangulate,
)
from tests.support.dossiers import dossier_of, holding, table

HEADER = "Benchmark|Wren-2-8B|Wren-1-8B|Tern-9B"
ROWS = ["MMLU|72.0|65.0|68.2", "GPQA-Diamond|49.0|50.5|41.0", "GSM8K|70.0|80.0|75.0", "NestQA|12.0|12.0|9.0"]
CARD = table(HEADER, *ROWS)


def facts(found):
    return {label.text: value.text for label, value in first_page_rows(found)}


def test_card_and_paper_that_agree_give_one_table_and_one_set_of_deltas():
    dossier = dossier_of(card=CARD, paper=CARD.replace("MMLU", "MMLU (EM)"))
    found = triangulate(dossier)
    assert (found.conflicts, found.oddities, len(found.deltas)) == ([], [], 4)
    assert facts(found) == {
        "Against Tern-9B": "2 wins, 0 ties and 1 loss for Wren-2-8B-Instruct in the makers' tables. "
        "Beyond noise: 1 win and 1 loss; within noise: 1. Left out: 1 of unknown direction. "
        "Furthest ahead of those counted: GPQA-Diamond +8.0 (within noise); MMLU +3.8. "
        "Furthest behind of those counted: GSM8K −5.0",
        "Against Wren-1-8B-Instruct": "Better on 1 and worse on 2 of 3 scores. "
        "On 1 more, it is not known which way is better",
        "Largest real gains": "MMLU +7.0",
        "Real losses": "GSM8K −10.0",
        "Within noise": "GPQA-Diamond −1.5",
        "Card and paper": "Agree on 12 of the 12 scores that could be matched",
    }
    assert [len(grids) for grids in score_grids(found, dossier)] == [1, 0]


def test_disagreements_name_both_places_and_last_digits_stand_apart():
    found = triangulate(dossier_of(card=CARD, paper=CARD.replace("41.0", "44.5").replace("72.0", "72.1")))
    assert [(c.what, c.last_digit) for c in found.conflicts] == [
        ("GPQA-Diamond, Tern-9B", False),
        ("MMLU, Wren-2-8B", True),
    ]
    assert found.as_metadata()["conflicts"][0]["values"] == [
        {"value": 41.0, "evidence": "card.t1.r2c4"},
        {"value": 44.5, "evidence": "paper.t1.r2c4"},
    ]
    assert [claim.text for claim in found.rival_oddities] == [
        "The sources disagree on Tern-9B's GPQA-Diamond score: 41.0 in the model card and 44.5 in the paper."
    ]
    assert (found.agreement.agreeing, found.agreement.shared) == (10, 12)
    assert [grid.caption for grid in conflict_grids(found)] == ["Differences in the last digit"]


@pytest.mark.parametrize(
    ("model", "label", "value"),
    [
        ("Wren-2-8B-Base", "HLE", "5.0"),
        ("Wren-2-8B (Thinking)", "HLE", "15.0"),
        ("Wren-2-8B", "HLE (with tools)", "15.0"),
        ("Wren-2-8B", "HLE (pass@8)", "15.0"),
        ("Wren-2-8B", "HLE (text only)", "15.0"),
        ("Wren-2-70B", "HLE", "15.0"),
        ("Wren-2-8B", "HLE", "8"),
    ],
)
def test_another_setting_model_or_rounding_is_no_conflict(model, label, value):
    card = table("Benchmark|Wren-2-8B", "HLE|8.4", "MMLU|72.0")
    assert len(triangulate(dossier_of(card=card, paper=card.replace("8.4", "15.0"))).conflicts) == 1
    assert (
        triangulate(dossier_of(card=card, paper=table(f"Benchmark|{model}", f"{label}|{value}", "MMLU|72.0"))).conflicts
        == []
    )


def test_tables_that_differ_throughout_are_one_oddity():
    paper = table("Benchmark|Wren-2-8B", "MMLU|60.0", "GPQA-Diamond|30.0", "GSM8K|50.0")
    found = triangulate(dossier_of(card=CARD, paper=paper))
    assert found.conflicts == []
    assert "differ on 3 of the 3 scores" in found.oddities[0].text


def test_the_margin_matches_a_worked_case_and_its_own_formula():
    found = triangulate(dossier_of(card=CARD))
    delta = next(delta for delta in found.deltas if delta.score.benchmark == "GPQA-Diamond")
    # Two shares near one half, on 198 items: 196 * sqrt(0.5 / 200).
    assert delta.margin.value == pytest.approx(9.8, abs=0.05)
    assert float(evaluate(delta.margin.formula)) == pytest.approx(delta.margin.value, abs=0.05)
    said = next(evidence for evidence in found.evidence if evidence.id == delta.evidence)
    assert "1.5 points lower, which is within noise for 198 items (95% interval −11.3 to +8.3" in said.text
    assert said.inputs == ("card.t1.r2c2", "card.t1.r2c3")


@pytest.mark.parametrize(
    ("row", "verdict"),
    [
        ("AIME 2025|100.0|93.3", "within noise"),
        ("MMLU|0.720|0.650", "gain"),
        ("MMLU (law)|72.0|65.0", "untested"),
        ("Codeforces (Rating)|2100|1500", "untested"),
        ("HumanEval (pass@10)|90.0|60.0", "untested"),
    ],
)
def test_intervals_are_given_only_where_they_hold(row, verdict):
    (delta,) = triangulate(dossier_of(card=table("Benchmark|Wren-2-8B|Wren-1-8B", row))).deltas
    assert delta.verdict == verdict


def test_a_lower_error_rate_is_a_gain_and_wins_its_row():
    dossier = dossier_of(card=table("Benchmark|Wren-2-8B|Wren-1-8B", "LibriSpeech (WER)|2.1|3.4"))
    found = triangulate(dossier)
    assert found.deltas[0].gain == 1.3
    assert [entry.bold for entry in score_grids(found, dossier)[0][0].rows[0]] == [False, True, False]


def test_the_predecessors_own_report_gives_deltas_requotes_and_dropped_benchmarks():
    card = table(
        "Benchmark|Wren-2-8B|Wren-1-8B", "MMLU|72.0|61.0", "AIME 2025|20.0|-", "GSM8K|80.0|-", "BBH (CoT)|70.0|-"
    )
    earlier = table("Benchmark|Wren-1-8B", "MMLU|65.0", "GSM8K|71.0", "BBH|50.0", "AIME 2024|10.0", "IFEval|60.0")
    found = triangulate(dossier_of(card=card, prev_card=earlier))
    assert [(d.score.benchmark, d.against.evidence) for d in found.deltas] == [
        ("MMLU", "card.t1.r1c3"),
        ("GSM8K", "prev-card.t1.r2c2"),
    ]
    assert [(row.quoted.value, row.reported.value) for row in found.requotes] == [(61.0, 65.0)]
    assert [score.benchmark for score in found.dropped] == ["IFEval"]
    assert [row[0].text for row in deltas_grid(found).rows] == ["MMLU", "GSM8K ‡"]


def test_a_peer_quoted_below_its_own_card_is_named():
    peer = holding("peer-tern", table("Benchmark|Tern-9B", "MMLU|73.0", "GSM8K|74.0"), "shore/Tern-9B")
    found = triangulate(dossier_of(card=CARD).extended([peer]))
    assert [claim.text for claim in found.rival_oddities] == [
        "Tern-9B is quoted at 68.2 on MMLU in the model card, 4.8 worse than the 73.0 that its own makers report."
    ]


def test_an_independent_score_far_below_the_vendors_is_an_oddity():
    listed = Score(
        benchmark="MMLU", printed_as="MMLU", model="Wren 2", value=60.0, printed_value="60.0", whose="own",
        evidence="board.t1.r1c2", independent=True, higher_is_better=True,
    )  # fmt: skip
    found = triangulate(dossier_of(card=CARD).extended(scores=[listed]))
    assert "12.0 points lower, which is beyond noise" in found.oddities[0].text
    assert [entry.text for entry in independent_grid(found).rows[0][3:5]] == ["72.0", "−12.0"]


def test_winners_are_bold_and_marked_when_the_lead_is_noise():
    dossier = dossier_of(card=CARD)
    (grid,), _ = score_grids(triangulate(dossier), dossier)
    assert [[entry.text for entry in row if entry.bold] for row in grid.rows] == [
        ["72.0"],
        ["50.5 ≈"],
        ["80.0"],
        [],  # nothing says which way NestQA is better
    ]


def test_every_block_cites_evidence_that_exists_and_the_result_survives_json():
    dossier = dossier_of(card=CARD, paper=CARD.replace("41.0", "44.5"))
    found = triangulate(dossier)
    blocks = [deltas_grid(found), deltas_picture(found), *conflict_grids(found), *score_grids(found, dossier)[0]]
    cited = {name for block in blocks for name in cited_by(block)} | {i for e in found.evidence for i in e.inputs}
    cited |= {name for row in first_page_rows(found) for entry in row for name in entry.evidence}
    assert cited <= set(dossier.extended(computed=found.evidence).evidence)
    assert Triangulation.model_validate_json(found.model_dump_json()) == found


def test_a_release_without_tables_gives_nothing():
    found = triangulate(dossier_of(card="# Wren\nA model."))
    assert (found.evidence, first_page_rows(found), deltas_grid(found), deltas_picture(found)) == ([], [], None, None)


@pytest.mark.parametrize(
    ("sentence", "flagged"),
    [
        ("Wren-2 is the first to score over 73% on MMLU.", True),
        ("Wren-2 reaches 72.9 on MMLU.", True),
        ("Wren-2 scores over 70% on MMLU.", False),
        ("Wren-2 reaches 72% on MMLU.", False),
        ("Unlike Wren-2, Tern-3 reaches 72.9 on MMLU.", False),
    ],
)
def test_a_figure_in_the_text_is_held_against_the_table(sentence, flagged):
    found = triangulate(dossier_of(card=f"{CARD}## Notes\n{sentence}"))
    assert len(found.oddities) == len(found.as_metadata()["conflicts"]) == flagged


def test_base_scores_are_told_under_the_base_models_names():
    found = triangulate(dossier_of(card=f"# Wren\n## Base models\n{CARD}"))
    said = {item.id: item.text for item in found.evidence}[found.deltas[0].evidence]
    assert said.startswith("On MMLU (base), Wren-2-8B Base scores 72.0 against Wren-1-8B Base's 65.0")


def test_a_leaderboard_entry_in_another_mode_is_not_compared():
    dossier = dossier_of(card=table("Benchmark|Wren-2-8B (Thinking)", "MMLU|72.0"))
    (vendor,) = triangulate(dossier).scores
    listed = [
        vendor.model_copy(update={"independent": True, "evidence": "board.t1.r1c2", "setting": s})
        for s in (("thinking",), ())
    ]
    assert [bool(row.delta) for row in triangulate(dossier.extended(scores=listed)).independent] == [True, False]


def test_scores_in_different_modes_stand_side_by_side_without_a_delta():
    found = triangulate(
        dossier_of(
            card=table("Benchmark|Wren-2-8B (Thinking)|Tern-9B", "MMLU|72.0|68.2", "GSM8K|90.0|75.0"),
            prev_card=table("Benchmark|Wren-1-8B (Non-thinking)|Tern-9B", "MMLU|65.0|68.2", "BBH|50.0|55.0"),
        )
    )
    assert found.deltas == []
    assert facts(found)["Against Wren-1-8B-Instruct"].endswith(
        "in thinking mode, against Wren-1-8B-Instruct in non-thinking mode: MMLU 72.0 against 65.0"
    )
    assert [entry.text for entry in deltas_grid(found).rows[0]] == ["MMLU", "65.0", "non-thinking", "72.0", "thinking"]


def test_two_tables_of_one_source_that_share_no_value_are_no_disagreement():
    def scored(start):
        rows = [f"{name}|{start + n}.0|{start + n}.3|{start + n}.6" for n, name in enumerate(names)]
        return table("Benchmark|Wren-2-8B|Wren-1-8B|Tern-9B", *rows)

    names = ["MMLU", "GSM8K", "HumanEval", "IFEval", "BBH"]
    found = triangulate(dossier_of(card=f"## Single vector\n{scored(40)}\n\n## Many vectors\n{scored(60)}"))
    assert found.published and not found.mismatches and not found.conflicts
