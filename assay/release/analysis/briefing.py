"""What the analyst is shown before it looks anything up."""

from collections import defaultdict
from collections.abc import Sequence

from assay.evidence.dossier import Dossier
from assay.evidence.lookup import listing, selected, shown
from assay.evidence.model import Evidence
from assay.evidence.prose import BINDING, subject_line
from assay.llm.messages import Message, estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.release.measuring import Measures
from assay.release.retrieval.briefs import Brief
from assay.release.retrieval.clusters import PRIOR_WORK, ids_in
from assay.release.synthesis.techniques import candidate_lines

PROMPT = Prompt("assay.release", "analyse", "binding", "subject", "contents", "candidates", "findings", "evidence")
# Shares of the room. What one leaves unused goes to the sources' own text.
CONTENTS, CANDIDATES, COMPUTED, TABLES, OPENINGS, FINDINGS = 0.04, 0.03, 0.14, 0.3, 0.08, 0.3
OTHER_FINDINGS = 0.12  # kept for the readers of other sources, when the release's own come whole
LONGEST_KEY = 400  # characters; a config's long lists of module names say little
OPENING_PASSAGES, TELLING_SCORES, MOST_CITED = 8, 12, 4
CAPTION_LENGTH, SHORTEST_OPENING = 130, 60  # characters; what is shorter is a link or a line of contents
WHOLE = "The evidence holds the whole text of its card and of its own papers, as far as they could be read."
IN_PART = "The evidence holds only a part of its card and papers."
REPRINTED = 0.7  # the share of values that two tables have in common


def briefing(
    dossier: Dossier, measures: Measures, briefs: Sequence[Brief], tokens: int
) -> tuple[list[Message], list[Evidence]]:
    """The prompt, and the evidence that it holds."""
    room = tokens - PROMPT.tokens - estimate_tokens(BINDING)
    items = own_evidence(dossier)
    wanted = [
        *selected(dossier, _computed(dossier, measures), int(room * COMPUTED)),
        *selected(dossier, _tables(dossier, measures, items), int(room * TABLES)),
        *selected(dossier, _openings(items), int(room * OPENINGS)),
    ]
    texts = {
        "contents": "\n".join(fitting(_contents(dossier, items, wanted), int(room * CONTENTS))),
        "candidates": "\n".join(fitting(candidate_lines(measures), int(room * CANDIDATES))),
    }
    room -= estimate_tokens(" ".join(texts.values()))
    names = [item.id for item in [*wanted, *items]]
    everything = selected(dossier, names, int(room * (1 - OTHER_FINDINGS)))
    # Sources that are short enough come whole, and then the readers' findings on them would only repeat them.
    is_whole = {*items} <= {*everything}
    given = everything if is_whole else selected(dossier, names, int(room * (1 - FINDINGS)))
    texts["findings"] = _findings(dossier, briefs, {item.id for item in given}, room - estimate_tokens(listing(given)))
    evidence = selected(dossier, [*(item.id for item in given), *names], room - estimate_tokens(texts["findings"]))
    texts["contents"] = "\n".join(fitting(_contents(dossier, items, evidence), estimate_tokens(texts["contents"])))
    subject = f"{subject_line(dossier)} {WHOLE if is_whole else IN_PART}"
    return PROMPT(binding=BINDING, subject=subject, evidence=listing(evidence), **texts), evidence


def own_evidence(dossier: Dossier) -> list[Evidence]:
    """The release's config, card, papers and pages, in that order."""
    keys = (dossier.evidence[name] for name in ids_in(dossier, "config"))
    holdings = (holding for role in ("card", "paper", "page") for holding in dossier.about(dossier.model_id, role))
    texts = (dossier.evidence[name] for holding in holdings for name in ids_in(dossier, holding.alias))
    return [*(key for key in keys if len(key.text) <= LONGEST_KEY), *texts]


def _computed(dossier: Dossier, measures: Measures) -> list[str]:
    """What sums up comes before the single scores and config keys, which the tables and the config also give."""
    found = measures.triangulation
    deltas = [*found.deltas, *found.interim_deltas, *(delta for rival in found.rivals for delta in rival.deltas)]
    single = {delta.evidence for delta in deltas}
    details = ("hub-", "prev-hub-", "prev-shape-", "prev-parameters-", "prev-weights-", "has-", "change-", "quoted-")
    ordered = [*found.evidence, *dossier.computed]
    summing = [item.id for item in ordered if item.id not in single and not item.locator.startswith(details)]
    return [*summing, *measures.telling_scores(TELLING_SCORES), *(item.id for item in dossier.computed)]


def _tables(dossier: Dossier, measures: Measures, items: list[Evidence]) -> list[str]:
    """The main results, then the paper's tables before the card's. One that reprints another is left out."""
    others = sorted((item for item in items if item.kind == "table"), key=lambda item: item.source == "card")
    cells: dict[str, set[str]] = defaultdict(set)
    for cell in (item for item in dossier.evidence.values() if item.kind == "cell"):
        cells[dossier.whole(cell.id)].add(cell.text.rpartition(": ")[2])
    kept: list[str] = []
    for name in [*measures.main_tables()[:2], *(item.id for item in others)]:
        if not any(len(cells[name] & cells[other]) > REPRINTED * len(cells[name] | cells[other]) for other in kept):
            kept.append(name)
    return kept


def _openings(items: list[Evidence]) -> list[str]:
    """Where the makers put their headline claims. The sources take turns, so that each is heard."""
    prose = [item for item in items if item.kind == "passage" and len(item.text) >= SHORTEST_OPENING]
    passages = [[item.id for item in prose if item.source == alias] for alias in dict.fromkeys(i.source for i in prose)]
    return [name for rank in range(OPENING_PASSAGES) for names in passages for name in names[rank : rank + 1]]


def _contents(dossier: Dossier, items: list[Evidence], given: list[Evidence]) -> list[str]:
    """What there is to look up: each source's sections, then its figures and the tables that did not fit."""
    lines = [
        f"Sections of {holding.alias}: {'; '.join(section.title for section in holding.document.sections)}"
        for holding in dossier.about(dossier.model_id, "paper")
    ]
    exhibits = (item for item in items if item.kind == "figure" or (item.kind == "table" and item not in given))
    return [*lines, *(" ".join(shown(item).split())[:CAPTION_LENGTH] for item in exhibits)]


def _findings(dossier: Dossier, briefs: Sequence[Brief], given: set[str], tokens: int) -> str:
    """The weightiest that fit, with the readers taking turns. Abstracts of earlier work say least about a release."""
    ranks: dict[str, tuple[float, int]] = {}
    for brief in briefs:
        facts = [fact for fact in brief.facts if not given.issuperset(map(dossier.whole, fact.claim.evidence))]
        for turn, fact in enumerate(facts):
            line = " ".join([fact.claim.text, *(f"[{name}]" for name in fact.claim.evidence[:MOST_CITED])])
            ranks.setdefault(line, (0 if brief.cluster == PRIOR_WORK else -fact.weight, turn))
    kept = set(fitting(sorted(ranks, key=ranks.__getitem__), tokens))
    return "\n".join(line for line in ranks if line in kept)
