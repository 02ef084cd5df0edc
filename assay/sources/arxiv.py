"""arXiv's ids and catalogue. A FetchError here means "could not check", never "no such paper"."""

import re
from collections.abc import Iterable
from datetime import date
from types import SimpleNamespace
from typing import Any, NamedTuple

from pydantic import BaseModel

from assay.errors import FetchError
from assay.sources.addresses import ARXIV_ID
from assay.sources.http import DAY, Fetcher, RefusedError
from assay.sources.source import Source, keep_source
from assay.store.database import Store

BATCH = 50
_VERSIONED = rf"(?P<id>{ARXIV_ID})(?:v(?P<version>[1-9]\d{{0,2}}))?(?!\d)"
_LEAD = (
    r"(?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|src|e-print|format|overview)/|(?:huggingface|hf)\.co/papers/"
    r"|10\.48550/arxiv\.|arxiv\s?[:\s]\s*"
)
_TYPED = re.compile(
    rf"(?:(?:https?://)?(?:[\w-]+\.)*(?:doi\.org/)?(?:{_LEAD}))?{_VERSIONED}(?:\.pdf)?(?:[/?#].*)?", re.I
)
_CITED = re.compile(rf"(?:{_LEAD}|eprint\s*=\s*[{{\"]\s*|\babs/){_VERSIONED}", re.I)
_TOTAL = re.compile(rb"totalResults[^>]*>\s*(\d+)")


class ArxivId(NamedTuple):
    id: str
    version: int | None = None


class Record(BaseModel, frozen=True):
    id: str
    version: int
    title: str
    authors: tuple[str, ...]
    abstract: str
    published: date

    @property
    def url(self) -> str:
        return abstract_url(self.id)


def abstract_url(arxiv_id: str) -> str:
    return f"https://arxiv.org/abs/{arxiv_id}"


def parse_arxiv_id(typed: str) -> ArxivId | None:
    """When the whole text is an id, `arXiv:` and an id, or a link to a paper on arXiv or a site that mirrors it."""
    match = _TYPED.fullmatch(typed.strip())
    if match is None or not _well_formed(_bare(match["id"])):
        return None
    return ArxivId(_bare(match["id"]), int(match["version"]) if match["version"] else None)


def arxiv_ids_in(text: str) -> list[str]:
    """The ids that a text links or cites, in order."""
    return list(filter(_well_formed, dict.fromkeys(_bare(match["id"]) for match in _CITED.finditer(text))))


def month_of(arxiv_id: str) -> date:
    """The middle of the month in which an id was given out."""
    digits = arxiv_id.rpartition("/")[2]
    year = int(digits[:2])
    return date(year + (1900 if year > 90 else 2000), int(digits[2:4]), 15)


def resolve(fetcher: Fetcher, ids: Iterable[str]) -> dict[str, Record]:
    """Records by id, without versions. An id that arXiv does not know is left out."""
    wanted = sorted({parsed.id for parsed in map(parse_arxiv_id, ids) if parsed})  # a malformed one sinks its batch
    found: dict[str, Record] = {}
    for start in range(0, len(wanted), BATCH):
        batch = wanted[start : start + BATCH]
        # The API sporadically sends an empty page, so nothing is believed only when it is said twice.
        records = _query(fetcher, BATCH, id_list=batch) or _query(fetcher, BATCH, id_list=batch)
        found |= {record.id: record for record in records if record.id in batch}
    return found


def search(fetcher: Fetcher, query: str, most: int = 10) -> list[Record]:
    """Best first. `query` is in arXiv's syntax: build it with `phrase` and `all_words`."""
    return _query(fetcher, most, query=query) if query.strip() else []


def phrase(field: str, text: str) -> str:
    """Any text as one quoted phrase in a field: `ti`, `abs`, `au` or `all`."""
    words = re.findall(r"\w+(?:[.-]\w+)*", text)
    return f'{field}:"{" ".join(words)}"' if words else ""


def all_words(field: str, text: str) -> str:
    return " AND ".join(phrase(field, word) for word in re.findall(r"\w+(?:[.-]\w+)*", text))


def keep_record(store: Store, record: Record) -> Source:
    """The title and abstract as a citable source, for a paper that is not read in full."""
    return keep_source(
        store,
        f"{record.title}\n\n{record.abstract}\n".encode(),
        url=record.url,
        form="text",
        title=record.title,
        authors=record.authors,
        published=record.published,
        revision=f"v{record.version}",
        arxiv_id=record.id,
    )


def _bare(arxiv_id: str) -> str:
    return re.sub(r"\.[a-z]{2}/", "/", arxiv_id.lower())  # the subject class is no part of an old id


def _well_formed(arxiv_id: str) -> bool:
    """Numbers have had five digits since 2015, and four before."""
    month, dot, number = arxiv_id.partition(".")
    return not dot or (month >= "0704" and len(number) == (5 if month >= "1501" else 4))


def _is_whole_feed(content: bytes) -> bool:
    total = _TOTAL.search(content)
    return total is not None and content.rstrip().endswith(b"</feed>") and (_has_entries(content) or not int(total[1]))


def _has_entries(content: bytes) -> bool:
    """A paper that is not listed now may be within the hour, so an empty answer is never reused."""
    return b"<entry" in content


def _query(fetcher: Fetcher, most: int, **terms: Any) -> list[Record]:
    import arxiv

    def get(url: str, **_: Any) -> SimpleNamespace:
        accept = {"Accept": "application/atom+xml"}
        page = fetcher.get(url, headers=accept, max_age=DAY, sound=_is_whole_feed, reusable=_has_entries)
        return SimpleNamespace(status_code=200, content=page.content)

    # The package's own session has no timeout, retries a 403, and spaces requests within one client only.
    client: Any = arxiv.Client(page_size=most, delay_seconds=0, num_retries=0)
    client._session = SimpleNamespace(get=get)
    try:
        results = list(client.results(arxiv.Search(max_results=most, **terms)))
    except (RefusedError, FetchError, arxiv.ArxivError) as error:
        raise FetchError(f"Could not check arXiv: {error}") from None
    return [
        Record(
            id=parsed.id,
            version=parsed.version or 1,
            title=" ".join(result.title.split()),
            authors=tuple(author.name for author in result.authors if author.name.strip(": ")),
            abstract=" ".join(result.summary.split()),
            published=result.published.date(),
        )
        for result in results
        if (parsed := parse_arxiv_id(result.entry_id))
    ]
