"""How exactly and how fast PDFs are read.

Checks that every PDF in the corpus parses; that a paper which exists as both LaTeX and PDF gives the same score
cells from each; that the longest PDF is read in a fraction of pymupdf4llm's time (install it for that part); and
that time and memory grow in step with the pages. Exits 1 if a figure is short of its target.
"""

import argparse
import multiprocessing
import re
import resource
import sys
import time
import unicodedata
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import pymupdf

from assay.documents.model import Document
from assay.documents.pdf import read_pdf
from assay.documents.reader import read_bytes
from assay.documents.tables import is_number
from assay.errors import UnreadableError

SAME_CELLS = 0.97
SHARE_OF_TIME = 0.25
COPIES = 10
MOST_GROWTH = 12
"""About ten times, allowing for noise."""
TYPESETTING = re.compile(r"\\[A-Za-z]+|[^\w.%+]|_")

Score = tuple[str, str, str, str]


def plain(*texts: str) -> str:
    """Case, spaces and punctuation aside, since a header in two lines may be one cell or two."""
    return TYPESETTING.sub("", unicodedata.normalize("NFKC", "".join(texts))).lower()


def scores(document: Document) -> Counter[Score]:
    """Each cell that holds a figure, with its table's label and all its row and column headers."""
    return Counter(
        (table.label, plain(*cell.row_headers), plain(*cell.column_headers), plain(cell.text))
        for table in document.tables
        for cell in table.cells()
        if is_number(cell.text)
    )


def check_parsing(pdfs: list[Path]) -> bool:
    read = 0
    for path in pdfs:
        try:
            document = read_pdf(path.read_bytes())
        except UnreadableError as error:
            print(f"  {path}: {error}")
            continue
        read += bool(document.title and document.sections and document.passages)
        counts = (f"{len(getattr(document, part))} {part}" for part in ("sections", "tables", "figures", "references"))
        print(f"  {path.parent.name}: {document.pages} pages, {', '.join(counts)}")
    print(f"parsed: {read} of {len(pdfs)}")
    return read == len(pdfs)


def check_cells(pdfs: list[Path]) -> bool:
    same = total = 0
    for path in pdfs:
        if (source := path.with_name("source.tar.gz")).exists():
            wanted = scores(read_bytes(source.read_bytes(), "latex"))
            missed = wanted - scores(read_pdf(path.read_bytes()))
            for score in list(missed)[:10]:
                print(f"  missed in {path.parent.name}: {score}")
            same, total = same + wanted.total() - missed.total(), total + wanted.total()
    print(f"score cells the same as the LaTeX's: {same} of {total}")
    return same >= SAME_CELLS * total > 0


def check_speed(pdfs: list[Path]) -> bool:
    path = max(pdfs, key=_pages)
    to_markdown = import_module("pymupdf4llm").to_markdown
    start = time.perf_counter()
    read_pdf(path.read_bytes())
    middle = time.perf_counter()
    to_markdown(str(path))
    ours, theirs = middle - start, time.perf_counter() - middle
    print(f"{_pages(path)} pages: {ours:.1f} s against pymupdf4llm's {theirs:.1f} s, {ours / theirs:.1%} of its time")
    return ours < SHARE_OF_TIME * theirs


def check_growth(pdfs: list[Path]) -> bool:
    path = max(pdfs, key=_pages)
    (time_one, memory_one), (time_many, memory_many) = (_cost_alone(_repeated(path, n)) for n in (1, COPIES))
    slower, larger = time_many / time_one, memory_many / memory_one
    print(
        f"{COPIES} times the pages: {slower:.1f} times the CPU time ({time_one:.1f} s to {time_many:.1f} s), "
        f"{larger:.1f} times the peak memory ({memory_one:.0f} MB to {memory_many:.0f} MB)"
    )
    return max(slower, larger) <= MOST_GROWTH


def _pages(path: Path) -> int:
    with pymupdf.open(path) as pdf:
        return int(pdf.page_count)


def _repeated(path: Path, copies: int) -> bytes:
    with pymupdf.open() as longer, pymupdf.open(path) as pdf:
        for _ in range(copies):
            longer.insert_pdf(pdf)
        return bytes(longer.tobytes())


def _cost_alone(content: bytes) -> tuple[float, float]:
    """In a process of its own, because peak memory never falls."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_cost, content).result()


def _cost(content: bytes) -> tuple[float, float]:
    start = time.process_time()
    read_pdf(content)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


CHECKS = {"parsing": check_parsing, "cells": check_cells, "growth": check_growth, "speed": check_speed}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--only", choices=CHECKS, action="append", help="run only this check; may be repeated")
    options = parser.parse_args()
    pdfs = sorted((options.shared / "corpus").rglob("*.pdf"))
    if not pdfs:
        parser.error(f"no PDFs under {options.shared / 'corpus'}")
    short = [name for name in options.only or CHECKS if not CHECKS[name](pdfs)]
    print(f"short of target: {', '.join(short)}" if short else "all targets met")
    return bool(short)


if __name__ == "__main__":
    sys.exit(main())
