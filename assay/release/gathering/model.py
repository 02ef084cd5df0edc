"""What a cluster gathered, and the rule that tells absence from failure."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel

from assay.documents.reader import read_document
from assay.errors import FetchError, NotFoundError, TransientError, UnreadableError
from assay.evidence.dossier import Holding, Role
from assay.evidence.model import Score
from assay.sources.http import Fetched, Fetcher
from assay.sources.privacy import WithheldError
from assay.sources.source import Form
from assay.threads import in_parallel

LARGEST_PAGE = 10 * 2**20


class Gathered(BaseModel):
    holdings: list[Holding] = []
    notes: list[str] = []
    """What was looked for and is absent."""
    failures: list[str] = []
    """The sources that could not be checked, though others could. A retry might mend them."""
    scores: list[Score] = []
    origins: dict[str, str] = {}
    """Names of earlier work, each with the alias of its paper's record."""


def absent(note: str) -> Gathered:
    return Gathered(notes=[note])


def gather(finders: Mapping[str, Callable[[], Gathered]]) -> Gathered:
    """Runs the finders, which are keyed by what they look for. Raises if one failed and none found anything."""

    def attempt(what: str) -> Gathered:
        try:
            return finders[what]()
        except WithheldError as error:
            return absent(f"{what} was not looked up: {error}")
        except (NotFoundError, UnreadableError) as error:
            return absent(f"{what} could not be had: {error}")
        except TransientError as error:
            return Gathered(failures=[f"{what} could not be checked: {error}"])

    parts = in_parallel(attempt, finders)
    whole = Gathered(
        holdings=list({holding.alias: holding for part in parts for holding in part.holdings}.values()),
        notes=[note for part in parts for note in part.notes],
        failures=[failure for part in parts for failure in part.failures],
        scores=[score for part in parts for score in part.scores],
    )
    if whole.failures and not whole.holdings:
        raise FetchError(" ".join(whole.failures))
    return whole


def hold(
    fetcher: Fetcher, fetched: Fetched, form: Form, alias: str, role: Role, subject: str | None = None, **fields: Any
) -> Holding:
    """Keeps and reads an answer. `fields` are the Source's; its title is the document's unless one is given."""
    source = fetcher.keep(fetched, form, **fields)
    document = read_document(fetcher.store, source)
    source = source.model_copy(update={"title": source.title or document.title or source.url})
    return Holding(alias=alias, role=role, subject=subject, source=source, document=document)
