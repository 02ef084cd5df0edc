import pytest

from assay.errors import UsageError
from assay.xray.sheet.numbers import leads
from assay.xray.subject import checked_request, is_topic, keep_pasted
from tests.support import plover


@pytest.mark.parametrize(("header", "clear"), [("Error ↓", [1]), ("WER", [1]), ("Accuracy", [0]), ("Shore index", [])])
def test_the_noise_check_looks_at_the_better_end_or_abstains(subject, header, clear):
    table = subject.papers[0].document.tables[0]
    table.header, table.rows = [["Method", header]], [["A", "9.1 ± 0.2"], ["B", "9.0 ± 0.2"], ["C", "4.0 ± 0.2"]]
    assert [gap.clear for gap in leads(subject.papers[0])] == clear


def test_the_abstracts_figures_are_looked_for_and_leads_set_against_their_spread(subject):
    assert {row.figure: row.places for row in subject.sheet.headlines} == {"71.5": ["paper.t1"], "40 times": []}
    assert [(gap.clear, gap.comparisons) for gap in subject.sheet.gaps] == [(1, 2)]


def test_without_a_model_there_is_a_labelled_reading_sheet(tmp_path, settings, store, publish):
    text = publish(plover.open_plover(tmp_path, settings, store).explanation(), "md").read_text("utf-8")
    assert "This is a reading sheet" in text
    assert r"h = W x + b a^\top x" in text
    assert "**Seeds**: “Each score is the mean of five runs with different seeds.”" in text
    assert "**Compute**: Unreported" in text
    assert "| nowhere else |" in text


@pytest.mark.parametrize("typed", ["2106.0968", "2401.00001", "lost.pdf", "./notes", "https://example.org/a"])
def test_a_mistyped_paper_is_not_taken_for_a_topic(typed):
    assert not is_topic(typed)


@pytest.mark.parametrize("typed", ["speculative decoding", "encoder/decoder models", "GPT-3.5", "稀疏注意力"])
def test_words_are_a_topic(typed):
    assert is_topic(typed)


@pytest.mark.parametrize(
    "request_", [("", "", "en"), ("a topic", "code", "en"), ("word " * 99, "", "en"), ("x", "", "<b>")]
)
def test_a_senseless_request_is_refused(request_):
    with pytest.raises(UsageError):
        checked_request(*request_)


def test_pasted_text_is_named_for_its_first_line(tmp_path):
    pasted = "\ufeffThin updates: a study\r\n\r\n" + "We study thin updates. " * 20
    assert keep_pasted(pasted.encode(), tmp_path).name == "Thin_updates_a_study.md"
