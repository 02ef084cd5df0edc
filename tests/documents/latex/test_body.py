import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.documents.reader import read_bytes
from assay.errors import UnreadableError
from tests.support.latex import paper, source, texts


@pytest.mark.parametrize(
    ("preamble", "body", "text"),
    [
        (r"\newcommand{\name}{Wren\xspace}", r"\name is \name's.", "Wren is Wren's."),
        (r"\newcommand\sized[2][7B]{#2-#1}", r"\sized{Wren} and \sized[1B]{Lark}", "Wren-7B and Lark-1B"),
        (r"\def\name/{Wren}\def\pair#1,#2.{#2#1}", r"\name/ \pair a,b.", "Wren ba"),
        (r"\NewDocumentCommand{\hi}{O{x} m}{#1#2}", r"\hi{y}", "xy"),
        (r"\let\old\textbf\renewcommand{\textbf}[1]{\old{#1}!}", r"\textbf{a}", "a!"),
        (r"\newenvironment{said}[1]{#1 says:}{Done.}", r"\begin{said}{Ann} hi. \end{said}", "Ann says: hi. Done."),
        (r"\newacronym{kv}{KV}{key-value}", r"The \gls{kv} cache", "The KV cache"),
        (r"\newif\iflong\longfalse", r"a \iflong b \ifx\x\y c\fi \else d\fi", "a d"),
        (r"\newtoggle{draft}", r"\iftoggle{draft}{a}{b} \if0 c\fi \ifnum1<2 d\fi", "b d"),
        ("", "5\\% up % not this\n\\iffalse nor \\fi\\begin{comment}this\\end{comment}more", "5% up more"),
        ("", r"Lebr\'{o}n, M\"uller~--~``so'' \& \$2 \ding{51}", "Lebrón, Müller – “so” & $2 ✓"),
        ("", r"\vspace*{-2mm}\vskip 3pt plus 1pt \looseness=-1 Set", "Set"),
        ("", r"{\color{red}\small Red} \textcolor[rgb]{1,0,0}{ink}", "Red ink"),
        ("", r"\verb|a%b| at \url{https://x.org/a%20b#c}", "a%b at https://x.org/a%20b#c"),
        (r"\newcommand{\dk}{\ensuremath{d_k}}", r"\dk{} or $\sqrt{\dk}$", r"$d_k$ or $\sqrt{ {d_k}}$"),
    ],
)  # fmt: skip
def test_text_is_what_the_paper_prints(preamble, body, text):
    assert texts(paper(body, preamble)) == [text]


@pytest.mark.parametrize(
    "undecided",
    [r"\ifcamera It takes 900 steps.\else It takes 700 steps.\fi", r"\iftoggle{camera}{It takes 900 steps.}{}"],
)
def test_figures_that_hang_on_an_undecided_condition_are_not_read(undecided):
    document = paper(rf"We train. {undecided} \ifwide It has 4 parts.\else Its parts are 4.\fi")
    assert texts(document) == ["We train. It has 4 parts."]
    assert len(document.warnings) == 1 and "left out" in document.warnings[0]


def test_a_style_file_gives_its_names_but_not_its_layout():
    style = r"\newcommand{\name}{Wren}\renewcommand{\section}[1]{#1}\def\small{\@setfontsize\small{9}{11}}Noise"
    document = paper(r"\section{On \name}\small Text.", r"\usepackage{url,house}", {"house.sty": style})
    assert ([section.title for section in document.sections], texts(document)) == (["On Wren"], ["Text."])


def test_structure_numbers_and_cross_references():
    document = paper(
        r"""\maketitle\begin{abstract}Short.\end{abstract}
        \section{Method}\subsection{Heads}\label{s:h}
        \paragraph{Pairs} See \cref{s:p}, \S\ref{s:h}, Table~\ref{t} and \eqref{e}.\footnote{A note.}
        \begin{itemize}[noitemsep]\item One \item[b)] Two\end{itemize}
        \begin{lemma}[Size] It is small.\end{lemma}
        \begin{tcolorbox}[colback=red, title={A prompt}] Answer. \end{tcolorbox}
        \begin{lstlisting}[language=Python]
x = 5 % 2
\end{lstlisting}
        \section*{Thanks}\appendix\setcounter{table}{0}\renewcommand{\thetable}{S\arabic{table}}
        \section{Proofs}\label{s:p}\begin{equation}x\label{e}\end{equation}
        \begin{table}\includegraphics{scan}\caption{A picture.}\label{t}\end{table}""",
        r"\title{Wren\thanks{Draft}}\author{Ann Lee$^1$ \\ Some Place \And Cy Roe}\newtheorem{lemma}{Lemma}",
        {"scan.png": ""},
    )
    assert (document.title, document.authors) == ("Wren", ["Ann Lee", "Cy Roe"])
    assert [(s.number, s.title, s.level, s.appendix) for s in document.sections[1:]] == [
        ("1", "Method", 1, False),
        ("1.1", "Heads", 2, False),
        ("", "Thanks", 1, False),
        ("A", "Proofs", 1, True),
    ]
    assert [(passage.kind, passage.text) for passage in document.passages] == [
        ("abstract", "Short."),
        ("text", "Pairs. See Appendix A, §1.1, Table S1 and (1)."),
        ("footnote", "A note."),
        ("item", "One"),
        ("item", "b) Two"),
        ("text", "Lemma 1 (Size). It is small."),
        ("text", "A prompt: Answer."),
        ("code", "x = 5 % 2"),
    ]
    assert [(figure.label, figure.images) for figure in document.figures] == [("Table S1", ["scan.png"])]


def test_equations_are_numbered_as_printed_with_macros_expanded():
    document = paper(
        r"""\begin{align} a &= \vx \\ b &= 1 \nonumber\\[2pt] &= \begin{cases}1 & x\\ 0 & y\end{cases}\\ \end{align}
        \[ \top c \] \begin{equation} d \tag{*} \end{equation}
        \begin{subequations}\begin{gather} e \\ f \end{gather}\end{subequations}""",
        r"\def\vx{\bm x}\DeclareMathOperator{\top}{top}",
    )
    assert [(equation.number, equation.latex) for equation in document.equations] == [
        ("1", r"a = \boldsymbol x"),
        ("2", r"\begin{aligned} b &= 1 \\ &= \begin{cases}1 & x\\ 0 & y\end{cases} \end{aligned}"),
        ("", r"\operatorname{top}c"),
        ("*", "d"),
        ("3a", "e"),
        ("3b", "f"),
    ]


@pytest.mark.parametrize(
    "steps",
    [
        r"\begin{algorithmic}[1]\Require data \For{$i$} \State step \Comment{once} \EndFor \Return it\end{algorithmic}",
        r"\Require{data} \For{$i$}{step \tcp{once}\;} \Return{it}",
    ],
)
def test_algorithms_keep_their_lines(steps):
    (passage,) = paper(rf"\begin{{algorithm}}[t]\caption{{Train}}{steps}\end{{algorithm}}").passages
    assert passage.text == "Algorithm 1: Train\nRequire: data\nfor $i$ do\n  step // once\nreturn it"


ITEMS = r"""\begin{thebibliography}{9}\bibitem[Varga et~al.(2023)]{pqa} Ines Varga, Tomo Okabe, and Cy Roe.
\newblock Paired {H}eads.\newblock \emph{arXiv preprint arXiv:2305.90003}, 2023.\end{thebibliography}"""
BIB = """@string{x = "y"}\n@misc{unused, title={No}}\n@misc{pqa,\n title = "Paired {H}eads", year = 2023,
 author = {Varga, Ines and Tomo Okabe and Roe, Cy}, eprint = {2305.90003}}"""
BIBLATEX = r"""\entry{pqa}{misc}{}
\name{author}{3}{}{%
{{hash=1}{family={Varga},
 familyi={V\bibinitperiod},
 given={Ines},
}}{{hash=2}{family={Okabe},
 familyi={O\bibinitperiod},
 given={Tomo},
}}{{hash=3}{family={Roe},
 familyi={R\bibinitperiod},
 given={Cy},
}}}
\field{title}{Paired {H}eads}
\field{year}{2023}
\verb{eprint}
\verb 2305.90003
\endverb
\endentry"""


@pytest.mark.parametrize(
    ("ending", "files"),
    [(ITEMS, {}), ("", {"ms.bbl": ITEMS}), (r"\bibliography{r}", {"r.bib": BIB}), ("", {"ms.bbl": BIBLATEX})],
    ids=["inline", "bbl", "bib", "biblatex"],
)
def test_every_form_of_bibliography(ending, files):
    document = paper(rf"PQA~\citep[e.g.,][p.~2]{{pqa,lost}}, as \citet{{pqa}} say. {ending}", files=files)
    (reference,), (passage,) = document.references, document.passages
    assert (reference.title, reference.year, reference.arxiv_id) == ("Paired Heads", 2023, "2305.90003")
    assert reference.authors == ["Ines Varga", "Tomo Okabe", "Cy Roe"]
    assert passage.text == "PQA (e.g., Varga et al., 2023, p. 2), as Varga et al. (2023) say."
    assert passage.cites == ["pqa"]


FRAGMENTS = r"""
{ } $ $$ & \\ [ ] % # #1 ^ ~ word 1.5 \begin{tabular}{c} \end{tabular} \begin{table} \end{table} \begin{align}
\end{align} \begin{algorithm} \For \caption \multirow{-2} \multicolumn{9} \section \def\x \x \newcommand \let
\iffalse \ifx \else \fi \item \cite \ref \footnote \input \( \[ \begin \end \subfloat \hline \endhead \csname
\expandafter \' \bibitem \begin{thebibliography} \begin{minipage} \author \setcounter \vskip \cmidrule(
\newtheorem \label \includegraphics
"""


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*FRAGMENTS.split(), "\n\n"]), max_size=25))
def test_any_jumble_is_read_or_refused_and_keeps_what_came_before(fragments):
    with contextlib.suppress(UnreadableError):
        assert texts(read_bytes(source("Kept.\n\n" + " ".join(fragments)).encode(), "latex"))[0] == "Kept."


@pytest.mark.shared
def test_every_source_in_the_corpus_has_a_title_references_and_resolved_labels(shared):
    for path in (shared / "corpus" / "arxiv").glob("*/source.tar.gz"):
        document = read_bytes(path.read_bytes(), "latex")
        assert document.title and document.references and document.tables, path
        assert not any("??" in text for text in texts(document)), path
