"""The gates on citations: each leads to a source that was fetched, and to the one that it names."""

import re
from collections.abc import Iterator

from assay.evidence.dossier import Dossier
from assay.evidence.gates.draft import Draft, blocks, own_notices, statements
from assay.evidence.gates.framework import Fault, excerpt
from assay.evidence.report import cited_by

BIBLIOGRAPHY = "Bibliography"
ARXIV_ID = re.compile(r"(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{5}(?!\d)|(?<=[:/])\d{4}\.\d{4}(?!\d))")
AUTHOR = re.compile(r"\b([^\W\d_a-z][\w-]+) et al\b")
ADDRESS = re.compile(r"https?://[^\s<>`]*[\w/]")
# A title set off just before its id: “Title” (arXiv:…), or a Bibliography's **Title.** Authors, arXiv:….
NAMED = re.compile(r"[“\"](?P<quoted>[^”\"]{12,})[”\"][^“\"]{0,40}$|^\W*\d*\W*\*\*(?P<listed>.+?)\*\*")
TITLE_WORDS = 3


def citation_integrity(draft: Draft) -> Iterator[Fault]:
    report, dossier = draft.report, draft.dossier
    for section, block in blocks(report):
        for name in cited_by(block):
            evidence = report.evidence.get(name)
            if not evidence or not (evidence.kind == "computed" or evidence.source in report.sources):
                yield Fault(f"The citation [{name.strip('[]')}] leads to no fetched source.", section)
    fetched = ""
    for section, text in _lines(draft):
        for name in [*ARXIV_ID.findall(text), *AUTHOR.findall(text)]:
            fetched = fetched or _everything(dossier)
            if not re.search(rf"{re.escape(name)}(?:v\d+)?\b", fetched):
                yield Fault(f"No fetched source bears out the attribution to {name} in {excerpt(text)}.", section)
    links = {link for holding in dossier.holdings for link in (holding.source.link, holding.source.url)}
    for line in draft.edits.references if draft.edits else []:
        addresses = ADDRESS.findall(line)
        if not (addresses or ARXIV_ID.search(line)) or any(
            a not in links and not ARXIV_ID.search(a) for a in addresses
        ):
            yield Fault(f"{excerpt(line)} is not a source that was fetched.", BIBLIOGRAPHY)


def citation_identity(draft: Draft) -> Iterator[Fault]:
    titles = {h.source.arxiv_id: h.source.title for h in draft.dossier.holdings if h.source.arxiv_id and h.source.title}
    for section, text in _lines(draft):
        ids = list(dict.fromkeys(ARXIV_ID.findall(text)))
        for paper in (paper for paper in ids if paper in titles and _key(titles[paper]) not in _key(text)):
            named = NAMED.search(text[: text.index(paper)])
            title = named and (named["quoted"] or (named["listed"] if section == BIBLIOGRAPHY else ""))
            others = [other for key, other in titles.items() if key not in ids and len(other.split()) >= TITLE_WORDS]
            misnamed = bool(title) and _key(title or "") not in _key(titles[paper]) and _is_title(title or "")
            if misnamed or any(_key(other) in _key(text) for other in others):
                yield Fault(f"{paper} is “{titles[paper]}”, not the paper named in {excerpt(text)}.", section)
    for alias, source in draft.report.sources.items():
        holding = draft.dossier.holding(alias)
        if holding and (holding.source.arxiv_id, holding.source.title) != (source.arxiv_id, source.title):
            yield Fault(f"“{source.title}” is listed for what was fetched as “{holding.source.title}”.", BIBLIOGRAPHY)


def _lines(draft: Draft) -> Iterator[tuple[str, str]]:
    """All that attributes something to a source. Assay's notices name the very papers that could not be fetched."""
    notices = own_notices(draft)
    for statement in statements(draft.report):
        if statement.kind != "copy" and not (statement.kind == "notice" and statement.text in notices):
            yield from ((statement.section, claim.text) for claim in statement.claims)
    yield from ((BIBLIOGRAPHY, line) for line in draft.attributions)


def _everything(dossier: Dossier) -> str:
    """All the text in which a source can name a paper or an author."""
    parts: list[str | None] = []
    for holding in dossier.holdings:
        source, document = holding.source, holding.document
        parts += [source.arxiv_id, source.url, *source.authors, *document.authors, str(document.front_matter)]
        parts += [link.url for link in document.links]
        parts += [part for entry in document.references for part in (entry.text, entry.arxiv_id, *entry.authors)]
    parts += [evidence.text for evidence in dossier.evidence.values() if evidence.kind != "cell"]
    return "\n".join(filter(None, parts))


def _is_title(text: str) -> bool:
    """As against a quoted phrase."""
    return text[0].isupper() or text[0].isdigit()


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
