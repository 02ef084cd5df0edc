"""The look-ups that a model can make across the whole store."""

from functools import partial

from pydantic import ValidationError

from assay.errors import NotFoundError, UsageError
from assay.evidence.checker.scores import described
from assay.library.catalogue import Filters, Listing, find_report, list_reports, stored_release
from assay.library.ledger import Account, read_ledger
from assay.library.shelf import Shelf
from assay.reports.investigation import Found, Tool
from assay.reports.look_ups import calculator
from assay.store.search import MOST_TERMS

HITS, MOST_LISTED, MOST_SCORES = 8, 30, 150
FILTERS = "text, organisation, task, licence, min_billions, max_billions, gpu_gb"


def library_tools(shelf: Shelf) -> list[Tool]:
    helps = {
        "list": (_list, f"the reports that pass filters such as `task=text-generation; gpu_gb=24`. Filters: {FILTERS}"),
        "search": (_search, "the passages and tables that best match some words, in the sources of all reports"),
        "search_in": (_search_in, "the same within one report's sources. Write `model id; words`"),
        "scores": (_scores, "who printed which score, and in which cell. Write `model; benchmark`, or leave one empty"),
        "facts": (_facts, "all that code worked out about one model, by its id: sizes, config changes, score gains"),
        "config": (_config, "the keys and values of one model's config, by the model's id"),
        "read": (_read, "evidence by its ids. A cell comes as its whole table"),
    }
    return [*(Tool(name, text, partial(run, shelf)) for name, (run, text) in helps.items()), calculator()]


def _list(shelf: Shelf, argument: str) -> Found:
    pairs = (part.partition("=") for part in argument.split(";") if part.strip())
    given = {name.strip(): value.strip() for name, _, value in pairs}
    try:
        page = list_reports(shelf.store, Filters.model_validate(given, extra="forbid"), limit=MOST_LISTED)
    except ValidationError:
        raise UsageError(f"Write filters as `name=value; name=value`, from: {FILTERS}.") from None
    listings = [listing for listing in page.listings if shelf.holds(listing)]
    more = f"Only the newest {MOST_LISTED} of {page.total} are shown." if page.total > MOST_LISTED else ""
    return Found(more, [shelf.sheet(listing) for listing in listings])


def _search(shelf: Shelf, words: str) -> Found:
    return Found(evidence=shelf.search(" ".join(words.split()[:MOST_TERMS]), HITS))


def _search_in(shelf: Shelf, argument: str) -> Found:
    model, _, words = argument.partition(";")
    return Found(evidence=shelf.search_in(_report(shelf, model), words, HITS))


def _scores(shelf: Shelf, argument: str) -> Found:
    model, _, benchmark = (part.strip() for part in argument.partition(";"))
    if not (model or benchmark):
        raise UsageError("Name a model or a benchmark.")
    lines = score_lines(shelf, read_ledger(shelf.store, model, benchmark), MOST_SCORES)
    return Found("\n".join(lines) or "No such score was read. A table may still have it: search.")


def score_lines(shelf: Shelf, accounts: list[Account], most: int) -> list[str]:
    """The stored releases' own scores first."""
    entries = [entry for account in accounts for entry in account.entries]
    reports = {release: stored_release(shelf.store, release) for release in {entry.release for entry in entries}}
    lines = [
        f"[{shelf.renamed(report, entry.score.evidence)}] {described(entry.score)}: {entry.score.printed_value}, "
        f"printed by {entry.reported_by} ({entry.reporter})"
        for entry in sorted(entries, key=lambda entry: not entry.is_own)
        if (report := reports[entry.release]) and shelf.holds(report)
    ]
    more = [f"{len(lines) - most} more are not shown: ask `scores` for one model and benchmark."] * (len(lines) > most)
    return [*more, *lines[:most]]


def _facts(shelf: Shelf, model: str) -> Found:
    listing = _report(shelf, model)
    return Found(evidence=[shelf.sheet(listing), *shelf.dossier(listing).computed])


def _config(shelf: Shelf, model: str) -> Found:
    listing = _report(shelf, model)
    configs = shelf.dossier(listing).about(listing.subject, "config")
    return Found(evidence=[item for holding in configs for item in holding.evidence()])


def _read(shelf: Shelf, names: str) -> Found:
    found = (shelf.read(name.strip("[]")) for name in names.replace(",", " ").split())
    return Found(evidence=list(dict.fromkeys(filter(None, found))))


def _report(shelf: Shelf, typed: str) -> Listing:
    if not shelf.holds(listing := find_report(shelf.store, typed.strip())):
        raise NotFoundError(f"The question is limited to other reports than that on {listing.subject}.")
    return listing
