"""What the analyst is shown before it looks anything up."""

from collections.abc import Sequence

from assay.evidence.dossier import Dossier
from assay.evidence.excerpts import noted
from assay.evidence.lookup import listing, selected, shown
from assay.evidence.model import Evidence
from assay.evidence.prose import BINDING, subject_line
from assay.llm.messages import Message, estimate_tokens, fitting
from assay.llm.prompts import Prompt
from assay.release.measuring import Measures
from assay.release.retrieval.briefs import Brief, Fact
from assay.release.retrieval.clusters import PRIOR_WORK, ids_in
from assay.release.synthesis.techniques import candidate_lines

PROMPT = Prompt("assay.release", "analyse", "binding", "subject", "contents", "candidates", "findings", "evidence")
# Shares of the room. What one leaves unused goes to the sources' own text.
CONTENTS, CANDIDATES, COMPUTED, TABLES, OPENINGS, FINDINGS = 0.06, 0.05, 0.16, 0.3, 0.1, 0.33
OPENING_PASSAGES, TELLING_SCORES = 8, 12
CAPTION_LENGTH = 130


def briefing(dossier: Dossier, measures: Measures, briefs: Sequence[Brief], tokens: int) -> list[Message]:
    room = tokens - PROMPT.tokens - estimate_tokens(BINDING)
    own = [holding.alias for holding in dossier.about(dossier.model_id, "card", "paper", "page")]
    items = [dossier.evidence[name] for alias in own for name in ids_in(dossier, alias)]
    # A card's tables mostly repeat the paper's, whose ablations matter more.
    tables = sorted((item for item in items if item.kind == "table"), key=lambda item: item.source == "card")
    wanted = [
        *selected(dossier, _computed(dossier, measures), int(room * COMPUTED)),
        *selected(dossier, [*measures.main_tables()[:2], *(item.id for item in tables)], int(room * TABLES)),
        *selected(dossier, _openings(items, own), int(room * OPENINGS)),
    ]
    texts = {
        "contents": "\n".join(fitting(_contents(dossier, items, wanted), int(room * CONTENTS))),
        "candidates": "\n".join(fitting(candidate_lines(measures), int(room * CANDIDATES))),
    }
    room -= estimate_tokens(" ".join(texts.values()))
    names = [*(item.id for item in wanted), *ids_in(dossier, "config")]
    everything = selected(dossier, [*names, *(item.id for item in items)], int(room * (1 - FINDINGS / 2)))
    # Sources that are short enough come whole, and then the readers' findings on them would only repeat them.
    given = everything if {*items} <= {*everything} else wanted
    texts["findings"] = _findings(briefs, {item.id for item in given}, room - estimate_tokens(listing(given)))
    rest = [*(item.id for item in given), *names, *(item.id for item in items)]
    evidence = selected(dossier, rest, room - estimate_tokens(texts["findings"]))
    return PROMPT(binding=BINDING, subject=subject_line(dossier), evidence=listing(evidence), **texts)


def _computed(dossier: Dossier, measures: Measures) -> list[str]:
    """What sums up comes before the single scores and config keys, which the tables and the config also give."""
    found = measures.triangulation
    deltas = [*found.deltas, *found.interim_deltas, *(delta for rival in found.rivals for delta in rival.deltas)]
    single = {delta.evidence for delta in deltas}
    details = ("hub-", "prev-hub-", "prev-shape-", "prev-parameters-", "has-", "change-", "quoted-")
    summing = [item.id for item in dossier.computed if item.id not in single and not item.locator.startswith(details)]
    return [*summing, *measures.telling_scores(TELLING_SCORES), *(item.id for item in dossier.computed)]


def _openings(items: list[Evidence], aliases: list[str]) -> list[str]:
    """Where the makers put their headline claims. The sources take turns, so that each is heard."""
    passages = [[item.id for item in items if item.source == alias and item.kind == "passage"] for alias in aliases]
    return [name for rank in range(OPENING_PASSAGES) for names in passages for name in names[rank : rank + 1]]


def _contents(dossier: Dossier, items: list[Evidence], given: list[Evidence]) -> list[str]:
    """What there is to look up: each source's sections, then its figures and the tables that did not fit."""
    lines = [
        f"Sections of {holding.alias}: {'; '.join(section.title for section in holding.document.sections)}"
        for holding in dossier.about(dossier.model_id, "paper")
    ]
    earlier = [f"{h.alias} ({h.role})" for h in dossier.about(dossier.predecessor_id)]
    lines += [f"The predecessor's sources can be searched too: {', '.join(earlier)}"] * bool(earlier)
    exhibits = (item for item in items if item.kind in ("figure", "table") and item not in given)
    return [*lines, *(" ".join(shown(item).split())[:CAPTION_LENGTH] for item in exhibits)]


def _findings(briefs: Sequence[Brief], given: set[str], tokens: int) -> str:
    """The weightiest that fit, in the readers' order. Abstracts of earlier work say least about this release."""
    facts: dict[str, Fact] = {}
    for brief in briefs:
        for fact in (fact for fact in brief.facts if not given.issuperset(fact.claim.evidence)):
            weight = 0 if brief.cluster == PRIOR_WORK else fact.weight
            facts.setdefault(noted(fact.claim), fact.model_copy(update={"weight": weight}))
    kept = set(fitting(sorted(facts, key=lambda line: -facts[line].weight), tokens))
    return "\n".join(line for line in facts if line in kept)
