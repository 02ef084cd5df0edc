from assay.evidence.model import Score
from assay.release.triangulation import deltas_grid, first_page_rows, independent_grid, score_grids, triangulate
from tests.support.dossiers import dossier_of, table

OWN = table("Benchmark|Wren-2-8B|Tern-9B", "MMLU|72.0|68.2", "GSM8K|70.0|60.0")
SIBLINGS = table("Benchmark|Wren-2-Mini-1B|Tern-2B", "MMLU|52.0|48.2", "GSM8K|40.0|30.0")


def grids(**contents):
    dossier = dossier_of(**contents)
    return score_grids(triangulate(dossier), dossier)[0]


def test_a_mark_comes_with_its_note_or_is_dropped_and_so_is_an_empty_column():
    card = table("Benchmark|Wren-2-8B|Tern-9B|Auk-7B", "MMLU|72.0|68.2†|-", "GSM8K|70.0|60.0‡|-")
    (grid,) = grids(card=f"{card}We ran all models ourselves. Scores marked † are for the English part.")
    assert [[entry.text for entry in row[2:]] for row in grid.rows] == [["68.2†"], ["60.0"]]
    assert grid.notes[-1] == "From the source: Scores marked † are for the English part."


def test_a_table_of_siblings_in_card_and_paper_is_shown_once():
    shown = grids(card=f"{OWN}## Small models\n{SIBLINGS}", paper=SIBLINGS)
    assert [grid.evidence for grid in shown] == [["card.t1"], ["card.t2"]]


def test_a_papers_table_of_siblings_needs_a_headline_claim():
    paper = "# Wren\n## Introduction\n{}\n\n## Results\n" + SIBLINGS
    assert len(grids(card=OWN, paper=paper.format("Wren-2-Mini-1B outperforms larger models."))) == 2
    assert len(grids(card=OWN, paper=paper.format("We also release Wren-2-Mini-1B."))) == 1


def test_siblings_get_no_room_among_many_tables():
    names = ["MMLU", "GSM8K", "BBH", "IFEval", "HumanEval"]
    own = "".join(f"## Part\n{table('Benchmark|Wren-2-8B|Tern-9B', f'{name}|72.0|68.2')}" for name in names)
    assert len(grids(card=f"{own}## Small models\n{SIBLINGS}")) == len(names)


def test_leaderboard_scores_need_this_model_or_its_predecessor_and_have_no_empty_columns():
    def grid_for(whose):
        listed = Score(
            benchmark="BBH", printed_as="BBH", model="Wren", value=60.0, printed_value="60.0", whose=whose,
            evidence="board.t1.r1c2", independent=True,
        )  # fmt: skip
        return independent_grid(triangulate(dossier_of(card=OWN).extended(scores=[listed])))

    assert grid_for("sibling") is None
    assert grid_for("predecessor").header == ["Benchmark", "Model", "Independent"]


def test_a_table_that_is_not_plain_is_shown_as_printed_and_the_first_page_says_so():
    card = "# Wren\n## Results\n" + table("Benchmark|Wren-2-8B|Wren-2-8B|Wren-1-8B", "MMLU|51.7|74.8|70.2")
    (grid,) = grids(card=card)
    assert [(entry.text, entry.bold) for entry in grid.rows[0][1:]] == [
        ("51.7", False),
        ("74.8", False),
        ("70.2", False),
    ]
    assert grid.notes[0].startswith("Shown as printed")
    assert [row[0].text for row in first_page_rows(triangulate(dossier_of(card=card)))] == ["Not read"]


def test_error_rates_are_ranked_downwards_and_never_joined_to_accuracies():
    header = "Test|Wren-2-8B|Wren-1-8B"
    card = "# Wren\n## Results (WER)\n" + table(header, "HarbourTalk|6.1|12.0")
    card += "## Results (accuracy)\n" + table(header, "HarbourTalk|97.5|93.0")
    assert [entry.text for grid in grids(card=card) for entry in grid.rows[0] if entry.bold] == ["6.1 ?", "97.5 ?"]
    found = triangulate(dossier_of(card=card))
    assert (found.conflicts, found.mismatches) == ([], [])
    assert first_page_rows(found)[0][1].text == "Better on 2 of 2 scores"


def test_nothing_is_bold_beside_a_value_that_was_not_read():
    (grid,) = grids(
        card=table("Benchmark|Wren-2-8B|Tern-9B|Auk-7B", "MMLU|72.0|68.2|70.0 / 75.0", "BBH|50.0|40.0|30.0")
    )
    assert [entry.text for row in grid.rows for entry in row if entry.bold] == ["50.0"]


def test_a_comparison_names_what_it_left_out():
    found = triangulate(dossier_of(card=table("Benchmark|Wren-2-8B|Wren-1-8B", "MMLU|72.0|65.0", "BBH|50.0|-")))
    assert first_page_rows(found)[0][1].text == "Better on 1 of 1 score. Not compared: 1 other benchmark"
    assert deltas_grid(found).notes[-1].endswith("measured in the same way: BBH.")


def test_a_score_read_from_a_picture_says_so_wherever_it_is_shown():
    dossier = dossier_of(card=table("Benchmark|Wren-2-8B|Wren-1-8B", "MMLU|72.0|65.0"))
    dossier.holdings[0].document.tables[0].figure = "f1"
    found = triangulate(dossier)
    shown = [*(row[1].text for row in first_page_rows(found)[:2]), deltas_grid(found).rows[0][2].text]
    assert all("read from a picture" in text for text in [*shown, found.evidence[0].text])
    assert {row["read_from"] for row in found.as_metadata()["scores"]} == {"picture"}
