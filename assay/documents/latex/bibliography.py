"""The reference list, from `thebibliography` (inline or in a .bbl file), biblatex's .bbl, or .bib files."""

import re
from collections.abc import Iterator
from itertools import pairwise

from assay.documents.bibtex import bibtex_entries, bibtex_fields, bibtex_key
from assay.documents.latex.expansion import Expander, find_environment
from assay.documents.latex.inline import CITATION, Printer
from assay.documents.latex.tokens import Token
from assay.documents.latex.tree import Node, descendants, parse
from assay.documents.model import Reference
from assay.documents.references import arxiv_id_in, reference_from

_BIBLATEX_ENTRY = re.compile(r"\\entry\{([^}]*)\}(.*?)\\endentry", re.S)
_BIBLATEX_FIELD = re.compile(r"\\field\{(\w+)\}\{(.*)\}|\\verb\{(\w+)\}\s*\\verb (.*)")
_BIBLATEX_AUTHORS = re.compile(r"\\name\{author\}(.*?)(?=\\(?:name|strng|field|list)\{|\Z)", re.S)
_BIBLATEX_NAME = re.compile(r"family=\{(.*)\},\s*familyi=.*(?:\s*given=\{(.*)\},)?")
_NAME_SPACE = re.compile(r"\\bibnamedelim[a-di]\s*")
_AND = re.compile(r"\s+and\s+(?![^{]*\})")
_YEAR = re.compile(r"(?:19|20)\d\d")
_VENUES = ("journal", "journaltitle", "booktitle", "howpublished", "note")


def read_references(expander: Expander, tokens: list[Token], nodes: list[Node]) -> list[Reference]:
    """The printed list where there is one. A .bib file fills its gaps, and stands in when there is none."""
    archive = expander.archive
    printed = _items(tokens)
    compiled = [name for name in archive.files if name.endswith(".bbl")]
    if not printed and compiled:
        name = min(compiled, key=lambda name: name[:-4] != archive.main.rsplit(".", 1)[0])
        printed = list(_biblatex(archive.text(name))) or _items(expander.expand_file(name))
    listed = {reference.key: reference for reference in printed}
    keys = dict.fromkeys(listed or _cited_keys(nodes))
    for name in archive.files:
        if name.endswith(".bib"):
            for entry in _bib_entries(archive.text(name), set(keys)):
                listed[entry.key] = _merged(listed.get(entry.key, entry), entry)
    return [listed[key] for key in keys if key in listed]


def _cited_keys(nodes: list[Node]) -> list[str]:
    citations = (node for node in descendants(nodes) if CITATION.fullmatch(node.name) or node.name == "\\nocite")
    return [key.strip() for node in citations for key in node.word().split(",")]


def _merged(printed: Reference, entry: Reference) -> Reference:
    """The .bib entry has the title's capitals and the authors' full names, which styles drop."""
    return printed.model_copy(update={name: value for name, value in entry if value and name != "text"})


def _items(tokens: list[Token]) -> list[Reference]:
    start = find_environment(tokens, "\\begin", "thebibliography")
    if start is None:
        return []
    tokens = tokens[start:]
    tokens = tokens[: find_environment(tokens, "\\end", "thebibliography")]
    starts = [index for index, token in enumerate(tokens) if token.text == "\\bibitem" and token.kind == "command"]
    return [_item(parse(tokens[first:last])) for first, last in pairwise([*starts, len(tokens)])]


def _item(nodes: list[Node]) -> Reference:
    blocks: list[list[Node]] = [[]]
    for node in nodes[1:]:
        if node.name == "\\newblock":
            blocks.append([])
        else:
            blocks[-1].append(node)
    printer = Printer()
    texts = [printer.text(block) for block in blocks]
    return reference_from(nodes[0].word(), texts, [url for url, _ in printer.links])


def _biblatex(text: str) -> Iterator[Reference]:
    for key, entry in _BIBLATEX_ENTRY.findall(text):
        fields = {field or verb: value or raw for field, value, verb, raw in _BIBLATEX_FIELD.findall(entry)}
        names = _BIBLATEX_AUTHORS.search(_NAME_SPACE.sub(" ", entry))
        authors = [f"{given} {family}" for family, given in _BIBLATEX_NAME.findall(names[1] if names else "")]
        yield _from_fields(key, fields, authors)


def _bib_entries(text: str, wanted: set[str]) -> Iterator[Reference]:
    for entry in bibtex_entries(text):
        if (key := bibtex_key(entry)) in wanted and (fields := bibtex_fields(entry)):
            names = [" ".join(reversed(name.split(",", 1))) for name in _AND.split(fields.get("author", ""))]
            yield _from_fields(key, fields, names)


def _from_fields(key: str, fields: dict[str, str], names: list[str]) -> Reference:
    printer = Printer()
    title = printer.text_of_source(fields.get("title", ""))
    authors = [name for name in map(printer.text_of_source, names) if name and name != "others"]
    venue = printer.text_of_source(next((fields[name] for name in _VENUES if name in fields), ""))
    year = _YEAR.search(fields.get("year", "") + fields.get("date", ""))
    shown = ", ".join(authors[:10]) + (" et al" if len(authors) > 10 or len(authors) < len(names) > 1 else "")
    places = [f"arXiv:{fields.get('eprint', '')}", venue, *(fields.get(name, "") for name in ("url", "doi", "volume"))]
    return Reference(
        key=key,
        text=". ".join(filter(None, [shown, title, venue, year[0] if year else ""])) + ".",
        title=title,
        authors=authors,
        year=int(year[0]) if year else None,
        arxiv_id=arxiv_id_in(" ".join(places)),
        url=fields.get("url", "").replace("\\", "") or next((url for url, _ in printer.links), None),
    )
