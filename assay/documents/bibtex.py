"""BibTeX entries, in a .bib file or in the running text of a card."""

import logging
import re
from functools import lru_cache

from assay.documents.model import Reference
from assay.documents.references import arxiv_id_in

_ENTRY = re.compile(r"@[A-Za-z]+\s*\{")
_TEX_MARKS = str.maketrans("", "", "{}\\")

logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # it logs each broken entry, and we skip those


def bibtex_entries(text: str) -> list[str]:
    """Each from its key on. They are cut apart first, so that one broken entry loses no other."""
    return [entry.partition("```")[0][:20_000] for entry in _ENTRY.split(text)[1:]]


def bibtex_key(entry: str) -> str:
    return entry.partition(",")[0].strip()


@lru_cache(maxsize=256)
def bibtex_fields(entry: str) -> dict[str, str]:
    """As TeX, by lower-case name. Empty for an entry that is broken."""
    from bibtexparser.entrypoint import parse_string

    has_key = "=" not in bibtex_key(entry)  # cards often leave it out
    parsed = parse_string(f"@misc{{key,{entry.partition(',')[2] if has_key else entry}").entries
    return {field.key.lower(): str(field.value) for found in parsed[:1] for field in found.fields}


def bibtex_field(entry: str, name: str) -> str:
    return " ".join(bibtex_fields(entry).get(name, "").translate(_TEX_MARKS).split())


def bibtex_reference(entry: str) -> Reference:
    year = bibtex_field(entry, "year")
    return Reference(
        key="",
        text="",
        title=bibtex_field(entry, "title"),
        authors=[name for name in bibtex_field(entry, "author").split(" and ") if name],
        year=int(year) if year.isdecimal() else None,
        arxiv_id=arxiv_id_in(f"{entry} arXiv:{bibtex_field(entry, 'eprint')}"),
    )
