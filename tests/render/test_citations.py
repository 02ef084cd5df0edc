import pytest

from assay.evidence.inline import Span, spans
from assay.evidence.report import Entry, Grid
from assay.render.citations import Citations
from assay.render.markdown import to_markdown
from assay.render.markdown.reader import from_markdown
from tests.support.sample_report import PAPER, para, report_of, say, score_grid


def test_sources_are_numbered_as_first_cited_and_runs_share_a_marker():
    report = report_of(para(say("One.", f"{PAPER}.1"), say("Two.", "card.2"), say("Three.", "card.2"), "Four."))
    text = to_markdown(report)
    assert "One.[1 §2] Two. Three.[2 L5] Four." in text
    assert f"Acme Lab, 2025, arXiv:{PAPER}, revision v2. Tier 1, official. <https://arxiv.org/html/{PAPER}>" in text
    assert "Thank you to arXiv" in text
    assert "arXiv" not in to_markdown(report_of(para(say("Two.", "card.2"))))


@pytest.mark.parametrize(
    ("place", "shown"),
    [
        ("§2.2 Hybrid Attention, p. 6", "1 §2.2"),
        ("§A.1 Proofs, main.tex line 410", "1 §A.1"),
        ("§1 Introduction, line 42", "1 L42"),
        ("Table A.1, p. 31", "1 Table A.1"),
        ("§Related Work, p. 9", "1 p. 9"),
        ("§Launch commands: one node", "1 §Launch commands"),
        ("", "1"),
    ],
)
def test_a_marker_names_the_place_and_is_read_back(place, shown):
    report = report_of(para(say("One.", "card.1")))
    report.evidence["card.1"] = report.evidence["card.1"].model_copy(update={"place": place})
    text = to_markdown(report)
    assert f"One.[{shown}]" in text
    assert list(from_markdown(text.replace("One.", "One. More."), report)[0].claims())[-1].evidence == [
        "card.1"
    ] * bool(place)


def test_a_marker_gives_each_source_once_and_an_edit_to_it_keeps_the_very_cell():
    cell = f"{PAPER}.t1.r1c2"
    report = report_of(para(say("One.", f"{PAPER}.1", cell, "config.num_hidden_layers", "calc.gain")))
    text = to_markdown(report)
    assert "One.[1 §2, Table 3; 2 num_hidden_layers; c1]" in text
    (claim,) = from_markdown(text.replace("; 2 num_hidden_layers; c1]", "]"), report)[0].claims()
    assert claim.evidence == [f"{PAPER}.1", cell]


def test_a_paper_held_under_two_aliases_is_listed_once():
    report = report_of(para(say("One.", f"{PAPER}.1"), say("Two.", "card.1")))
    report.sources["card"] = report.sources[PAPER]
    assert [[place.label for place in r.places] for r in Citations(report).references] == [["1a", "1b"]]


def test_a_computed_value_leads_to_its_formula_and_its_inputs_source():
    text = to_markdown(report_of(para(say("It gains 4.5 points.", "calc.gain"))))
    assert "4.5 points.[c1]" in text
    assert "| `92.6 - 88.1` | [1 Table 3] |" in text


def test_one_source_table_is_cited_once_in_the_caption():
    body = to_markdown(report_of(score_grid())).partition("## Bibliography")[0]
    assert body.count("[") == 1
    assert "Reported scores.[1 Table 3]" in body


def test_markers_rise_only_as_far_as_they_stay_true():
    def row(*ids):
        return [Entry(text="x"), *(Entry(text="1", evidence=[name]) for name in ids)]

    grid = Grid(header=list("abc"), rows=[row(f"{PAPER}.t1.r1c2", "card.1"), row(f"{PAPER}.t1.r2c2", "card.2")])
    assert "| a | b[1 Table 3] | c |\n| --- | ---: | ---: |\n| x | 1 | 1[2 L3] |\n| x | 1 | 1[2 L5] |" in to_markdown(
        report_of(grid)
    )


def test_a_calculation_behind_several_columns_is_cited_once():
    row = [Entry(text="x"), *[Entry(text="1", evidence=["calc.gain"])] * 2]
    text = to_markdown(report_of(Grid(caption="Gains", header=list("abc"), rows=[row, row])))
    assert "Gains[c1]\n\n| a | b | c |" in text


def test_a_group_of_rows_from_one_table_is_cited_on_its_title():
    def rows(title, name):
        return [[Entry(text=title)], *[[Entry(text="x"), Entry(text="1", evidence=[name])]] * 2]

    text = to_markdown(
        report_of(Grid(header=["a", "b"], rows=rows("Chat", f"{PAPER}.t1.r1c2") + rows("Base", "card.1")))
    )
    assert "| **Chat**[1 Table 3] |  |\n| x | 1 |\n| x | 1 |\n| **Base**[2 L3] |" in text


def test_labels_survive_an_edit_and_what_is_no_longer_cited_is_not_listed():
    kept = para(say("Two.", "card.2"))
    citations = Citations(report_of(kept), earlier=report_of(para(say("One.", f"{PAPER}.1")), kept))
    assert [(r.number, [place.label for place in r.places]) for r in citations.references] == [(2, ["2a"])]


@pytest.mark.parametrize(
    "text", ["$5 and $6", "$0.27/M in, $1.10/M out", "from $3-$15", "5$ or 6$", "$5 per run in US$", "2**10 and 2**12"]
)
def test_prices_and_powers_are_not_marks(text):
    assert spans(text) == [Span("text", text)]


def test_marks_nest_in_bold_but_not_in_code():
    assert spans("**a $x$** `**b**`") == [
        Span("text", "a ", True),
        Span("math", "x", True),
        Span("text", " "),
        Span("code", "**b**"),
    ]
