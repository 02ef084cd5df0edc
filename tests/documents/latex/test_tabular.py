from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.latex import paper


def tabular(rows):
    return rf"\begin{{tabular}}{{@{{}}l*{{3}}{{c}}}}{rows}\end{{tabular}}"


def test_spans_rules_and_nested_cells():
    rows = r"""\toprule & \multirow{2}{*}{Task} & \multicolumn{2}{c}{\textbf{Wren}} \\ \cmidrule(l{2pt}r){3-4}
    & & \makecell{7B\\Base} & \begin{tabular}[c]{@{}c@{}}7B\\Chat\end{tabular} \\[2pt] \midrule
    \multirow{5}*{\rotatebox{90}{Maths}} & Sums & $\mathbf{71.0}$ & 72.5\tnote{a} \\
    \rowcolor{gray!20} & R\&D & 1.5$_{\pm 0.1}$ & -- \\ \hline
    & Loops & 3.0 & 4.0 \\
    \multirow{-2}{*}{Code} & Trees & 5.0 & 6.0 \\ \bottomrule"""
    (table,) = paper(
        rf"""\begin{{table*}}[t]\centering\resizebox{{\textwidth}}{{!}}{{{tabular(rows)}}}
        \begin{{tablenotes}}\item[a] One run.\end{{tablenotes}}\caption{{Scores.}}\end{{table*}}"""
    ).tables
    assert (table.label, table.caption, table.notes) == ("Table 1", "Scores.", ["a One run."])
    assert table.header == [["", "Task", "Wren", "Wren"], ["", "Task", "7B Base", "7B Chat"]]
    assert table.rows == [
        ["Maths", "Sums", "71.0", "72.5^a"],
        ["Maths", "R&D", "1.5± 0.1", "–"],
        ["Code", "Loops", "3.0", "4.0"],
        ["Code", "Trees", "5.0", "6.0"],
    ]


def test_each_table_in_a_float_gets_its_own_caption():
    one, two = tabular(r"M & A \\ x & 1.0"), tabular(r"M & A \\ x & 2.0")
    document = paper(
        rf"""See \ref{{b}}.
        \begin{{table}}\begin{{subtable}}{{2in}}{one}\caption{{Small}}\end{{subtable}}
        \subfloat[Large\label{{b}}]{{{two}}}\caption{{Sizes.}}\end{{table}}
        \begin{{figure}}\begin{{minipage}}{{2in}}\includegraphics[width=1in]{{p}}\caption{{Loss.}}\end{{minipage}}
        \begin{{minipage}}{{2in}}\captionof{{table}}{{Beside.}}{one}\end{{minipage}}\end{{figure}}
        \begin{{table}}{one}\caption{{Upper.}}{two}\caption{{Lower.}}\end{{table}}""",
        r"\graphicspath{{img/}}",
        {"img/p.pdf": ""},
    )
    assert [(table.label, table.caption, table.rows[0][1]) for table in document.tables] == [
        ("Table 1a", "Sizes. (a) Small", "1.0"),
        ("Table 1b", "Sizes. (b) Large", "2.0"),
        ("Table 2", "Beside.", "1.0"),
        ("Table 3", "Upper.", "1.0"),
        ("Table 4", "Lower.", "2.0"),
    ]
    assert [(figure.label, figure.images) for figure in document.figures] == [("Figure 1", ["img/p.pdf"])]
    assert document.passages[0].text == "See 1b."


def test_a_long_table_has_its_header_once():
    (table,) = paper(
        r"""\begin{longtable}{lc}\caption{Long.}\\ M & A \\ \hline\endfirsthead M & A \\ \endhead
        \multicolumn{2}{r}{continued}\\ \endfoot x & 1.0 \\ y & 2.0 \end{longtable}"""
    ).tables
    assert (table.caption, table.header, table.rows) == ("Long.", [["M", "A"]], [["x", "1.0"], ["y", "2.0"]])


DRESSES = [
    "%s", r"\textbf{%s}", r"$\mathbf{%s}$", r"{\bf %s}", r"\cellcolor[HTML]{EEEEEE}%s", r"\multicolumn{1}{|c}{%s}",
    r"\multirow{2}{*}{%s}", r"\multirow{-2}{*}{%s}", r"\best{%s}", "%s %% 9.9 & 9.9\n", r"\makecell[l]{%s}",
]  # fmt: skip
ROW_ENDS = [r"\\", r"\\[1ex]", r"\\ \hline", r"\\ \cmidrule(lr){1-2}", r"\\ \addlinespace[2pt]", r"\tabularnewline"]
ROWS = st.tuples(st.lists(st.sampled_from(DRESSES), min_size=3, max_size=3), st.sampled_from(ROW_ENDS))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(ROWS, min_size=1, max_size=5))
def test_however_a_value_is_dressed_it_keeps_its_row_and_column(rows):
    lines = [
        f" row{r} & " + " & ".join(dress % f"{r}.{c}" for c, dress in enumerate(dresses)) + end
        for r, (dresses, end) in enumerate(rows)
    ]
    body = tabular(r"Model & col0 & col1 & col2 \\ \midrule" + "".join(lines))
    (table,) = paper(body, r"\newcommand{\best}[1]{\underline{#1}}").tables
    assert [(cell.text, cell.row_headers, cell.column_headers) for cell in table.cells()] == [
        (f"{r}.{c}", [f"row{r}"], [f"col{c}"]) for r in range(len(rows)) for c in range(3)
    ]
