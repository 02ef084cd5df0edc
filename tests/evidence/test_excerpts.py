from assay.evidence.excerpts import noted
from assay.evidence.model import Claim


def test_a_note_shows_every_place_that_it_rests_on():
    cells = [f"card.t1.r{row}c2" for row in range(1, 5)]
    assert noted(Claim(text="It wins.", evidence=cells[:2])) == "It wins. [card.t1.r1c2] [card.t1.r2c2]"
    assert noted(Claim(text="It wins.", evidence=[*cells, "paper.7"])) == "It wins. [card.t1] [paper.7]"
