"""Enters each newly filed report's scores and sources in the tables that look-ups across reports read."""

from sqlalchemy import insert
from sqlmodel import col, delete, select, update

from assay.evidence.scores.benchmarks import name_key
from assay.library.catalogue import Listing, dossier_of, listing_of, metadata_of, stored_release
from assay.library.reported import Reported, reported_in
from assay.store.database import Store
from assay.store.tables import CatalogueRow, HoldingRow, LedgerRow

VERSION = 1
"""Raise it when the keys or the shape of a ledger row change: every report is then entered again."""


def catch_up(store: Store) -> None:
    """Costs one indexed query when there is nothing to do."""
    with store.read() as session:
        waiting = [listing_of(row) for row in session.exec(select(CatalogueRow).where(CatalogueRow.indexed < VERSION))]
    for listing in waiting:
        _enter(store, listing)


def _enter(store: Store, listing: Listing) -> None:
    folder, release_key, dossier = str(listing.folder), listing.subject.lower(), dossier_of(store, listing)
    # A model that was researched into several folders has its scores from the newest.
    has_scores = listing.kind == "research" and stored_release(store, listing.subject) == listing
    scores = reported_in(metadata_of(store, listing), dossier) if has_scores else []
    rows = [_row(release_key, reported) for reported in scores]
    unchanged = (col(CatalogueRow.folder) == folder) & (col(CatalogueRow.written_at) == listing.written_at)
    with store.write() as session:
        if not session.exec(update(CatalogueRow).where(unchanged).values(indexed=VERSION)).rowcount:
            return  # a run has replaced it meanwhile
        session.exec(delete(HoldingRow).where(col(HoldingRow.folder) == folder))
        for holding in dossier.holdings if dossier else []:
            session.add(HoldingRow(folder=folder, alias=holding.alias, sha256=holding.source.sha256))
        if has_scores:
            session.exec(delete(LedgerRow).where(col(LedgerRow.release_key) == release_key))
        if rows:
            session.connection().execute(insert(LedgerRow), rows)


def _row(release_key: str, reported: Reported) -> dict[str, str]:
    return {
        "release_key": release_key,
        "model_key": reported.model_key,
        "benchmark_key": name_key(reported.score.benchmark),
        "value": reported.model_dump_json(exclude_defaults=True),
    }
