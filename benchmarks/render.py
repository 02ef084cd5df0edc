"""CPU time to render a finished report in each form, and whether its Markdown reads back as the same report."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import pymupdf

from assay.release.bundle import read_bundle, validate
from assay.render.html import to_html
from assay.render.markdown import to_markdown
from assay.render.markdown.reader import from_markdown
from assay.render.pdf import has_pango, to_pdf

Result = TypeVar("Result")


def timed(name: str, work: Callable[[], Result]) -> Result:
    began = time.process_time()
    result = work()
    print(f"  {name}: {time.process_time() - began:.2f} s")
    return result


def measure(folder: Path) -> None:
    print(folder)
    bundle = read_bundle(folder)
    report = bundle.report
    timed("gates", lambda: validate(bundle, {}))
    markdown = timed("Markdown", lambda: to_markdown(report))
    page = timed("HTML", lambda: to_html(report))
    pdf = timed("PDF", lambda: to_pdf(report))
    same = to_markdown(from_markdown(markdown, report)[0]) == markdown
    with pymupdf.open(stream=pdf) as document:
        print(f"  {len(document)} pages, PDF {len(pdf) // 1024} KiB, HTML {len(page) // 1024} KiB, round trip: {same}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders that `assay research` wrote")
    folders = parser.parse_args().folders
    timed("loading WeasyPrint", has_pango)
    for each in folders:
        measure(each)
