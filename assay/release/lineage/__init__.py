"""Which release came before this one. Code ranks the candidates; the strong model, if there is one, picks."""

from collections.abc import Callable

from assay.context import Context
from assay.documents.model import Document
from assay.errors import FetchError
from assay.release.lineage.choice import explain, model_choice
from assay.release.lineage.kinship import related
from assay.release.lineage.mentions import Mentions
from assay.release.lineage.model import Candidate, Lineage, Milestone
from assay.release.lineage.pool import Pool
from assay.release.lineage.ranking import rank
from assay.release.lineage.timeline import family_timeline
from assay.release.repos import Repo

__all__ = ["Candidate", "Lineage", "Milestone", "trace_lineage"]

MOST_CANDIDATES = 8


def trace_lineage(
    context: Context, release: Repo, named: Repo | None = None, papers: Callable[[], list[Document]] = list
) -> Lineage:
    """`named` is the user's choice. `papers` is waited for only when the makers' own repos offer nothing close."""
    card = release.read_card(context.store)
    mentions, pool = Mentions(card), Pool(context.fetcher, release)
    try:
        pool.add_own(card, mentions)
    except FetchError as error:
        if named is None:
            raise
        pool.notes.append(f"The family's timeline may be incomplete. {error}")
    if named:
        pool.add([named])
    subject, others = pool.members()
    ranked = rank(subject, others, mentions)
    own_line = {o.repo.id for o in others if related(o, subject) and o.name.specialities == subject.name.specialities}
    if named is None and not any(candidate.id in own_line for candidate in ranked):
        mentions = Mentions(card, *papers())
        pool.add_foreign(mentions)
        subject, others = pool.members()
        ranked = rank(subject, others, mentions)

    lineage = Lineage(candidates=ranked[:MOST_CANDIDATES], chosen=ranked[0].id if ranked else None, notes=pool.notes)
    if named:
        lineage.chosen, lineage.decided_by = named.id, "user"
    elif context.gateway and len(ranked) > 1 and (pick := model_choice(context.gateway, release, ranked, mentions)):
        lineage.chosen, lineage.decided_by = pick, "model"
    if not named:
        lineage.relation = next((c.relation for c in ranked if c.id == lineage.chosen), lineage.relation)
    lineage.runner_up = next((candidate.id for candidate in ranked if candidate.id != lineage.chosen), None)
    lineage.reason = explain(release.id, lineage)
    lineage.timeline = family_timeline(subject, others, lineage.chosen)
    return lineage
