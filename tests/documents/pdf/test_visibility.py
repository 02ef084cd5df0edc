from assay.documents.pdf.visibility import TEXT_BLOCK, drop_hidden_text
from tests.support.pdfs import Sheets


def test_type_is_too_small_by_what_it_draws_and_not_by_the_size_that_its_font_states():
    label, speck = (
        {"size": 0.7, "color": 0, "alpha": 255, "bbox": box} for box in ((86, 362, 98, 371), (86, 380, 98, 380.8))
    )
    line = {"spans": [label, speck]}
    drop_hidden_text(Sheets().page, [{"type": TEXT_BLOCK, "bbox": (86, 362, 98, 381), "lines": [line]}])
    assert line["spans"] == [label]
