import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.documents.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Eq. 3 and Fig. 2 (cf. Tab. 4).", "It holds."],
        ["We follow Lee et al. (2024) here.", "So do Kim et al.", "Others do not."],
        ["Wren-2.5 scores 85.5 vs. 80.1 for v0.2.", "vLLM serves it."],
        ["Let $x = 1. Y$ hold.", "It costs $5.", "That is $2 an hour."],
        ["Call `a. B()` first.", "Is it fast?", "Yes!"],
        ["Details are in Appendix B.", "We use, e.g. Adam."],
        ["They click through an app.", "See App. B for more."],
        ["It takes 20 ms.", "J. R. Smith agrees."],
        ['They call it "done."', "We do not."],
        ["1. Install it.", "Then run it."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_chinese_sentences_need_no_spaces():
    assert split_sentences("模型有 7.5B 参数。它很快！真的吗？") == ["模型有 7.5B 参数。", "它很快！", "真的吗？"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("aB1 .?$`\n。)"))
def test_no_character_is_lost(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())
