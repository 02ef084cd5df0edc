import pymupdf
import pytest

from assay.evidence.report import Entry, Formula, Grid, Picture
from assay.render import math, pdf
from tests.support.sample_report import lumen_report, para, report_of


def grid(columns, rows, title="Model-{}"):
    header = ["Benchmark", *(title.format(column) for column in range(1, columns))]
    cells = [
        [Entry(text=f"Task{r}"), *(Entry(text=f"{r + 10}.{c:02}") for c in range(1, columns))] for r in range(rows)
    ]
    return Grid(header=header, rows=cells)


@pytest.fixture(scope="module", params=["weasyprint", "no pango"])
def document(request):
    if request.param == "weasyprint" and not pdf.has_pango():
        pytest.skip("Pango is absent")
    report = lumen_report()
    report.sections[5].blocks += [
        para("通义模型 uses αβγ and <b>tags</b>."),
        Formula(latex=r"\unheardof{x} = 1"),
        grid(14, 2, "Longishname-{}0B-Instruct"),
        grid(32, 1),
        grid(2, 70, "Repeated"),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdf, "has_pango", lambda: request.param == "weasyprint")
        return pymupdf.open(stream=pdf.to_pdf(report))


def text_of(document):
    return " ".join(" ".join(page.get_text() for page in document).split())


def test_the_first_page_has_the_title_and_the_facts(document):
    assert all(words in document[0].get_text() for words in ("Lumen-2", "Largest gain", "inferred"))
    assert document.metadata["title"] == "Lumen-2"


def test_bookmarks_contents_and_page_numbers_agree(document):
    outline = {title: (level, page) for level, title, page in document.get_toc()}
    assert outline["Tidal Routing"][0] == 2
    page = outline["Bibliography"][1]
    assert {"Bibliography", str(page)} <= set(document[page - 1].get_text().split())
    assert f"Bibliography {page}" in " ".join(text_of(document).replace(".", "").replace("·", "").split())


def test_every_cell_of_a_wide_table_is_on_the_page(document):
    words = [(page.rect, word) for page in document for word in page.get_text("words", clip=pymupdf.INFINITE_RECT())]
    assert {"11.13", "10.31"} <= {word[4] for _, word in words}
    assert all(word[0] > 15 and word[2] < rect.width - 15 for rect, word in words)


def test_a_long_table_repeats_its_header(document):
    assert text_of(document).count("Repeated") > 1


def test_chinese_and_greek_have_glyphs_and_tags_stay_text(document):
    assert "通义模型 uses αβγ and <b>tags</b>." in text_of(document)
    assert all(
        glyph > 0 for page in document for span in page.get_texttrace() for _, glyph, *_ in span["chars"] if glyph != -1
    )


def test_an_unknown_macro_is_shown_as_source_and_said_to_be(document):
    assert r"\unheardof{x} = 1 TeX source, which could not be typeset" in text_of(document)


@pytest.mark.skipif(not pdf.has_pango(), reason="Pango is absent")
def test_a_picture_cannot_pull_in_a_file(tmp_path):
    pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 4, 4)).save(tmp_path / "private.png")
    image = f'<image href="{(tmp_path / "private.png").as_uri()}" width="9" height="9"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{image}</svg>'
    made = pymupdf.open(stream=pdf.to_pdf(report_of(Picture(name="p", caption="", svg=svg))))
    assert made[0].get_images() == []


@pytest.mark.parametrize(
    "latex",
    [r"\operatorname*{arg\,max}_i x_i", r"a &= \bm{b} \\ c &= \mathbbm{1} \label{eq:a}", r"\text{top-}k \coloneqq 2"],
)
def test_the_spellings_that_papers_use_are_drawn(latex):
    assert math.draw(latex, True).width > 1


@pytest.mark.parametrize("latex", [r"\mymacro{x}", r"\frac{a}{", r"\href{https://a.example}{x}", ""])
def test_what_cannot_be_set_faithfully_is_refused(latex):
    assert math.draw(latex) is None


@pytest.mark.parametrize(
    ("latex", "glyphs"),
    [
        (r"\mathop{\mathbb{E}}\limits_{x \sim p} f", "𝔼𝑥∼𝑝𝑓"),
        (r"\begin{small} \begin{cases} 1 & \text{if $x_t$} \\ 0 \end{cases} \end{small}", "{1if𝑥𝑡0"),
        (r"\Big\| a \bigr{]}", "‖𝑎]"),
        (r"\mathbb E \mathbf{1} \mathbb{1} \text{a-b}", "𝔼𝟏𝟙a-b"),
        (r"|\|a\||", "|‖𝑎‖|"),
        (r"\text{by~{Thm} a}", "byThma"),
        (r"\text{<a\_b>}", "<a_b>"),
    ],
)
def test_each_symbol_is_drawn_and_no_other(latex, glyphs):
    assert sorted("".join(math.draw(latex, True).glyphs.split())) == sorted(glyphs)


def test_a_symbol_that_the_typesetter_drops_is_noticed(monkeypatch):
    typeset = math._typeset
    monkeypatch.setattr(math, "_typeset", lambda latex, display: typeset(latex.replace(r"\xi", ""), display))
    assert math.draw(r"\frac{\xi}{q} + 17") is None


def test_simple_math_is_text():
    assert math.as_text(r"\alpha_t = 3 \times 10^{-4}") == "<i>α</i><sub><i>t</i></sub> = 3 × 10<sup>−4</sup>"
    assert math.as_text(r"\sqrt{d}") is None
