"""The text of the licence that covers the weights."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import unquote, urlsplit

from assay.context import Context
from assay.documents.model import Document
from assay.errors import NotFoundError, UnreadableError
from assay.evidence.dossier import Dossier, Holding
from assay.release.gathering.model import LARGEST_PAGE, Gathered, absent, hold
from assay.release.papers.leads import code_repos, is_relative, relative_path
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.sources import github, hub
from assay.sources.http import DAY, Fetched, Fetcher
from assay.sources.local import read_file, sniff_form
from assay.store.tables import now

MOST_LINKS = 4
_SPDX = github.GitHubPath("spdx", "license-list-data", "main")
_STANDARD = {"mit": "MIT", "apache-2.0": "Apache-2.0", "bsd-2-clause": "BSD-2-Clause", "bsd-3-clause": "BSD-3-Clause"}
_LICENCE = re.compile(r"licen[cs]e|协议", re.I)
_LICENCE_FILE = re.compile(r"[^/]*(?:licen[cs]e|copying)[^/]*(?<!\.py)(?<!\.json)", re.I)
_POLICY_FILE = re.compile(r"[^/]*us(?:ag)?e[_ -]?policy[^/]*", re.I)
_HUB_FILE = re.compile(r"https://(?:huggingface|hf)\.co/([\w.-]+/[\w.-]+)/(?:blob|resolve|raw)/([^/]+)/([^?#]+)")

Lead = Callable[[], Fetched]


def licence(context: Context, scope: Scope, dossier: Dossier) -> Gathered:
    fetcher, repo = context.fetcher.about(scope.release), scope.release
    policies = (partial(_own_file, fetcher, repo, path) for path in repo.files if _POLICY_FILE.fullmatch(path))
    found = [
        _first(fetcher, repo, _leads(fetcher, repo, repo.read_card(context.store)), "licence", f"{repo.id}: licence")
        or _standard_text(fetcher, repo),
        _first(fetcher, repo, policies, "use-policy", f"{repo.id}: use policy"),
    ]
    stated = f"The Hub gives it as {repo.licence}." if repo.licence else "The Hub names no licence either."
    missing = "is not among its files, and was not looked up elsewhere" if repo.privacy else "was not found"
    gathered = Gathered() if found[0] else absent(f"The text of the licence of {repo.id} {missing}. {stated}")
    gathered.holdings = [holding for holding in found if holding]
    return gathered


def _first(fetcher: Fetcher, repo: Repo, leads: Iterator[Lead], alias: str, title: str) -> Holding | None:
    for lead in leads:
        with suppress(NotFoundError, UnreadableError):
            fetched = lead()
            form = sniff_form(fetched.content, urlsplit(fetched.url).path, fetched.headers.get("content-type", ""))
            holding = hold(fetcher, fetched, form, alias, "licence", repo.id, title=title)
            if holding.document.passages:
                return holding
    return None


def _leads(fetcher: Fetcher, repo: Repo, card: Document) -> Iterator[Lead]:
    """The declared link, the repo's files, then the card's links: the weights' licence before the code's."""
    declared = card.front_matter.get("license_link")
    if isinstance(declared, str):
        yield from _linked(fetcher, repo, card, declared)
    for path in sorted(filter(_LICENCE_FILE.fullmatch, repo.files), key=_rank):
        yield partial(_own_file, fetcher, repo, path)
    sections = {section.id for section in card.sections if _LICENCE.search(section.title)}
    # Elsewhere in a card, a link to a licence may be a data set's or a dependency's.
    links = [link.url for link in card.links if link.section in sections and _LICENCE.search(link.url + link.text)]
    for url in sorted(dict.fromkeys(links), key=_rank)[:MOST_LINKS]:
        yield from _linked(fetcher, repo, card, url)


def _rank(path: str) -> tuple[bool, bool]:
    name = path.rpartition("/")[2].lower()
    return not re.search("model|weight", name), bool(re.search("code|third", name))


def _linked(fetcher: Fetcher, repo: Repo, card: Document, url: str) -> Iterator[Lead]:
    if is_relative(url):
        path = relative_path(url)
        if path in repo.files:
            yield partial(_own_file, fetcher, repo, path)
        elif ".." not in path:  # the card is often a copy of the README on GitHub
            yield from (partial(github.fetch_file, fetcher, place.at(path)) for place in code_repos(repo, card))
    elif on_hub := _HUB_FILE.match(url):
        yield partial(hub.fetch_file, fetcher, on_hub[1], on_hub[2], unquote(on_hub[3]))
    elif (place := github.parse_github_link(url)) and place.path:
        yield partial(github.fetch_file, fetcher, place)
    elif url.startswith(("http://", "https://")):
        yield partial(fetcher.get, url, max_age=DAY, limit=LARGEST_PAGE)


def _own_file(fetcher: Fetcher, repo: Repo, path: str) -> Fetched:
    if repo.folder:
        return Fetched(repo.file_url(path), read_file(repo.folder / path), {}, now())
    return replace(hub.fetch_file(fetcher, repo.id, repo.revision, path), url=repo.file_url(path))


def _standard_text(fetcher: Fetcher, repo: Repo) -> Holding | None:
    stated = repo.licence or ""
    name = stated.upper() if re.fullmatch(r"cc(?:0|-by(?:-nc|-nd|-sa)*)-\d\.\d", stated) else _STANDARD.get(stated)
    if name:
        with suppress(NotFoundError):
            fetched = github.fetch_file(fetcher.unrestricted, _SPDX.at(f"text/{name}.txt"))
            title = f"The standard text of the {name} licence"
            return hold(fetcher, fetched, "text", "licence", "licence", tier=2, title=title, authors=("SPDX",))
    return None
