import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pdfs import BOLD, ITALIC, REGULAR, Sheets, cells, texts

XS = (100, 220, 290)
ROWS = [["Model", "Sums", "Words"], ["Heron 7B", "70.1", "55.2 / 61.0"], ["Egret", "60.3", "41.0 / 44.5"]]


def page():
    sheets = Sheets()
    sheets.prose(120)
    return sheets


def draw(sheets, y, rows=ROWS, xs=XS, ruled=True):
    for index, row in enumerate(rows):
        sheets.row(y + 15 * index, xs, *row, font=REGULAR if index else BOLD)
    if ruled:
        sheets.rules(xs[0] - 5, xs[-1] + 35, y - 11, y + 4, y + 15 * len(rows) - 10)


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("caption_at", [180, 255, None])
def test_with_or_without_rules_and_caption(ruled, caption_at):
    sheets = page()
    draw(sheets, 200, ruled=ruled)
    if caption_at:
        sheets.text(100, caption_at, "Table 1: Main results.")
    sheets.prose(290)
    document = sheets.read()
    (table,) = document.tables
    assert table.header + table.rows == ROWS
    assert (table.label, table.caption) == (("Table 1", "Main results.") if caption_at else ("", ""))
    assert len(document.passages) == 2


@pytest.mark.parametrize("underlined", [True, False])
def test_spanning_and_two_line_headers(underlined):
    sheets, xs = page(), (100, 200, 250, 310, 360, 420)
    sheets.centred(225, 200, "Sums")
    sheets.centred(335, 200, "Words")
    sheets.row(215, xs, "Model", "Easy", "Hard", "Easy", "Hard", "")
    sheets.centred(420, 203, "Mean")
    sheets.centred(420, 215, "score")
    sheets.row(232, xs, "Heron", "1.1", "2.2", "3.3", "4.4", "5.5")
    sheets.row(246, xs, "Egret", "6.1", "7.2", "8.3", "9.4", "0.5")
    sheets.rules(95, 445, 188, 220, 252)
    if underlined:
        sheets.rules(185, 265, 204)
        sheets.rules(295, 375, 204)
    found = cells(sheets.read().tables[0])
    assert (found["Heron", "Sums", "Hard"], found["Egret", "Words", "Easy"]) == ("2.2", "8.3")
    assert found["Heron", "Mean score"] == "5.5"


@pytest.mark.parametrize("parted", [True, False])
def test_a_category_stands_for_the_rows_it_is_centred_on(parted):
    sheets, xs = page(), (160, 280, 340)
    sheets.row(200, xs, "Test", "Heron", "Egret")
    sheets.lines(100, 225, "Mental", "sums")
    sheets.text(100, 271, "Words")
    for index, name in enumerate(["Add", "Carry", "Halve", "Spell", "Rhyme"]):
        sheets.row(216 + 15 * index + 2 * (index > 2), xs, name, f"{index}.1", f"{index}.2")
    sheets.rules(95, 370, 189, 204, 284, *[252] * parted)
    assert [row[0] for row in sheets.read().tables[0].rows] == ["Mental sums"] * 3 + ["Words"] * 2


def test_group_rows_centred_or_flush_left():
    sheets = page()
    sheets.row(200, XS, *ROWS[0])
    sheets.centred(210, 215, "Open models", font=ITALIC)
    sheets.row(228, XS, *ROWS[1])
    sheets.text(100, 241, "Closed models")
    sheets.row(254, XS, *ROWS[2])
    sheets.rules(95, 325, 189, 204, 260)
    found = cells(sheets.read().tables[0])
    assert (found["Open models", "Heron 7B", "Sums"], found["Closed models", "Egret", "Sums"]) == ("70.1", "60.3")


def test_blanks_and_ticks_stay_in_their_own_cells():
    rows = [["Gate", "Norm", "Score"], ["", "", "50.0"], ["+", "", "51.0"], ["", "+", "52.0"], ["+", "+", "53.0"]]
    sheets = page()
    sheets.text(100, 180, "Table 1: Ablations.")
    draw(sheets, 200, rows)
    assert sheets.read().tables[0].rows == rows[1:]


def test_a_value_centred_over_columns_stands_for_each():
    sheets = page()
    draw(sheets, 200, [["Setting", "Small", "Large"], ["Layers", "12", "24"], ["Heads", "8", "16"], ["Gate", "", ""]])
    sheets.centred(255, 245, "tanh")
    assert sheets.read().tables[0].rows[-1] == ["Gate", "tanh", "tanh"]


def test_tables_side_by_side_keep_their_own_captions():
    sheets = page()
    for number, x in ((1, 60), (2, 330)):
        sheets.text(x, 180, f"Table {number}: Run {number}.")
        draw(sheets, 200, [ROWS[0], [f"Run {number}", "1.1", "2.2"], ROWS[2]], (x, x + 100, x + 170))
    assert [(table.label, table.rows[0][0]) for table in sheets.read().tables] == [
        ("Table 1", "Run 1"),
        ("Table 2", "Run 2"),
    ]


def test_a_caption_between_two_tables_goes_to_the_one_without():
    sheets = page()
    for number, y in ((1, 200), (2, 285)):
        draw(sheets, y, [ROWS[0], [f"Run {number}", "1.1", "2.2"], ROWS[2]])
        sheets.text(100, y + 62, f"Table {number}: Run {number}.")
    assert [(table.label, table.rows[0][0]) for table in sheets.read().tables] == [
        ("Table 1", "Run 1"),
        ("Table 2", "Run 2"),
    ]


@pytest.mark.parametrize("repeats_header", [True, False])
def test_a_table_split_across_pages_is_one(repeats_header):
    sheets = page()
    sheets.text(100, 640, "Table 1: Long.")
    draw(sheets, 660)
    sheets.turn()
    rest = [["Ibis", "50.5", "30.0 / 31.0"], ["Stork", "40.4", "20.0 / 21.0"]]
    draw(sheets, 120, ROWS[:repeats_header] + rest)
    (table,) = sheets.read().tables
    assert table.header + table.rows == ROWS + rest


def test_notes_belong_to_the_table():
    sheets = page()
    draw(sheets, 200)
    sheets.text(100, 246, "* Measured with tools.", 8)
    sheets.text(100, 266, "Table 1: Main results.")
    document = sheets.read()
    assert document.tables[0].notes == texts(document, "footnote") == ["* Measured with tools."]


def test_a_table_on_its_side():
    upright, sheets = Sheets(), page()
    upright.text(100, 180, "Table 1: Wide.")
    draw(upright, 200)
    sheets.turn()
    sheets.page.show_pdf_page(sheets.page.rect, upright.pdf, rotate=90)
    assert sheets.read().tables[0].rows == ROWS[1:]


def test_a_picture_of_a_table_is_a_figure_and_a_warning():
    picture, sheets = Sheets(), page()
    draw(picture, 200)
    sheets.text(100, 180, "Table 1: Main results.")
    sheets.page.insert_image(pymupdf.Rect(100, 190, 340, 250), pixmap=picture.page.get_pixmap(clip=(90, 185, 330, 245)))
    document = sheets.read()
    assert [(figure.label, bool(figure.box)) for figure in document.figures] == [("Table 1", True)]
    assert "Table 1 on page 1" in document.warnings[0]


SCORE = st.integers(1, 9999).map(lambda number: f"{number / 100:.2f}")
GRID = st.integers(2, 7).flatmap(lambda n: st.lists(st.lists(SCORE, min_size=n, max_size=n), min_size=2, max_size=8))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(GRID, st.integers(34, 55), st.booleans())
def test_any_grid_of_scores_comes_back_whole(grid, step, ruled):
    rows = [["Model", *"ABCDEFG"[: len(grid[0])]], *([f"Heron v{index}", *row] for index, row in enumerate(grid))]
    sheets = page()
    sheets.text(100, 180, "Table 1: Scores.")
    draw(sheets, 200, rows, (100, *range(180, 180 + step * len(grid[0]), step)), ruled)
    (table,) = sheets.read().tables
    assert table.header + table.rows == rows


def test_headings_that_stand_only_a_space_apart_each_get_their_column():
    step = pymupdf.get_text_length("Sums 1 ", BOLD, 10)
    sheets, xs = page(), (100, *(220 + step * column for column in range(4)))
    draw(sheets, 200, [["Model", *[""] * 4], ["Heron", "1.1", "2.2", "3.3", "4.4"], ["Egret", *["6.1"] * 4]], xs)
    sheets.centred(220 + 1.5 * step, 200, "Sums 1 Sums 2 Sums 3 Sums 4", font=BOLD)
    (table,) = sheets.read().tables
    assert table.header == [["Model", "Sums 1", "Sums 2", "Sums 3", "Sums 4"]]
