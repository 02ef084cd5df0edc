import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from assay.evidence.model import BoundFigure
from assay.evidence.report import Bullets, Code, Entry, Formula, Grid, Notice, Quotation, Report
from assay.render.markdown import to_markdown
from assay.render.markdown.reader import from_markdown, restamp
from tests.support.sample_report import lumen_report, para, report_of, say

READER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *("<script>x</script>", "<img src=//a.example/x>", "![x](//a.example/x)", "[x](javascript:y)", "[1a]", "[x]: y"),
    *("<https://a.example>", "https://a.example/x", "&lt;", "# ", "- ", "1. ", "> ", "---", "```", "~~", "_", "*"),
    *("**", "`", "$", "\\", "|", "\n", "\n\n", " ", "!", "(y)", "word", "é", "5", "."),
]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join)


def everywhere(text):
    grid = Grid(caption=text, header=[text, "b"], rows=[[Entry(text=text), Entry(text=text, bold=True)]], notes=[text])
    return report_of(
        para(say(text, "card.1"), say(text)),
        Bullets(items=[[say(text)]]),
        Quotation(text=text, evidence="card.1"),
        Notice(text=text),
        grid,
        Formula(latex=text),
        Code(text=text, language=text, caption=text, link="javascript:x", annotations={1: text}),
        title=f"T {text}",
    )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(awkward)
def test_no_text_becomes_a_link_a_tag_or_a_block(text):
    tokens = READER.parse(to_markdown(everywhere(text)).partition("\n## Bibliography")[0])
    kinds = [inner.type for token in tokens for inner in [token, *(token.children or [])]]
    assert not {"link_open", "image", "html_inline", "html_block", "hr", "ordered_list_open"} & set(kinds)
    assert (kinds.count("heading_open"), kinds.count("fence"), kinds.count("td_open")) == (2, 2, 4)


def test_bare_addresses_become_code_and_inferences_are_marked():
    text = to_markdown(report_of(para(say("See www.a.example or me@a.example.", grade="guess"))))
    assert "See `www.a.example` or `me@a.example`. *(guess)*" in text


def test_the_round_trip_gives_the_same_report():
    report = lumen_report()
    saved = "\ufeff" + to_markdown(report.model_copy(update={"stamps": ["**Draft.** x"]})).replace("\n", "\r\n")
    read, edits = from_markdown(saved, report)
    assert read == report
    assert (edits.references, edits.bibliography) == ([], True)


def test_the_round_trip_survives_a_formatter():
    report = lumen_report()
    text = to_markdown(report).replace(" | ", "   |  ").replace("\n- ", "\n* ").replace("*(inferred)*", "_(inferred)_")
    read, edits = from_markdown(text.replace(". Of", ".\nOf").replace(" of 64", "\nof 64"), report)
    assert list(read.claims()) == list(report.claims())
    assert to_markdown(read) == to_markdown(report)
    assert edits.references == []


@pytest.mark.parametrize(
    "text", ["It costs $5 <b>*now*</b>.", "See [1a] in `a|b`, $x<y$ and a_b_.", "Two sentences. In **one** claim."]
)
def test_an_unchanged_sentence_is_recognised_beside_an_edited_one(text):
    report = report_of(para(say(text, "card.1"), say("It has 48 layers.", "config.num_hidden_layers")))
    read, _ = from_markdown(to_markdown(report).replace("has 48 layers", "has 49 layers"), report)
    assert list(read.claims()) == [say(text, "card.1"), say("It has 49 layers.", "config.num_hidden_layers")]


def test_new_text_may_cite_a_label_or_an_evidence_id():
    report = report_of(para(say("One.", "card.1")))
    added = "One.[1 L3]\n\n1. A *new* [item](https://a.example).[1 L3] Another.[card.2]"
    read, _ = from_markdown(to_markdown(report).replace("One.[1 L3]", added), report)
    assert read.sections[0].blocks[1] == Bullets(items=[[say("A new item.", "card.1"), say("Another.", "card.2")]])


def test_restamping_touches_only_the_stamps():
    report = lumen_report()
    plain, marked = (to_markdown(report.model_copy(update={"stamps": s})) for s in ([], ["**Waived:** why"]))
    assert (restamp(marked, []), restamp(plain, ["**Waived:** why"])) == (plain, marked)


def test_an_emptied_file_reads_as_an_empty_report():
    read, edits = from_markdown("", Report(title="T"))
    assert (read.title, read.sections, edits.bibliography) == ("", [], False)


@pytest.mark.parametrize(("edited", "keeps"), [("It has 48\nlayers", True), ("In all, it has 48 layers", False)])
def test_an_edited_sentence_loses_its_bound_figures_and_keeps_its_citation(edited, keeps):
    claim = say("It has 48 layers.", "config.num_hidden_layers")
    claim.figures = [BoundFigure(text="48", start=7, place="config.num_hidden_layers")]
    report = report_of(para(claim))
    read, _ = from_markdown(to_markdown(report).replace("It has 48 layers", edited), report)
    assert [(each.figures, each.evidence) for each in read.claims()] == [(claim.figures * keeps, claim.evidence)]
