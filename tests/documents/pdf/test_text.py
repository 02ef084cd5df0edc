import pymupdf
import pytest

from assay.documents.pdf import crop
from assay.documents.pdf.glyphs import clean
from tests.support.pdfs import BOLD, SENTENCE, Sheets, texts


def paper():
    sheets = Sheets()
    sheets.centred(306, 100, "Heron: A Small Model", 18, BOLD)
    sheets.text(sheets.text(220, 130, "Ann Lee"), 126, "1", 7)
    sheets.text(300, 130, "Bo van Dijk")
    sheets.centred(306, 145, "Marsh University")
    sheets.text(72, 180, "Abstract", 12, BOLD)
    sheets.prose(200)
    headings = ["1  Introduction", "1.1  Scope", "2  Method", "References", "A  Proofs"]
    for index, heading in enumerate(headings):
        sheets.text(72, 260 + 80 * index, heading, 10 if "." in heading else 12, BOLD)
        sheets.prose(280 + 80 * index)
    return sheets


def test_title_authors_and_abstract():
    document = paper().read()
    assert (document.title, document.authors) == ("Heron: A Small Model", ["Ann Lee", "Bo van Dijk"])
    assert len(texts(document, "abstract")) == 1


def test_sections_come_from_the_type():
    assert [(s.number, s.title, s.level, s.appendix) for s in paper().read().sections] == [
        ("", "Abstract", 1, False),
        ("1", "Introduction", 1, False),
        ("1.1", "Scope", 2, False),
        ("2", "Method", 1, False),
        ("", "References", 1, False),
        ("A", "Proofs", 1, True),
    ]


def test_the_outline_finds_headings_in_plain_type():
    sheets = Sheets()
    for y, heading in ((200, "Data"), (300, "Cleaning")):
        sheets.text(72, y, heading)
        sheets.prose(y + 20)
    sheets.pdf.set_toc([[1, "Data", 1], [2, "Cleaning", 1]])
    assert [(s.title, s.parent, s.page) for s in sheets.read().sections] == [("Data", None, 1), ("Cleaning", "s1", 1)]


def test_contents_running_heads_and_page_numbers_are_left_out():
    sheets = Sheets()
    sheets.text(72, 120, "Contents", 12, BOLD)
    for index, title in enumerate(["Introduction", "Method", "Results", "Limits"], 1):
        sheets.text(72, 130 + 14 * index, f"{index} {title} . . . . . . . . . . . . {index + 1}")
    for number in range(2, 5):
        sheets.turn()
        sheets.text(72, 50, "Heron technical report")
        sheets.prose(120)
        sheets.text(300, 750, str(number))
    assert texts(sheets.read()) == [f"{SENTENCE} {SENTENCE} {SENTENCE}."] * 3


@pytest.mark.parametrize("drawn", ["by column", "right first", "by row"])
def test_two_columns_read_left_then_right(drawn):
    words = [f"{side}{letter}" for side in ("left", "right") for letter in "abcdef"]
    lines = [
        (60 + 256 * (i // 6), 200 + 12 * (i % 6), f"{word} is one of the words in this column")
        for i, word in enumerate(words)
    ]
    order = {"by column": lambda line: line[0], "right first": lambda line: -line[0], "by row": lambda line: line[1]}
    sheets = Sheets()
    for line in sorted(lines, key=order[drawn]):
        sheets.text(*line)
    assert texts(sheets.read()) == [" ".join(line[2] for line in lines)]


def test_a_paragraph_runs_past_its_footnote_to_the_next_page():
    sheets = Sheets()
    sheets.text(sheets.text(72, 660, SENTENCE), 656, "1", 7)
    sheets.text(72, 672, SENTENCE)
    sheets.text(sheets.text(72, 697, "1", 6), 700, "Sums of nine digits.", 8)
    sheets.turn()
    sheets.text(72, 120, "and then it stops.")
    assert [(p.kind, p.page, p.text) for p in sheets.read().passages] == [
        ("text", 1, f"{SENTENCE} {SENTENCE} and then it stops."),
        ("footnote", 1, "Sums of nine digits."),
    ]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("archi-", "tecture", "architecture"),
        ("pre-", "training", "pre-training"),
        ("Heron-", "7B", "Heron-7B"),
        ("Multi-", "Head", "Multi-Head"),
        ("rule-", "based", "rule-based"),
        ("short-", "and long-form", "short- and long-form"),
        ("https://example.org/", "heron/code", "https://example.org/heron/code"),
    ],
)
def test_only_a_hyphen_that_broke_a_word_is_dropped(end, start, joined):
    sheets = Sheets()
    sheets.lines(72, 200, f"In pre-training we often make use of the {end}", f"{start} as we have said before.")
    assert f" {joined} " in texts(sheets.read())[0]


def test_exponents_and_subscripts_are_kept():
    sheets = Sheets()
    x = sheets.text(sheets.text(72, 200, "We train with a rate of 10"), 196, "-3", 7)
    sheets.text(sheets.text(sheets.text(x, 200, " and a small d"), 202, "model", 7), 200, " throughout.")
    assert texts(sheets.read()) == ["We train with a rate of 10^-3 and a small d_model throughout."]


def test_glyphs_become_plain_text():
    assert clean("e\ufb03cient\x00 10⁻³ Ren´e \U0001d465") == "efficient 10^-3 René x"


def test_white_text_counts_only_on_a_dark_ground():
    sheets = Sheets()
    sheets.text(72, 200, "Nobody sees these words.", color=(1, 1, 1))
    sheets.page.draw_rect((60, 280, 300, 310), fill=(0, 0, 0.4))
    sheets.text(72, 300, "Everybody sees these words.", color=(1, 1, 1))
    assert texts(sheets.read()) == ["Everybody sees these words."]


def test_a_numbered_equation_has_its_text_and_box():
    sheets = Sheets()
    sheets.prose(200)
    end = sheets.text(170, 250, "y = a x + b")
    sheets.text(330, 250, "(4)")
    sheets.prose(276)
    (equation,) = sheets.read().equations
    assert (equation.number, equation.text, equation.page) == ("4", "y = a x + b", 1)
    assert pymupdf.Rect(160, 228, 330, 268).contains(equation.box)
    assert pymupdf.Rect(equation.box).contains((170, 243, end, 252))


def test_a_displayed_fraction_keeps_its_bar():
    sheets = Sheets()
    sheets.prose(200)
    sheets.text(150, 254, "y =")
    end = sheets.text(170, 247, "a + b")
    sheets.page.draw_line((170, 251), (end, 251), width=0.6)
    sheets.text((170 + end) / 2 - 2, 261, "c")
    sheets.text(330, 254, "(4)")
    sheets.prose(286)
    assert sheets.read().equations[0].text == "y = ((a + b)/c)"


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_figure_takes_its_labels_with_it(rotation):
    sheets = Sheets()
    sheets.prose(120)
    sheets.page.draw_rect((120, 180, 300, 280), fill=(1, 0, 0))
    sheets.text(180, 175, "Training loss", 8, "helv")
    sheets.text(110, 250, "Loss", 8, "helv", rotate=90)
    sheets.text(190, 292, "Steps", 8, "helv")
    sheets.text(72, 315, "Figure 1: The loss falls.")
    sheets.prose(350)
    sheets.page.set_rotation(rotation)
    document = sheets.read()
    (figure,) = document.figures
    assert (figure.label, figure.caption, len(document.passages)) == ("Figure 1", "The loss falls.", 2)
    box = pymupdf.Rect(figure.box) * sheets.page.derotation_matrix
    assert box.contains((104, 170, 300, 293)) and pymupdf.Rect(90, 150, 310, 306).contains(box)
    picture = pymupdf.Pixmap(crop(sheets.content(), 1, figure.box, 36))
    assert picture.pixel(picture.width // 2, picture.height // 2) == (255, 0, 0)


def test_a_sentence_that_starts_a_line_with_a_label_is_no_caption():
    sheets = Sheets()
    sheets.lines(72, 200, SENTENCE + " in", "Table 2. They also learn to carry the tens.")
    document = sheets.read()
    assert not document.figures and "in Table 2. They" in texts(document)[0]


def test_links_come_from_anchors_and_from_the_text():
    sheets = Sheets()
    sheets.text(72, 200, "Weights are here, and the code is at https://example.org/code.")
    sheets.page.insert_link(
        {"kind": pymupdf.LINK_URI, "from": pymupdf.Rect(72, 191, 106, 203), "uri": "https://example.org/w"}
    )
    assert [(link.url, link.text) for link in sheets.read().links] == [
        ("https://example.org/w", "Weights"),
        ("https://example.org/code", ""),
    ]


def test_slides_give_a_section_each_and_their_bullets():
    sheets = Sheets(720, 405)
    sheets.text(100, 180, "Heron in ten minutes", 36)
    points = ["Sparse attention over long inputs of many kinds", "A smaller cache"]
    for title in ("What is new", "What it costs"):
        sheets.turn()
        sheets.text(50, 80, title, 28, BOLD)
        for index, point in enumerate(points):
            sheets.page.draw_circle((58, 145 + 22 * index), 2.5, fill=(0, 0, 0))
            sheets.text(70, 150 + 22 * index, point, 18)
    document = sheets.read()
    assert document.title == "Heron in ten minutes"
    assert [section.title for section in document.sections] == ["What is new", "What it costs"]
    assert texts(document, "item") == points * 2


def test_small_capitals_go_on_after_an_apostrophe():
    sheets, x = Sheets(), 72
    for text, size in (("W", 12), ("ON", 9.5), ("'", 12), ("T", 9.5), (" B", 12), ("IRDS", 9.5), (" Fly", 12)):
        x = sheets.text(x, 200, text, size)
    sheets.prose(230)
    document = sheets.read()
    assert "Won't Birds Fly" in [document.title, *(section.title for section in document.sections), *texts(document)]


@pytest.mark.parametrize(("upper", "lower", "read"), [("a", "b", "a/b"), ("a + 1", "2b", "(a + 1)/(2b)")])
def test_a_fraction_in_a_line_gets_a_slash(upper, lower, read):
    sheets = Sheets()
    left = sheets.text(72, 200, "We scale each update by") + 4
    width = pymupdf.get_text_length(upper, "tiro", 7) + 1
    sheets.centred(left + width / 2, 196, upper, 7)
    sheets.centred(left + width / 2, 203.5, lower, 7)
    sheets.rules(left, left + width, 197.5)
    sheets.text(left + width + 4, 200, "before it is added.")
    assert texts(sheets.read()) == [f"We scale each update by {read} before it is added."]


@pytest.mark.parametrize(("opening", "size"), [("", 7), ("We keep ", 10)])
def test_a_fraction_that_starts_a_line_or_is_full_size_gets_a_slash(opening, size):
    sheets = Sheets()
    left = sheets.text(72, 200, opening.strip()) + 4 if opening else 72
    sheets.centred(left + 3, 195.5, "1", size)
    sheets.centred(left + 3, 197.5 + 0.9 * size, "4", size)
    sheets.rules(left, left + 6, 197.5)
    sheets.text(left + 10, 200, "of the updates that each of the workers has sent.")
    assert texts(sheets.read()) == [f"{opening}1/4 of the updates that each of the workers has sent."]
