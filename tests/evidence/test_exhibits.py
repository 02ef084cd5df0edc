from assay.documents.model import Table
from assay.evidence.exhibits import exhibit, loose_pointers, table_grid
from assay.evidence.prose import Draft, DraftParagraph
from tests.support.dossiers import dossier_of, table


def test_a_caption_keeps_its_panels_and_drops_what_points_into_the_source():
    caption = "(a) Loss. The settings are those of Table 6. Lower is better. (b) Speed."
    table = Table(id="t1", caption=caption, header=[["Run", "Loss"]], rows=[["A", "2.5"]])
    assert table_grid("paper.t1", table).caption == "(a) Loss. (b) Speed."


def test_a_table_comes_with_the_meaning_of_its_marks(store):
    dossier = dossier_of(
        card="# Wren\n\n" + table("Run|Loss", "A|2.5†", "B|2.7") + "† marks a run of half the length.\n"
    )
    assert exhibit(store, dossier, "card.t1").notes == ["From the source: † marks a run of half the length."]


def test_prose_may_point_only_at_what_is_shown(store):
    dossier = dossier_of(card="# Wren\n\nThe gate is simple.\n\n$$\ng = s + b\n$$\n")
    draft = Draft(key="part", paragraphs=[DraftParagraph(lines=[], shows=["card.e1"])])
    assert not loose_pointers(store, dossier, draft, "It adds a bias, as the equation shows. That figure is small.")
    (note,) = loose_pointers(store, dossier, draft, "Its answers grew longer, as the figure shows.")
    assert "as the figure shows" in note
