from assay.evidence.model import Score
from assay.release.triangulation import independent_grid, score_grids, triangulate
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
