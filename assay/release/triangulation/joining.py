"""Joins every score in a dossier by model, benchmark and setting."""

from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Score
from assay.evidence.scores import extract_scores, table_of
from assay.release.triangulation.across import unlike_of
from assay.release.triangulation.comparisons import (
    deltas_beside,
    deltas_of,
    dropped_from,
    independent_of,
    printed_by,
    requotes_of,
    unmatched_of,
)
from assay.release.triangulation.conflicts import agreement_of, conflicts_in, overlaps_of
from assay.release.triangulation.interim import interim_scores
from assay.release.triangulation.model import Triangulation
from assay.release.triangulation.prose import misquotes_in, scores_only_in_text
from assay.release.triangulation.quotes import Quotes, find_quotes
from assay.release.triangulation.rivals import at_one_stage, rivals_of
from assay.release.triangulation.statements import Statements
from assay.release.triangulation.tables import in_main_text, sibling_table, unread_cells, unread_tables
from assay.sources.hub import stated_models


def triangulate(dossier: Dossier, quotes: Quotes | None = None) -> Triangulation:
    """Reads the tables of the dossier's cards and papers, and takes leaderboard scores from `dossier.scores`.

    `quotes` are the scores in its sentences. If none are given, rules look for them.
    """
    tabled, quoted = extract_scores(dossier), (quotes or find_quotes(dossier)).found
    own_tables = printed_by(dossier, dossier.model_id, tabled)
    # With more tables at hand a name may prove to be another model's, and the later reading of a cell holds.
    cells = {score.evidence for score in tabled}
    others = [score for score in dossier.scores if score.evidence not in cells and score.read_from != "text"]
    scores = [*tabled, *scores_only_in_text(quoted, own_tables), *others]
    published = printed_by(dossier, dossier.model_id, scores)
    by_predecessor = printed_by(dossier, dossier.predecessor_id, scores)
    overlaps = overlaps_of(published)
    cards = dossier.about(dossier.model_id, "card")
    bases = [base for card in cards for base in stated_models(card.document.front_matter.get("base_model"))]
    interim = interim_scores(dossier, published)
    main, unread = in_main_text(published, dossier), unread_tables(dossier, published)
    passed_over = unread_cells(dossier, published, {*unread, *(table_of(s) for s in main if s.whose == "own")})
    counted = set(map(table_of, main))
    appended = [score for score in published if score.read_from != "text" and table_of(score) not in counted]
    main, appended = at_one_stage(main, dossier.model_id), at_one_stage(appended, dossier.model_id)
    found = Triangulation(
        model=_short(dossier.model_id),
        predecessor=_short(dossier.predecessor_id),
        scores=scores,
        published=published,
        conflicts=conflicts_in(overlaps),
        mismatches=[mismatch for overlap in overlaps.values() for mismatch in overlap.mismatches],
        misquotes=misquotes_in(quoted, own_tables),
        agreement=agreement_of(overlaps, {f"{card.alias}.{t.id}" for card in cards for t in card.document.tables}),
        requotes=requotes_of(dossier, published, scores),
        dropped=dropped_from(dossier, published, by_predecessor),
        deltas=deltas_of(published, by_predecessor),
        rivals=rivals_of(main, passed_over, bases, appended),
        interim=interim[0].model if interim else "",
        interim_deltas=deltas_beside(published, interim),
        sibling_table=sibling_table(published, dossier),
        unread=unread,
        independent=independent_of(published, scores),
        places={
            table: place for holding in dossier.holdings for table, place in _places(dossier, holding, scores).items()
        },
    )
    found.unmatched = unmatched_of(published, found.deltas)
    found.unlike = [] if found.deltas else unlike_of(published, by_predecessor)
    Statements(found).write()
    return found


def _places(dossier: Dossier, holding: Holding, scores: list[Score]) -> dict[str, str]:
    if holding.role not in ("card", "paper"):
        source = holding.source.title or holding.document.title or holding.alias
    else:
        noun = "model card" if holding.role == "card" else "paper"
        ours = holding.subject in (None, dossier.model_id)
        source = f"the {noun}" if ours else f"{_short(holding.subject)}'s {noun}"
    passages = {f"{holding.alias}.{passage.id}" for passage in holding.document.passages}
    places = {score.evidence: f"the text of {source}" for score in scores if score.evidence in passages}
    for table in holding.document.tables:
        place = f"{table.label} of {source}" if table.label else source
        place = f"a picture in {source}" if table.figure else place
        headings = holding.document.trail(table.section)[1:]
        if holding.role == "card" and headings and len(holding.document.tables) > 1:
            place += f" under “{headings[-1].title}”"
        places[f"{holding.alias}.{table.id}"] = place
    return places


def _short(model_id: str | None) -> str:
    return (model_id or "").rpartition("/")[2]
