import pytest

from assay.errors import UsageError
from assay.evidence.model import Score
from assay.release.analysis.tally import tally
from tests.support.dossiers import dossier_of, table

CARD = table("Test|Wren|Lark|Kite", "Size|8|70|9", "Sums|61.5|60.0|62.0", "Errors|4.0|5.5|3.0", "Maps|50|50|-")


def scored(directions):
    """Only the rows with a direction, known or not, hold scores."""
    common = {"benchmark": "", "printed_as": "", "model": "", "value": 0, "printed_value": "", "whose": "own"}
    scores = [
        Score(**common, evidence=f"card.t1.r{row}c{column}", higher_is_better=direction)
        for row, direction in directions.items()
        for column in (2, 3, 4)
    ]
    return dossier_of(card=CARD).extended(scores=scores)


def test_a_lower_error_is_a_lead_and_a_size_is_no_score():
    counted = tally(scored({2: True, 3: False, 4: True}), "card.t1 c2 vs c3")
    assert counted.text.endswith(
        "3 rows that have both figures: ahead in 2 (Sums +1.5, Errors -1.5); level in 1 (Maps). Not counted: Size."
    )
    assert counted.inputs[:2] == ("card.t1.r2c2", "card.t1.r2c3")


def test_against_several_it_takes_the_best_and_claims_no_lead_without_a_direction():
    counted = tally(scored({2: None, 3: False}), "card.t1 c2 vs c3, c4")
    assert counted.text.endswith("behind in 1 (Errors +1); lower in 1 (Sums -0.5). Not counted: Size, Maps.")


def test_rows_can_be_compared_over_chosen_columns():
    assert tally(dossier_of(card=CARD), "card.t1 r2 vs r4 in c3").text.endswith("higher in 1 (Lark +10).")


@pytest.mark.parametrize("asked", ["who wins", "card.t9 c2 vs c3", "card.t1 c2 vs c3 c9", "card.t1 c2 vs r3"])
def test_what_cannot_be_counted_is_refused(asked):
    with pytest.raises(UsageError):
        tally(dossier_of(card=CARD), asked)


def test_an_average_is_not_counted_beside_its_parts():
    rows = dossier_of(card=table("Test|Wren|Lark", "Sums|61|60", "Maps|50|52", "Average|57|56"))
    assert tally(rows, "card.t1 c2 vs c3").text.endswith("(Sums +1); lower in 1 (Maps -2). Not counted: Average.")
    assert tally(rows, "card.t1 c2 vs c3 in r3").text.endswith("higher in 1 (Average +1).")
    columns = dossier_of(card=table("Model|Sums|Avg.", "Wren|61|57", "Lark|60|56"))
    assert tally(columns, "card.t1 r1 vs r2").text.endswith("higher in 1 (Sums +1). Not counted: Avg.")


def test_an_average_is_known_above_its_setting():
    shots = dossier_of(card=table("Test|Shots|Wren|Lark", "Sums|few|61|60", "Average|few|57|56"))
    assert "higher in 1 (" in tally(shots, "card.t1 c3 vs c4").text
