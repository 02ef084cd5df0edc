"""BibTeX entries in running text, as model cards give them."""

import re

from assay.documents.model import Reference
from assay.documents.references import arxiv_id_in

_ENTRY = re.compile(r"@[A-Za-z]+\s*\{")
_VALUE = r"""\s*=\s*[{"](.*?)[}"]\s*(?:,\s*(?:\w+\s*=|\}|$)|\}|$)"""
_YEAR = re.compile(r"\byear\W{1,20}(\d{4})", re.I)


def bibtex_entries(text: str) -> list[str]:
    return [entry.partition("```")[0][:6000] for entry in _ENTRY.split(text)[1:]]


def bibtex_field(entry: str, name: str) -> str:
    match = re.search(rf"\b{name}{_VALUE}", entry, re.I | re.S)
    return " ".join(re.sub(r"[{}\\]", "", match[1]).split()) if match else ""


def bibtex_reference(entry: str) -> Reference:
    year = _YEAR.search(entry)
    return Reference(
        key="",
        text="",
        title=bibtex_field(entry, "title"),
        authors=[name for name in bibtex_field(entry, "author").split(" and ") if name],
        year=int(year[1]) if year else None,
        arxiv_id=arxiv_id_in(f"{entry} arXiv:{bibtex_field(entry, 'eprint')}"),
    )
