"""The papers that a repo points to: card links, BibTeX, Hub tags and PDFs among its files."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from assay.documents.bibtex import bibtex_entries, bibtex_field
from assay.documents.model import Document
from assay.release.repos import Repo
from assay.sources.arxiv import arxiv_ids_in
from assay.sources.github import GitHubPath, parse_github_link
from assay.sources.model_ids import LOCAL
from assay.sources.model_names import parse_name

MOST_REPOS = 3
_PDF_LINK = re.compile(r"\.pdf(?:$|[?#])|openreview\.net/(?:pdf|forum)", re.I)
_ABSOLUTE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.I)
_INTRODUCED = re.compile(
    r"(?:(?:proposed|introduced|presented|described|released|details?|detailed) in|(?:see|read|refer to|check) our"
    r"|\b(?:paper|report)\W{0,6}:)[^.\n]{0,30}$",
    re.I,
)
_SHORT_LABEL = re.compile(
    r"\W*(?:(?:read|our|the|full|tech|technical|research|arxiv|paper|report|preprint|link|pdf|论文|技术报告)\W*)+", re.I
)
REPORT_WORDS = re.compile(r"paper|report|(?:model|system)[-_ ]?card|论文|报告", re.I)


@dataclass
class Lead:
    """One paper that might be the release's own, and how the repo presents it."""

    target: str
    """An arXiv id, a link, or a path as the card wrote it."""
    on_arxiv: bool = False
    title: str = ""
    """The card's BibTeX title or its link's text."""
    presented: bool = False
    """Linked as "the paper", or kept in the makers' own repo."""
    citation_rank: int | None = None
    """Its place among the card's BibTeX entries, from 0."""


def cited_titles(card: Document) -> list[str]:
    return [title for entry in bibtex_entries(_visible_text(card)) if (title := bibtex_field(entry, "title"))]


def card_leads(repo: Repo, card: Document, card_text: str) -> list[Lead]:
    """`card_text` is the raw card. It only tells how a link is introduced, since it holds hidden text too."""
    leads: dict[str, Lead] = {}
    visible = _visible_text(card)
    for rank, entry in enumerate(bibtex_entries(visible)):
        for arxiv_id in arxiv_ids_in(entry)[:1]:
            leads.setdefault(arxiv_id, Lead(arxiv_id, True, bibtex_field(entry, "title"), citation_rank=rank))
    for link in card.links:
        ids = arxiv_ids_in(link.url)
        if not ids and not _PDF_LINK.search(link.url):
            continue
        target = ids[0] if ids else link.url
        lead = leads.setdefault(target, Lead(target, bool(ids)))
        is_label = bool(_SHORT_LABEL.fullmatch(link.text))
        lead.title = lead.title or ("" if is_label or "://" in link.text else link.text)
        lead.presented |= is_label or _is_introduced(card_text, link.url)
        lead.presented |= is_relative(link.url) and looks_like_report(relative_path(link.url), repo)
    for arxiv_id in arxiv_ids_in(f"{visible} {card.front_matter} {' '.join(repo.tags)}"):
        leads.setdefault(arxiv_id, Lead(arxiv_id, True))
    for path in repo.files:
        if looks_like_report(path, repo) and path not in map(relative_path, leads):
            leads[path] = Lead(path, presented=True)
    return list(leads.values())


def _visible_text(card: Document) -> str:
    cells = (cell for table in card.tables for row in table.rows for cell in row)
    return "\n".join([*(passage.text for passage in card.passages), *cells])


def is_relative(url: str) -> bool:
    return not _ABSOLUTE.match(url)


def relative_path(url: str) -> str:
    return unquote(re.split(r"[?#]", url)[0]).removeprefix("./").lstrip("/")


def looks_like_report(path: str, repo: Repo) -> bool:
    """Repos also hold figures, licences and slides as PDFs."""
    file = path.rpartition("/")[2].lower()
    named = parse_name(repo.id).family.split("-")[0] in file and not re.search(r"fig|logo|licen[cs]e|slide", path, re.I)
    return file.endswith(".pdf") and (named or bool(REPORT_WORDS.search(file)))


def code_repos(repo: Repo, card: Document) -> list[GitHubPath]:
    """Where on GitHub the makers would keep this release: repos named for it, linked or under a linked owner."""
    ours = parse_name(repo.id)
    roots = (re.match(r"https?://(?:www\.)?github\.com/[^/]+/[^/#?]+", link.url) for link in card.links)
    linked = [place for root in roots if root and (place := parse_github_link(root[0]))]
    kin = [place for place in linked if parse_name(place.repo).family.split("-")[0] == ours.family.split("-")[0]]
    named = [place for place in kin if parse_name(place.repo).words == ours.words[: len(parse_name(place.repo).words)]]
    build = r"(?i)(?:-(?:a?[\d.]+[bmk]|instruct|chat|base|it|hf|bf16|fp8))+$"
    owners = [place.owner for place in kin] or ([] if repo.organisation in ("", LOCAL) else [repo.organisation])
    guessed = [GitHubPath(owner, re.sub(build, "", repo.name)) for owner in owners[:1]]
    return list({place.url.lower(): place for place in [*named, *guessed]}.values())[:MOST_REPOS]


def _is_introduced(card_text: str, url: str) -> bool:
    """Whether the words before the link say that this is where the model is described."""
    before = card_text[: max(card_text.find(url), 0)][-400:]
    return bool(_INTRODUCED.search(re.sub(r"\[[^\]]*\]\($|<a [^>]*$", "", before)))
