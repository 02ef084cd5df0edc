"""What was researched lately, and how each release stands against the models that the user runs. No model is used."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from pydantic import BaseModel

from assay.context import Context
from assay.errors import FetchError, NotFoundError, UsageError
from assay.library.catalogue import Filters, Listing, list_reports, metadata_of
from assay.library.compare import Comparison, ScoreRow, compare_releases
from assay.library.releases import Release, from_report, read_release
from assay.release.sheet import DataSheet
from assay.store.tables import now

UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
MOST_REPORTS = 100


class Matchup(BaseModel):
    """A new release against a model that the user runs."""

    yours: DataSheet
    ahead: list[ScoreRow]
    behind: list[ScoreRow]
    """Both by more than noise."""
    close: list[ScoreRow]
    """Level, or within noise."""
    higher: list[ScoreRow]
    lower: list[ScoreRow]
    """Better and worse on benchmarks whose noise is not known."""


class Item(BaseModel):
    report: Listing
    sheet: DataSheet
    cautions: list[str]
    """What its report found not to add up, or to have no evidence."""
    matchups: list[Matchup]


class Digest(BaseModel):
    since: datetime
    until: datetime
    releases: list[Item]
    papers: list[Listing]
    left_out: int
    """Older reports of the period, beyond MOST_REPORTS."""
    running: list[str]
    gaps: list[str]


def start_of(period: str) -> datetime:
    """`36h`, `7d` or `2w` ago, or the start of a local date."""
    period = period.strip().lower()
    with suppress(ValueError, OverflowError):
        if period[-1:] not in UNITS:
            return datetime.fromisoformat(period).astimezone()
        if int(period[:-1]) > 0:
            return now() - int(period[:-1]) * UNITS[period[-1]]
    raise UsageError(f"{period!r} is not a period. Write it like 7d, 36h or 2w, or give a date such as 2026-01-31.")


def build_digest(context: Context, since: datetime, running: Sequence[str] = ()) -> Digest:
    """`running` are the user's models. One that has no report is read from its sources."""
    page = list_reports(context.store, Filters(since=since), limit=MOST_REPORTS)
    newest: dict[tuple[str, str], Listing] = {}
    for listing in page.listings:
        newest.setdefault((listing.kind, listing.subject.lower()), listing)
    yours: dict[str, Release] = {}
    gaps = []
    for typed in running:
        try:
            release = read_release(context, typed)
        except (FetchError, NotFoundError) as error:
            gaps.append(f"{typed} could not be read, so nothing is compared with it. {error}")
        else:
            yours[release.sheet.id] = release
            gaps += release.gaps
    return Digest(
        since=since,
        until=now(),
        releases=[_item(context, one, list(yours.values())) for one in newest.values() if one.kind == "research"],
        papers=[listing for listing in newest.values() if listing.kind != "research"],
        left_out=page.total - len(page.listings),
        running=list(yours),
        gaps=gaps,
    )


def _item(context: Context, listing: Listing, yours: list[Release]) -> Item:
    release = from_report(context.store, listing)
    notes = metadata_of(context.store, listing).get("verification_notes", {})
    compared = [compare_releases([release, other]) for other in yours if other.sheet.id != release.sheet.id]
    # A speech model is not set against a chat model, unless they share a score.
    related = [one for one in compared if one.scores or one.models[0].modality == one.models[1].modality]
    return Item(
        report=listing,
        sheet=release.sheet,
        cautions=notes.get("flagged_unverified", []),
        matchups=[_matchup(comparison) for comparison in related],
    )


def _matchup(comparison: Comparison) -> Matchup:
    matchup = Matchup(yours=comparison.models[1], ahead=[], behind=[], close=[], higher=[], lower=[])
    tallies = {
        ("best", "behind"): matchup.ahead,
        ("behind", "best"): matchup.behind,
        ("best", "untested"): matchup.higher,
        ("untested", "best"): matchup.lower,
    }
    counted = set()
    for row in comparison.scores:
        new, yours = (value.standing for value in row.values)
        if new and yours and row.benchmark not in counted:
            counted.add(row.benchmark)
            tallies.get((new, yours), matchup.close).append(row)
    return matchup
