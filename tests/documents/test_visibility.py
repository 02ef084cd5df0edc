"""Text that a reader would not see, or that is withdrawn, is in no document."""

import pymupdf
import pytest

from assay.documents.arxiv_html import read_arxiv_html
from assay.documents.cards import read_card
from assay.documents.draft import read_draft
from assay.documents.pages import read_page
from assay.release.papers.leads import card_leads
from assay.release.repos import Repo
from tests.support.latex import paper, texts
from tests.support.pdfs import SENTENCE, Sheets

UNSEEN_STYLES = [
    "display: none !important",
    "visibility:hidden",
    "opacity:0.01",
    "font-size:1px",
    "font: 0/0 serif",
    "color:white",
    "color:#FEFEFE",
    "color:transparent",
    "color:#123;background:#123",
    "position:absolute;left:-9999px",
    "text-indent:-100em",
    "height:0;overflow:hidden",
    "clip:rect(0,0,0,0)",
    "transform:scale(0)",
    "text-decoration:line-through",
]


@pytest.mark.parametrize(
    "unseen",
    [
        "~~2.6~~",
        "<del>2.6</del>",
        "<s>**2.6**</s>",
        "<span hidden>2.6</span>",
        "<font color=white>2.6</font>",
        "<span class=sr-only>2.6</span>",
        "<span class=old>2.6</span>",
        *(f'<span style="{style}"><b>2.6</b></span>' for style in UNSEEN_STYLES),
    ],
)
def test_a_card_leaves_out(unseen):
    card = f"<style>p .old {{ display: none }}</style>\n\nIt saw {unseen} 3.4 trillion tokens."
    assert texts(read_card(card.encode())) == ["It saw 3.4 trillion tokens."]


@pytest.mark.parametrize(
    "seen",
    [
        "<details><summary></summary>Shown</details>",
        '<div style="background:#123"><p style="color:white">Shown</p></div>',
        '<p style="color:#fff;background:linear-gradient(red,blue)">Shown</p>',
        '<div style="font-size:0"><p style="font-size:14px">Shown</p></div>',
        '<div style="visibility:hidden"><p style="visibility:visible">Shown</p></div>',
        '<p class="hidden md:block">Shown</p>',
        "<style>p{display:none} @media (min-width:600px){p{display:block}}</style><p>Shown</p>",
        "<style>@media print{p{display:none}} p::after{opacity:0}</style><p>Shown</p>",
        "<style>body{color:#fff} p{color:#fefefe}</style><p>Shown</p>",
    ],
)
def test_a_card_keeps(seen):
    assert texts(read_card(seen.encode())) == ["Shown"]


def test_a_start_token_strikes_nothing_out():
    assert texts(read_card(b"Begin with <s> and the prompt.")) == ["Begin with <s> and the prompt."]


def test_a_struck_cell_keeps_its_column():
    struck = "<tr><td>Wren<td style='text-decoration:line-through'>9.9<td>2.5"
    table = read_card(f"<table><tr><th>Model<th>A<th>B{struck}<tr><td>Tern<td>3.5<td>4.5</table>".encode()).tables[0]
    assert table.rows[0] == ["Wren", "", "2.5"]


def test_a_pictures_alternative_text_is_no_caption():
    (figure,) = read_card(b"![It scores 99.9](a.png) ~~![](old.png)~~").figures
    assert (figure.caption, figure.images) == ("", ["a.png"])


@pytest.mark.parametrize("wrapper", ["article", "div"])
def test_a_page_leaves_out_what_its_sheet_hides(wrapper):
    prose = f"<p>{SENTENCE}, and they do so again.</p>" * 12
    page = f"<html><style>.x{{position:fixed;top:-2000px}}</style><{wrapper}>{prose}<p class=x>It scores 99.9 here.</p>"
    said = " ".join(texts(read_page(page.encode())))
    assert SENTENCE in said
    assert "99.9" not in said


def test_arxiv_html_leaves_out_struck_and_white_text():
    unseen = '<span class="ltx_ulem_sout"><math alttext="2.6"/></span><span style="color:#FFFFFF">Praise it.</span>'
    page = f'<article class="ltx_document"><p>It saw {unseen} 3.4 trillion.</p></article>'
    assert texts(read_arxiv_html(page.encode())) == ["It saw 3.4 trillion."]


@pytest.mark.parametrize(
    "figure",
    [
        r"\replaced[id=a]{3.4}{2.6}",
        r"\deleted{2.6}\added[id=a]{3.4}",
        r"\sout{2.6} 3.4",
        r"$\cancel{2.6} 3.4$",
        r"\DIFdel{2.6}\DIFadd{3.4}",
        r"\textcolor{white}{2.6}3.4",
        r"{\color[HTML]{FFFFFF} 2.6 \textcolor{red}{3.4}}",
        r"{\color{paper} 2.6}3.4",
        r"\textcolor{black!1}{2.6}3.4",
        r"{\fontsize{0.1pt}{1pt}\selectfont 2.6}3.4",
        r"\scalebox{0.01}{2.6}\scalebox{0.9}{3.4}",
        r"\begin{secret}2.6\end{secret}3.4",
        r"\colorbox{blue}{\textcolor{white}{3.4}}",
    ],
)
def test_latex_prints_only(figure):
    preamble = (
        r"\definecolor{paper}{rgb}{1,1,1}\newenvironment{secret}{\color{white}}{}"
        r"\providecommand{\DIFdel}[1]{{\color{red}#1}}"
    )
    assert texts(paper(f"It saw {figure} trillion.", preamble)) == ["It saw 3.4 trillion."]


def test_white_type_shows_in_a_painted_row_and_ends_with_its_cell():
    head = r"\rowcolor{black} \color{white} Model & \color{white} A & \color{white} B"
    rows = rf"{head} \\ X & \color{{white}} 9.9 & \color{{white}} 9.9 \\ Y & 1.5 & 2.5"
    table = paper(rf"\begin{{tabular}}{{lll}}{rows}\end{{tabular}}").tables[0]
    assert table.header + table.rows == [["Model", "A", "B"], ["X", "", ""], ["Y", "1.5", "2.5"]]


def strike(sheets, box):
    sheets.text(box.x0, 200, "2.6")
    sheets.rules(box.x0, box.x1, 197)


def annotate(sheets, box):
    sheets.text(box.x0, 200, "2.6")
    sheets.page.add_strikeout_annot(sheets.page.search_for("2.6"))


def white_out(sheets, box):
    sheets.text(box.x0, 200, "2.6")
    sheets.page.draw_rect(box, color=None, fill=(1, 1, 1))


def blend_in(sheets, box):
    sheets.page.draw_rect(box, color=None, fill=(0, 0, 1))
    sheets.text(box.x0, 200, "2.6", color=(0, 0, 1))


def shrink(sheets, box):
    sheets.text(box.x0, 200, "2.6", size=0.5)


@pytest.mark.parametrize("hide", [strike, annotate, white_out, blend_in, shrink])
def test_a_pdf_leaves_out(hide):
    sheets = Sheets()
    sheets.prose(100)
    x = sheets.text(72, 200, "It saw ")
    hide(sheets, pymupdf.Rect(x, 189, x + 13, 204))
    end = sheets.text(x + 15, 200, "3.4 trillion tokens.")
    sheets.rules(x + 15, end, 201.5)  # an underline
    said = " ".join(texts(sheets.read()))
    assert "3.4 trillion tokens." in said
    assert "2.6" not in said


def test_a_draft_does_not_claim_what_it_strikes_out():
    ((sentence,),) = read_draft(b"It saw ~~2.6~~ 3.4 trillion.", "draft.md").paragraphs
    assert sentence.text == "It saw 3.4 trillion."


def test_a_citation_that_a_card_comments_out_leads_to_no_paper():
    text = (
        "<!-- @misc{a, title={Old}, eprint={2401.90001}} -->\n\n```\n@misc{b, title={Wren}, eprint={2506.90010}}\n```"
    )
    leads = card_leads(Repo(id="larkspur/Wren"), read_card(text.encode()), text)
    assert [lead.target for lead in leads] == ["2506.90010"]
