"""Gives each technique a status by rule. Where the sources leave doubt, the status is `unknown`.

Rules cannot tell what is new. They tell what the makers present as new, and keep the sentence in which they do.
"""

import re
from typing import NamedTuple, get_args

from assay.evidence.dossier import Dossier
from assay.release.novelty.configured import configured_terms
from assay.release.novelty.describing import best_sentences, introduction, is_cited
from assay.release.novelty.model import Basis, Candidate, Status, Veto
from assay.release.novelty.phrases import ANNOUNCING, COINING, DISOWNING, FIRST_PERSON, PROPOSING, is_technique
from assay.release.novelty.prose import Sentence
from assay.release.novelty.sightings import Sighting, sight, sighting_of
from assay.release.novelty.terms import core_words, is_coinage, name_key
from assay.release.novelty.vetoes import Vetoes

# How far before a name a word such as "introduce" may stand and still be about it, in characters.
CHANGE_REACH = 70


class Ruling(NamedTuple):
    status: Status
    reason: str
    basis: Basis | None = None
    sentence: Sentence | None = None
    """The makers' words that it rests on."""


def find_techniques(dossier: Dossier) -> list[Candidate]:
    """Every technique that the release's card, papers and config bring up: the new first, the weightiest leading."""
    judge = _Judge(dossier)
    sightings = [s for s in judge.sightings if s.config_evidence or _is_used(s)]
    if dossier.about(dossier.model_id, "config"):
        # A family's paper also describes its other members, such as those with experts.
        sightings = [s for s in sightings if s.config_evidence or not s.term.shows_in_config]
    sightings.sort(key=lambda s: (s.term.standard, -sum(m.zone == "headline" for m in s.mentions), -len(s.mentions)))
    candidates = _without_rewordings(_without_repeats([judge.candidate(sighting) for sighting in sightings]))
    return sorted(candidates, key=lambda candidate: get_args(Status).index(candidate.status))


class _Judge:
    def __init__(self, dossier: Dossier) -> None:
        self.dossier, self.vetoes = dossier, Vetoes(dossier)
        self.sightings = sight(self.vetoes.ours, dossier.model_id or "")
        for term, evidence in configured_terms(dossier, dossier.model_id):
            sighting = sighting_of(self.sightings, term)
            sighting.config_evidence = evidence
            sighting.mentions = sighting.mentions or [s for s in self.vetoes.ours if s.zone != "aside" and s.find(term)]
        theirs = dossier.about(dossier.predecessor_id)
        self.read = {holding.role for holding in theirs}
        self.predecessors_text = "\n".join(item.text for holding in theirs for item in holding.evidence())

    def candidate(self, sighting: Sighting) -> Candidate:
        term, veto = sighting.term, self.vetoes.against_term(sighting.term)
        ruling = self._vetoed(sighting, veto) if veto else self._rule(sighting)
        best = [*filter(None, [ruling.sentence]), *best_sentences(sighting)]
        if best and best[0] is sighting.cues.get("heading"):
            best.insert(0, introduction(best[0], self.vetoes.ours))
        shown = sighting.config_evidence if ruling.basis == "configured" else [s.evidence for s in best[:1]]
        return Candidate(
            name=term.name,
            acronym=term.acronym,
            aliases=list(term.aliases),
            parts=[part.term.name for part in sighting.parts],
            area=term.area or ("architecture" if sighting.config_evidence else None),
            sentence=best[0].text if best else "",
            evidence=list(dict.fromkeys([*(sentence.evidence for sentence in best), *sighting.config_evidence])),
            status=ruling.status,
            basis=ruling.basis,
            reason=ruling.reason,
            status_evidence=veto.evidence if veto else shown,
            introduced_in=veto.introduced_in if veto else self.dossier.model_id if ruling.basis else None,
            featured=not sighting.config_evidence and _has_headline_and_section(sighting),
        )

    def _vetoed(self, sighting: Sighting, veto: Veto) -> Ruling:
        """To be inherited, a technique must plainly be in both releases."""
        if veto.status == "standard":
            return Ruling("standard", veto.reason)
        # What the predecessor's config shows, this one's would show too.
        dropped = self.vetoes.by_config(sighting.term) and self.dossier.about(self.dossier.model_id, "config")
        said_here = any(sentence.evidence in veto.evidence for sentence in sighting.mentions)
        if veto.firm and (sighting.config_evidence or (not dropped and (said_here or _headline_use(sighting)))):
            return Ruling("inherited", veto.reason)
        return Ruling("unknown", f"{veto.reason} Code cannot tell whether both releases use it.")

    def _rule(self, sighting: Sighting) -> Ruling:
        claim, predecessor = self._claim(sighting), self.vetoes.predecessor
        # A technique in wide use is a release's own only if its authors go so far as to propose it.
        if claim and not is_cited(sighting) and (sighting.term.area is None or PROPOSING.search(claim.text)):
            return Ruling("invented", "The release presents it as its own.", "proposed", claim)
        if not (predecessor or claim):
            return Ruling("unknown", "There is no predecessor to compare with.")
        if told := claim or _announcement(sighting):
            return Ruling("adopted", "The release announces it as a change.", "announced", told)
        if sighting.config_evidence and "config" in self.read:
            reason = f"The config shows it, and {predecessor}'s does not."
            # Configs leave defaults out, and an earlier generation may have had it: the makers must point to it too.
            used = _headline_use(sighting)
            return Ruling("adopted", reason, "configured", used) if used else Ruling("unknown", reason)
        if featured := self._featured(sighting):
            reason = f"The release features it, and what was read of {predecessor} does not."
            return Ruling("adopted", reason, "featured", featured)
        return Ruling("unknown", f"The sources do not show whether {predecessor} used it.")

    def _claim(self, sighting: Sighting) -> Sentence | None:
        """Where the authors present it as their work, if it also has weight in the text."""
        cues, mentions = sighting.cues, sighting.mentions
        headlined = any(sentence.zone == "headline" for sentence in mentions)
        if (coined := cues.get("coined")) and (headlined or is_technique(sighting.term.name)):
            named = bool(sighting.term.acronym) or is_coinage(core_words(sighting.term.name)[0])
            recurs = len({s.evidence for s in mentions}) > 1 or len(mentions) > 2
            specific = len(core_words(sighting.term.name)) > 2 and "paper" in self.read
            return coined if headlined or recurs or specific or (named and len(mentions) > 1) else None
        if (heading := cues.get("heading")) and sighting.term.area is None and _opens_own_work(heading, sighting):
            return heading
        if (defined := cues.get("defined")) and defined.zone == "headline":
            brand = name_key(core_words((self.dossier.model_id or "?").rpartition("/")[2])[0])
            told = _announcement(sighting) or any(
                sighting.term.pattern.search(s.headings[-1]) for s in mentions if s.headings
            )
            if (COINING.search(defined.text) and defined.lead_in) or (told and brand in name_key(sighting.term.name)):
                return defined
        return None

    def _featured(self, sighting: Sighting) -> Sentence | None:
        """Silence about a common technique counts only in sources of the predecessor's that would have named it."""
        used, common = _headline_use(sighting), sighting.term.area is not None
        if not used or sighting.term.pattern.search(self.predecessors_text):
            return None
        if self.read & {"card", "paper"} and sighting.cues.keys() & {"feature", "heading"}:
            return used
        if common:  # said once, it may be a word in passing
            return used if "paper" in self.read and (used.lead_in or _headline_passages(sighting) > 1) else None
        return (
            used if "defined" in sighting.cues and len(sighting.term.acronym) > 2 and not is_cited(sighting) else None
        )


def _headline_passages(sighting: Sighting) -> int:
    return len({sentence.evidence for sentence in sighting.mentions if sentence.zone == "headline"})


def _headline_use(sighting: Sighting) -> Sentence | None:
    """Where the makers say, in their summary of the release and not in a line of specifications, that it has it."""
    told = (s for s in sighting.mentions if s.text.endswith((".", "。")) or s is sighting.cues.get("feature"))
    return next((s for s in told if s.zone == "headline" and _is_own_use(s, sighting)), None)


def _announcement(sighting: Sighting) -> Sentence | None:
    """Where a technique is listed among what is new, or a known or defined one follows closely on such a word."""
    if (feature := sighting.cues.get("feature")) and ANNOUNCING.search(feature.lead_in):
        return feature
    if sighting.term.area is None and "defined" not in sighting.cues:
        return None
    for sentence in sighting.mentions:
        # In the body of a paper, to "introduce" a common technique is often only to use it.
        if sighting.term.area and sentence.zone != "headline" and not sighting.config_evidence:
            continue
        match = sentence.find(sighting.term)
        if not match or (sighting.term.area is None and match[0].islower()):  # its words, but not its name
            continue
        before = sentence.text[max(0, match.start() - CHANGE_REACH) : match.start()]
        clause = re.split(r"[,;，]| that | which ", before)[-1]
        if ANNOUNCING.search(clause) and not DISOWNING.search(clause) and _is_own_use(sentence, sighting):
            return sentence
    return None


def _opens_own_work(heading: Sentence, sighting: Sighting) -> bool:
    """Whether the paragraph under a heading that names a particular technique says "we developed" or the like."""
    paragraph = heading.passage.text
    return len(core_words(sighting.term.name)) > 3 and bool(COINING.search(paragraph)) and not heading.passage.cites


def _has_headline_and_section(sighting: Sighting) -> bool:
    headings = (heading for sentence in sighting.mentions for heading in sentence.headings)
    return any(s.zone == "headline" for s in sighting.mentions) and any(map(sighting.term.pattern.search, headings))


def _is_used(sighting: Sighting) -> bool:
    """A term of the lexicon that is only mentioned in passing is no technique of this release."""
    return any(sighting.cues or _is_own_use(sentence, sighting) for sentence in sighting.mentions)


def _is_own_use(sentence: Sentence, sighting: Sighting) -> bool:
    match = sentence.find(sighting.term)
    summary = sentence.holding.role != "paper" or sentence.passage.kind == "abstract" or sentence.lead_in
    ours = summary or FIRST_PERSON.search(sentence.text)
    return bool(match and ours and not DISOWNING.search(sentence.text[: match.start()]))


def _without_rewordings(candidates: list[Candidate]) -> list[Candidate]:
    """Two descriptions that end in one noun are often one thing told twice, so the weightier stands for both."""
    kept, nouns = [], set()
    for candidate in candidates:
        noun = core_words(candidate.name)[-1]
        described = candidate.status == "invented" and not candidate.acronym and noun.islower()
        if not (described and noun in nouns):
            kept.append(candidate)
        nouns |= {noun} if described else set()
    return kept


def _without_repeats(candidates: list[Candidate]) -> list[Candidate]:
    """A general name gives way to a new technique whose name holds it, as "sparse attention" does."""
    kept = list(candidates)
    for general in candidates:
        keys = [key for name in (general.name, *general.aliases) if (key := name_key(name))]
        for special in kept:
            holds = any(key in name_key(special.name) for key in keys if len(key) > 5)
            # Weights stored in a precision are no second technique beside training in it.
            holds = holds or general.name == f"{special.name.split()[0]} Weights"
            if (
                special is not general
                and special.is_new
                and holds
                and general.status in ("adopted", "unknown", "invented")
            ):
                if general.status == "invented" and special.status != "invented":
                    continue
                special.evidence = list(dict.fromkeys([*special.evidence, *general.evidence]))
                kept.remove(general)
                break
    return kept
