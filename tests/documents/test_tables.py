import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.documents.tables import GridCell, build_table, is_number
from assay.errors import UnreadableError


def addressed(table):
    return {cell.text: (cell.row_headers, cell.column_headers) for cell in table.cells()}


def test_spanning_headers_reach_every_cell_under_them():
    table = build_table(
        [
            [GridCell("Model", rows=2), GridCell("Code", columns=2)],
            ["Easy", "Hard"],
            ["Wren", "71.0", "33.2"],
        ]
    )
    assert addressed(table) == {"71.0": (["Wren"], ["Code", "Easy"]), "33.2": (["Wren"], ["Code", "Hard"])}


@pytest.mark.parametrize(
    ("between", "header"),
    [
        (["Model", "Law", "Art"], "Art"),
        (["Humanities", "Easy", "Art"], "Art"),
        (["Attention", "GQA", "MLA"], "Hard"),
    ],
)
def test_a_table_stacked_under_another_has_its_own_headers(between, header):
    table = build_table([["Model", "Easy", "Hard"], ["Wren", "71.0", "33.2"], between, ["Lark", "58.1", "40.4"]])
    assert (addressed(table)["33.2"], addressed(table)["40.4"]) == ((["Wren"], ["Hard"]), (["Lark"], [header]))


def test_group_rows_and_label_columns_become_row_headers():
    table = build_table(
        [
            ["Benchmark", "Shots", "Wren", "Lark"],
            [GridCell("Maths", columns=4)],
            ["Sums", "5-shot", "50.1", "40.2"],
            ["Code", "", "", ""],
            ["Loops", "0-shot", "61.5", "-"],
        ]
    )
    assert table.groups == [0, 2]
    assert addressed(table)["61.5"] == (["Code", "Loops", "0-shot"], ["Wren"])


def test_a_category_printed_once_covers_its_block():
    head = ["", "Task", "Wren"]
    below = build_table([head, ["Maths", "A", "1.1"], ["", "B", "2.2"], ["Code", "C", "3.3"]])
    centred = build_table([head, ["", "Size", "7B"], ["", "A", "1.1"], ["Maths", "B", "2.2"]], rules=[1, 2])
    assert [row[0] for row in below.rows] == ["Maths", "Maths", "Code"]
    assert [row[0] for row in centred.rows] == ["", "Maths", "Maths"]


def test_a_blank_under_a_tick_stays_blank():
    table = build_table([["Gate", "Norm", "Score"], ["✓", "", "1.1"], ["", "✓", "2.2"]])
    assert table.rows[1] == ["", "✓", "2.2"]


@pytest.mark.parametrize("marks", [{}, {"header_rows": 1}, {"rules": [1]}])
def test_a_row_of_words_under_the_header_is_a_property(marks):
    table = build_table([["", "Wren", "Lark"], ["Architecture", "Dense", "MoE"], ["Sums", "70.1", "71.2"]], **marks)
    assert table.header == [["", "Wren", "Lark"]]


def test_a_list_of_properties_has_no_header():
    table = build_table([["", ""], ["Kind", "Dense"], ["Layers", "24"], ["Heads", "8"]], header_rows=1)
    assert (table.header, len(table.rows)) == ([], 3)


def test_spacer_columns_and_blank_rows_are_dropped():
    table = build_table([["Model", "", "Score"], ["", "", ""], ["Wren", "", "1.5"]])
    assert (table.header, table.rows) == ([["Model", "Score"]], [["Wren", "1.5"]])


def test_figures_are_told_from_names():
    assert all(map(is_number, ["85.5*", "671B", "1.2 ± 0.1", "$5.3M", "−0.4", "64.2/60.1", "1,024"]))
    assert not any(map(is_number, ["5-shot", "2Wiki", "", "-", "v2", "3 days ago"]))


def test_a_huge_span_is_cut_and_a_huge_table_refused():
    assert build_table([[GridCell("a", 10**9, 10**9)], []]).rows
    with pytest.raises(UnreadableError, match="columns"):
        build_table([["x"] * 500])


SPANS = st.integers(1, 3)
CELLS = st.tuples(st.sampled_from(["", "name", "1.", "7"]), SPANS, SPANS)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=6), st.none() | st.integers(0, 3), st.sets(st.integers(0, 6)))
def test_any_grid_comes_out_rectangular_with_every_text(shape, header_rows, rules):
    grid = [
        [GridCell(text and f"{text}{r}{c}", rows, columns) for c, (text, rows, columns) in enumerate(row)]
        for r, row in enumerate(shape)
    ]
    table = build_table(grid, header_rows=header_rows, rules=rules)
    rows = table.header + table.rows
    assert len(set(map(len, rows))) <= 1
    assert {text for row in rows for text in row} - {""} == {cell.text for row in grid for cell in row} - {""}
    assert all(table.rows[cell.row - 1][cell.column - 1] == cell.text for cell in table.cells())
