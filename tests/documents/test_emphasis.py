"""What a table says beyond its text: bold cells, note marks, and the summary that it is folded under."""

import pytest

from assay.documents.cards import read_card
from assay.documents.marks import split_marks
from tests.support.latex import paper
from tests.support.pdfs import BOLD, Sheets


def bold(table):
    return [cell.bold for cell in table.cells()]


def test_bold_in_a_card():
    card = "|Model|A|B|\n|-|-|-|\n|X|**1.5**|2.5 / <b>3.5</b>|\n|Y|4.5|<span style='font-weight: 700'>5.5</span>|"
    assert bold(read_card(card.encode()).tables[0]) == ["1.5", "3.5", "", "5.5"]


def test_bold_in_latex():
    rows = r"Model & A & B \\ X & \textbf{1.5} & $\mathbf{2.5}$ \\ Y & {\bf 3.5} / 4.5 & 5.5"
    assert bold(paper(rf"\begin{{tabular}}{{lll}}{rows}\end{{tabular}}").tables[0]) == ["1.5", "2.5", "3.5", ""]


def test_bold_in_a_pdf():
    sheets, columns = Sheets(), (100, 250, 350)
    sheets.prose(80)
    sheets.text(100, 150, "Table 1: Results.")
    sheets.rules(95, 400, 160, 178, 212)
    sheets.row(172, columns, "Model", "MMLU", "GSM8K")
    sheets.row(190, columns, "Wren", "61.5", "70.5", font=BOLD)
    sheets.row(204, columns, "Tern", "51.5", "60.5")
    assert bold(sheets.read().tables[0]) == ["61.5", "70.5", "", ""]


def test_a_summary_captions_every_table_under_it():
    table = "|Model|A|\n|-|-|\n|X|1.5|\n\n"
    card = f"# Wren\n\n<details><summary>Speech (WER)</summary>\n\n{table}Noisy:\n\n{table}</details>"
    assert [table.caption for table in read_card(card.encode()).tables] == ["Speech (WER)", "Speech (WER): Noisy"]


@pytest.mark.parametrize(
    ("printed", "bare", "marks"),
    [
        ("Marmot-2^4", "Marmot-2", ["4"]),
        ("GSM8K³ (8-shot)", "GSM8K (8-shot)", ["3"]),
        ("71.5^1,2*", "71.5", ["1", "2", "*"]),
        ("τ^2-Bench", "τ^2-Bench", []),
        ("R^2", "R^2", []),
        ("3 × 10^4", "3 × 10^4", []),
    ],
)
def test_note_marks_are_kept_apart(printed, bare, marks):
    assert split_marks(printed) == (bare, marks)
