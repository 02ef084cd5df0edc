import pytest

from assay.documents.reader import read_bytes
from assay.errors import UnreadableError

FRONT = """<div class="package-alerts ltx_document"><p>Conversion errors</p></div><article class="ltx_document">
<h1 class="ltx_title ltx_title_document">Wren</h1>
<div class="ltx_authors"><span class="ltx_personname">Ann Lee<sup>1</sup>, Cy Roe<br>Some University</span></div>
<div class="ltx_abstract"><h6 class="ltx_title_abstract">Abstract</h6><p>We present Wren.</p></div>"""
BODY = r"""<section><h2 class="ltx_title_section"><span class="ltx_tag">1 </span>Method</h2>
<button class="sr-only">Report issue</button>
<section><h4 class="ltx_title_paragraph">Heads</h4><p>We pair <math alttext="h_{i}"><mi>h</mi><mi>i</mi></math>
<cite>[<a href="#bib.bib1">1</a>]</cite>.<span class="ltx_note ltx_role_footnote"><sup class="ltx_note_mark">1</sup>
<span class="ltx_note_content"><span class="ltx_tag_note">1</span>All of them.</span></span></p></section>
<table class="ltx_equation ltx_eqn_table"><tbody><tr><td><math alttext="\displaystyle y=%
x"></math></td><td><span class="ltx_tag_equation">(1)</span></td></tr></tbody></table>
<figure class="ltx_table"><figcaption>Table 1: Scores.</figcaption><div><span class="ltx_tabular">
<span class="ltx_tr"><span class="ltx_td ltx_rowspan_2">Model</span>
<span class="ltx_td ltx_colspan_2">Sums</span></span>
<span class="ltx_tr"><span class="ltx_td">Easy</span><span class="ltx_td">Hard</span></span>
<span class="ltx_tr"><span class="ltx_td">Wren</span><span class="ltx_td"><math alttext="\mathbf{71.0}"></math></span>
<span class="ltx_td">33.2</span></span></span></div><p>One run each.</p></figure>
<figure class="ltx_figure"><figure><img src="x1.png"><figcaption>(a) Early</figcaption></figure>
<figcaption>Figure 1: Loss.</figcaption></figure></section>
<section class="ltx_bibliography"><ul><li class="ltx_bibitem" id="bib.bib1">
<span class="ltx_bibblock">Ines Varga.</span>
<span class="ltx_bibblock">Paired heads.</span><span class="ltx_bibblock">arXiv:2305.90003, 2023.</span></li></ul>
</section>
<section><h2 class="ltx_title_appendix"><span class="ltx_tag">Appendix A </span>Proofs</h2></section></article>"""


def test_a_paper_is_read_with_its_math_once():
    paper = read_bytes((FRONT + BODY).encode(), "arxiv-html")
    assert (paper.title, paper.authors) == ("Wren", ["Ann Lee", "Cy Roe"])
    assert [(s.number, s.title, s.appendix) for s in paper.sections[1:]] == [
        ("1", "Method", False),
        ("A", "Proofs", True),
    ]
    assert [(p.kind, p.text, p.cites) for p in paper.passages[:3]] == [
        ("abstract", "We present Wren.", []),
        ("text", "Heads. We pair $h_{i}$ (Varga, 2023).", ["bib.bib1"]),
        ("footnote", "All of them.", []),
    ]
    assert [(e.number, e.latex) for e in paper.equations] == [("1", "y=x")]
    assert [(f.label, f.caption, f.images) for f in paper.figures] == [("Figure 1", "Loss. (a) Early", ["x1.png"])]
    assert (paper.references[0].title, paper.references[0].arxiv_id) == ("Paired heads", "2305.90003")


def test_a_table_made_of_spans_is_a_table():
    (table,) = read_bytes((FRONT + BODY).encode(), "arxiv-html").tables
    assert (table.label, table.caption, table.notes) == ("Table 1", "Scores.", ["One run each."])
    assert [(c.column_headers, c.text) for c in table.cells()] == [
        (["Sums", "Easy"], "71.0"),
        (["Sums", "Hard"], "33.2"),
    ]


@pytest.mark.parametrize(("page", "cause"), [(FRONT, "no body"), ("<p>Not found</p>", "not a paper")])
def test_a_page_without_a_body_is_unreadable(page, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_bytes(page.encode(), "arxiv-html")
