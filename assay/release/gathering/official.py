"""The makers' own pages about the release: the blog post and the GitHub README."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from assay.context import Context
from assay.documents.model import Document
from assay.documents.reader import read_bytes
from assay.errors import AssayError, NotFoundError, UnreadableError
from assay.evidence.dossier import Dossier, Holding
from assay.release.gathering.identity import maker_words, names_release
from assay.release.gathering.model import LARGEST_PAGE, Gathered, absent, gather, hold
from assay.release.papers.leads import code_repos
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.sources import github
from assay.sources.http import DAY, Fetcher
from assay.sources.search import search_web

MOST_TRIED = 4
MOST_PRESS_PAGES = 2
ENOUGH_NEW_TEXT = 500
"""Characters of prose that the card does not have."""

_POST = re.compile(r"blog|news|announc|introducing|博客", re.I)
_SHARED_HOSTS = ("github.io", "substack.com", "notion.site")
_NOT_WORDS = re.compile(r"\W+")


def official_pages(context: Context, scope: Scope, dossier: Dossier) -> Gathered:
    if private := scope.release.privacy:
        return absent(f"The GitHub README and the blog post were not looked up: {private}.")
    arguments = context.fetcher.about(scope.release), scope.release, scope.release.read_card(context.store)
    return gather({"The GitHub README": partial(_readme, *arguments), "The blog post": partial(_blog, *arguments)})


def _readme(fetcher: Fetcher, repo: Repo, card: Document) -> Gathered:
    for place in code_repos(repo, card):
        with suppress(NotFoundError, UnreadableError):
            fetched = github.fetch_file(fetcher, place.at("README.md"))
            title = f"{place.owner}/{place.repo}: README"
            holding = hold(fetcher, fetched, "markdown", "readme", "page", repo.id, title=title, authors=(place.owner,))
            if names_release(_prose(holding.document), repo.id):
                if _adds_to(card, holding):
                    return Gathered(holdings=[holding])
                return absent("The GitHub README only repeats the card.")
    return absent(f"No GitHub README about {repo.name} was found.")


def _blog(fetcher: Fetcher, repo: Repo, card: Document) -> Gathered:
    tried: set[str] = set()
    for url in _blog_leads(fetcher, repo, card):
        if url in tried or not urlsplit(url).path.strip("/"):  # a home page changes with every release
            continue
        tried.add(url)
        with suppress(NotFoundError, UnreadableError):
            fetched = fetcher.get(url, max_age=DAY, limit=LARGEST_PAGE)
            holding = hold(fetcher, fetched, "html", "blog", "page", repo.id, authors=(repo.organisation,))
            if names_release(f"{holding.source.title} {urlsplit(url).path}", repo.id) and _adds_to(card, holding):
                return Gathered(holdings=[holding])
        if len(tried) == MOST_TRIED:
            break
    return absent(f"No official blog post about {repo.name} was found.")


def _blog_leads(fetcher: Fetcher, repo: Repo, card: Document) -> Iterator[str]:
    """The card's links, then a search's, then those in press coverage. Later ones cost more, so they come lazily."""
    sites = {site for link in card.links if (site := _site(link.url)) and _is_makers(site, repo)}
    for link in card.links:
        on_hub = link.url.startswith("https://huggingface.co/blog/") and "blog" in link.text.lower()
        if on_hub or (_site(link.url) in sites and _POST.search(f"{link.text} {link.url}")):
            yield link.url
    if not sites:  # only the card can vouch for a site, as look-alike domains abound
        return
    try:
        hits = search_web(fetcher, f"{repo.name} {repo.organisation} release announcement")
    except AssayError:  # a run goes on without search
        return
    yield from (hit.url for hit in hits if _site(hit.url) in sites)
    for hit in [hit for hit in hits if _site(hit.url) not in sites][:MOST_PRESS_PAGES]:
        links = []
        with suppress(AssayError):
            links = read_bytes(fetcher.get(hit.url, max_age=DAY, limit=LARGEST_PAGE).content, "html").links
        yield from (link.url for link in links if _site(link.url) in sites)


def _site(url: str) -> str:
    """The part of a host's name that one owner holds: `acme.ai`, `acme.github.io`."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return ""
    labels = host.split(".")
    shared = host.endswith(_SHARED_HOSTS) or labels[-2:-1] in (["co"], ["com"], ["ac"], ["edu"])
    return ".".join(labels[-3 if shared else -2 :])


def _is_makers(site: str, repo: Repo) -> bool:
    return any(word in site for word in maker_words(repo.id))


def _prose(document: Document) -> str:
    return " ".join([document.title, *(passage.text for passage in document.passages if passage.kind != "code")])


def _adds_to(card: Document, holding: Holding) -> bool:
    """Drops the passages that the card has too, and says whether enough is left."""
    known = {_NOT_WORDS.sub("", passage.text.lower()) for passage in card.passages}
    whole = len(_prose(holding.document))
    holding.document.passages = [
        p for p in holding.document.passages if _NOT_WORDS.sub("", p.text.lower()) not in known
    ]
    return len(_prose(holding.document)) >= max(ENOUGH_NEW_TEXT, whole / 5)
