"""A release's data sheet and scores: from its stored report, or read from its sources without writing one."""

from dataclasses import dataclass, field, replace

from assay.context import Context
from assay.library.catalogue import Listing, metadata_of, stored_release
from assay.library.ledger import printed_with
from assay.library.reported import Reported, reported_in
from assay.release.anatomy import examine
from assay.release.kinds import profile_release
from assay.release.scope import core_dossier, settle_scope
from assay.release.sheet import DataSheet, sheet_of
from assay.release.triangulation import triangulate
from assay.sources.http import Fetcher
from assay.sources.model_ids import parse_model_ref
from assay.store.database import Store


@dataclass(frozen=True)
class Release:
    sheet: DataSheet
    scores: list[Reported]
    """All that its card and papers print, of any model, and what leaderboards give it."""
    report: Listing | None = None
    gaps: list[str] = field(default_factory=list)
    """What could not be fetched."""


def from_report(store: Store, listing: Listing) -> Release:
    return Release(DataSheet.from_metadata(metadata_of(store, listing)), printed_with(store, listing.subject), listing)


def read_release(context: Context, typed: str) -> Release:
    """A local folder or a named revision is always read afresh, and so is a model whose report has no data sheet."""
    listing = None if parse_model_ref(typed).folder else stored_release(context.store, typed)
    if listing and "memory_bytes" in metadata_of(context.store, listing):
        return from_report(context.store, listing)
    return replace(_from_sources(context, listing.subject if listing else typed), report=listing)


def _from_sources(context: Context, typed: str) -> Release:
    # With a fetcher of its own, a private model does not close the other sites to the public ones beside it.
    context = replace(context, fetcher=Fetcher(context.settings, context.store), gateway=None)
    scope = settle_scope(context, typed)
    dossier = core_dossier(context, scope)
    _, anatomy = profile_release(context, scope, dossier, examine(context, scope))
    found = triangulate(dossier)
    metadata = {"model_id": scope.release.id, "predecessor": dossier.predecessor_id, **found.as_metadata()}
    scores = reported_in(metadata, dossier.extended(scores=found.scores))
    failures = [
        f"The search for the {step} of {scope.release.id} failed. {why}" for step, why in scope.failures.items()
    ]
    return Release(sheet_of(scope.release, anatomy.release, anatomy), scores, gaps=[*failures, *anatomy.gaps])
