import pytest

from assay.documents.pdf.references import parse_reference
from tests.support.pdfs import BOLD, Sheets


@pytest.mark.parametrize(
    ("entry", "authors"),
    [
        ("Ann Lee and Bo Kim. Small sums. arXiv preprint arXiv:2401.01234, 2024.", ["Ann Lee", "Bo Kim"]),
        ("A. B. Lee, B. Kim, et al. Small sums, 2024. URL https://arxiv.org/abs/2401.01234.", ["A. B. Lee", "B. Kim"]),
        ("Ann Lee and Bo Kim. 2024. Small sums. Preprint, arXiv:2401.01234.", ["Ann Lee", "Bo Kim"]),
        ("Lee, A. and Kim, B. Small sums. CoRR, abs/2401. 01234, 2024.", ["A. Lee", "B. Kim"]),
        ("Lee, A., & Kim, B. (2024). Small sums. arXiv:2401.01234.", ["A. Lee", "B. Kim"]),
        ("[7] A. Lee and B. Kim, “Small sums,” arXiv:2401.01234, 2024.", ["A. Lee", "B. Kim"]),
        ("7. Lee, A., Kim, B.: Small sums. arXiv:2401.01234 (2024)", ["A. Lee", "B. Kim"]),
    ],
)
def test_the_usual_styles(entry, authors):
    reference = parse_reference(entry)
    assert (reference.authors, reference.title) == (authors, "Small sums")
    assert (reference.year, reference.arxiv_id) == (2024, "2401.01234")


def citing(sentences, *entries):
    sheets = Sheets()
    for index, sentence in enumerate(sentences):
        sheets.text(72, 150 + 30 * index, sentence)
    sheets.text(72, 300, "References", 12, BOLD)
    for index, (first, second) in enumerate(entries):
        sheets.text(72, 320 + 24 * index, first)
        sheets.text(84, 332 + 24 * index, second)
    return sheets.read()


def test_numeric_citations():
    document = citing(
        [
            "Small models can add, as three studies [1-3] have shown.",
            "The gate lies in [0, 1], as one study [2] notes.",
        ],
        *[
            (f"[{number}] Ann Lee. Small sums, part {number}. arXiv: 2401.0123{number}", "[cs.CL].")
            for number in (1, 2, 3)
        ],
    )
    assert [reference.key for reference in document.references] == ["1", "2", "3"]
    assert [passage.cites for passage in document.passages] == [["1", "2", "3"], ["2"]]


def test_author_year_citations():
    document = citing(
        ["Small models can add (Lee et al., 2024a,b) and also carry.", "Kim and Roe (2021) found the same in 2024."],
        ("Bo Kim and Di Roe. Carrying the tens. In Proceedings of", "Sums, 2021."),
        ("Ann Lee, Bo Kim, and Di Roe. Small sums. In Proceedings of", "Sums, 2024a."),
        ("Ann Lee, Bo Kim, and Di Roe. Long sums. In Proceedings of", "Sums, 2024b."),
    )
    assert [reference.title for reference in document.references] == ["Carrying the tens", "Small sums", "Long sums"]
    assert [passage.cites for passage in document.passages] == [["lee2024a", "lee2024b"], ["kim2021"]]
