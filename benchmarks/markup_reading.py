"""Reads every card and every LaTeX and HTML paper in the corpus: CPU time, and table figures that were lost.

The figures in a source's tables are listed by regular expressions that share nothing with the readers.
"""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from assay.documents.latex import archive_files
from assay.documents.model import Document
from assay.documents.reader import read_bytes
from assay.errors import UnreadableError
from assay.sources.source import Form

DECIMAL = re.compile(r"(?<![\d.])\d+\.\d+")
LATEX_LAYOUT = re.compile(
    r"[\d.]+\s*(?:pt|em|ex|cm|mm|in)\b|[\d.]+\\\w*width|(?:\\(?:cite\w*|multirow|label|\w*ref)|\[rgb\])\{[^}]*\}"
)


def in_card(content: bytes, _: Document) -> str:
    text = re.sub(r"(?s)<!--.*?-->|```.*?```", "", content.decode())
    tables = re.findall(r"(?s)<table.*?</table>", text) + re.findall(r"(?m)^\s*\|.*\|.*$", text)
    return re.sub(r"<[a-z/][^>]*>|\]\([^)]*\)", " ", "\n".join(tables))


def in_latex(content: bytes, document: Document) -> str:
    """Only in the files that the paper includes."""
    files = archive_files(content)
    text = "\n".join(files[name].decode() for name in {part.file for part in document.parts()} if name)
    text = re.sub(r"(?s)\\iffalse.*?\\fi\b", "", re.sub(r"(\\.)|%.*", r"\1", text))
    return LATEX_LAYOUT.sub(" ", " ".join(re.findall(r"(?s)\\begin\{tabular.*?\\end\{tabular", text)))


def in_html(content: bytes, _: Document) -> str:
    text = re.sub(r'(?s)<math[^>]*?alttext="([^"]*)".*?</math>', r" \1 ", content.decode())
    tables = re.findall(r'(?s)<figure class="ltx_table.*?</figure>', text)
    return re.sub(r"(?s)<figcaption.*?</figcaption>|<[^>]*>", " ", " ".join(tables))


FORMS: dict[Form, tuple[str, Callable[[bytes, Document], str]]] = {
    "markdown": ("hub/*/*/README.md", in_card),
    "latex": ("arxiv/*/source.tar.gz", in_latex),
    "arxiv-html": ("arxiv/*/paper.html", in_html),
}


def measure(corpus: Path, form: Form) -> int:
    """Prints one form's figures and returns how many table figures were lost."""
    pattern, table_text = FORMS[form]
    tally: Counter[str] = Counter()
    slowest = 0.0
    for path in sorted(corpus.glob(pattern)):
        content, started = path.read_bytes(), time.process_time()
        try:
            document = read_bytes(content, form)
        except UnreadableError as error:
            print(f"  refused {path.parent.name}: {error}")
            continue
        slowest = max(slowest, time.process_time() - started)
        printed = Counter(DECIMAL.findall(table_text(content, document)))
        cells = " ".join(cell for table in document.tables for row in table.header + table.rows for cell in row)
        if lost := printed - Counter(DECIMAL.findall(cells)):
            print(f"  lost in {path.parent.name}: {dict(lost)}")
        references = document.references
        tally.update(files=1, tables=len(document.tables), figures=printed.total(), lost=lost.total())
        tally.update(references=len(references), complete=sum(all([r.title, r.authors, r.year]) for r in references))
    print(f"{form}: {', '.join(f'{name} {count}' for name, count in tally.items())}, slowest {slowest:.2f} s of CPU")
    return tally["lost"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "corpus")
    folder = parser.parse_args().corpus
    sys.exit(bool(sum(measure(folder, form) for form in FORMS)))
