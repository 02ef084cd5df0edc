"""Gives each technique a status by rule. Where the sources leave doubt, the status is `unknown`."""

import re
from typing import get_args

from assay.evidence.dossier import Dossier
from assay.release.novelty.configured import configured_terms, positions_of
from assay.release.novelty.describing import area_of, best_sentences, credits_of, introduction, is_cited
from assay.release.novelty.model import Candidate, Status
from assay.release.novelty.phrases import CHANGE, COINING, DISOWNING, FIRST_PERSON, PROPOSING
from assay.release.novelty.prose import Sentence
from assay.release.novelty.sightings import Sighting, sight, sighting_of
from assay.release.novelty.terms import core_words, is_coinage, name_key
from assay.release.novelty.vetoes import Vetoes

Ruling = tuple[Status, str, list[str]]
# How far before a name a word such as "introduce" may stand and still be about it, in characters.
CHANGE_REACH = 70
LENGTH = r"(?<![\d.])(\d+|one)[ -]?(K|M|million)\b"
CONTEXT = re.compile(
    rf"{LENGTH}(?:[ -]tokens?)?[ -]?(?:context|上下文)|context (?:length|window)\D{{0,15}}?{LENGTH}", re.IGNORECASE
)


def find_techniques(dossier: Dossier) -> list[Candidate]:
    """Every technique that the release's card, papers and config bring up: the new first, the weightiest leading."""
    judge = _Judge(dossier)
    sightings = [s for s in judge.sightings if s.config_evidence or _is_used(s)]
    if dossier.about(dossier.model_id, "config"):
        # A family's paper also describes its other members, such as those with experts.
        sightings = [s for s in sightings if s.config_evidence or not s.term.shows_in_config]
    sightings.sort(key=lambda s: (s.term.standard, -sum(m.zone == "headline" for m in s.mentions), -len(s.mentions)))
    candidates = _without_repeats([*map(judge.candidate, sightings), *judge.longer_context()])
    return sorted(candidates, key=lambda candidate: get_args(Status).index(candidate.status))


class _Judge:
    def __init__(self, dossier: Dossier) -> None:
        self.dossier, self.vetoes = dossier, Vetoes(dossier)
        self.sightings = sight(self.vetoes.ours, dossier.model_id or "")
        for term, evidence in configured_terms(dossier, dossier.model_id):
            sighting = sighting_of(self.sightings, term)
            sighting.config_evidence = evidence
            sighting.mentions = sighting.mentions or [s for s in self.vetoes.ours if s.zone != "aside" and s.find(term)]
        self.read = {holding.role for holding in dossier.about(dossier.predecessor_id)}

    def candidate(self, sighting: Sighting) -> Candidate:
        term, best = sighting.term, best_sentences(sighting)
        best[:0] = [introduction(sentence, self.vetoes.ours) for sentence in best[:1]]
        vetoed = self.vetoes.against_term(term)
        status, reason, shown = (vetoed.status, vetoed.reason, vetoed.evidence) if vetoed else self._rule(sighting)
        introduced_in = self.dossier.model_id if status in ("invented", "adopted") else None
        return Candidate(
            name=term.name,
            acronym=term.acronym,
            aliases=list(term.aliases),
            parts=[part.term.name for part in sighting.parts],
            area=area_of(sighting),
            sentence=best[0].text if best else "",
            evidence=list(dict.fromkeys([*(sentence.evidence for sentence in best), *sighting.config_evidence])),
            credits=credits_of(sighting),
            status=status,
            reason=reason,
            status_evidence=shown,
            introduced_in=vetoed.introduced_in if vetoed else introduced_in,
            featured=not sighting.config_evidence and _has_headline_and_section(sighting),
        )

    def longer_context(self) -> list[Candidate]:
        """A stated context length at least twice what the predecessor's config allows and its sources state."""
        ours, theirs = (positions_of(self.dossier, m) for m in (self.dossier.model_id, self.dossier.predecessor_id))
        if not ours or not theirs:
            return []
        before = max([theirs, *(length for s in self.vetoes.theirs for length, _ in _context_lengths(s))])
        for sentence in self.vetoes.ours:
            for length, printed in _context_lengths(sentence):
                if sentence.zone == "headline" and 1.9 * before <= length <= ours:
                    reason = f"It is at least twice the context of {self.vetoes.predecessor}."
                    found = Candidate(name=f"{printed} context", area="capability", status="adopted", reason=reason)
                    place = {"sentence": sentence.text, "evidence": [sentence.evidence]}
                    return [found.model_copy(update=place | {"introduced_in": self.dossier.model_id})]
        return []

    def _rule(self, sighting: Sighting) -> Ruling:
        claim = self._claim(sighting)
        # A technique in wide use is a release's own only if its authors go so far as to propose it.
        if claim and not is_cited(sighting) and (sighting.term.area is None or PROPOSING.search(claim.text)):
            return "invented", "The release presents it as its own and credits no one for it.", [claim.evidence]
        if not (self.vetoes.predecessor or claim):
            return "unknown", "There is no predecessor to compare with.", []
        if sighting.config_evidence and "config" in self.read:
            return "adopted", f"The config has it, and {self.vetoes.predecessor}'s does not.", sighting.config_evidence
        if told := claim or _announcement(sighting):
            return "adopted", "The release announces it as a change.", [told.evidence]
        if featured := self._featured(sighting):
            reason = f"The release features it, and what was read of {self.vetoes.predecessor} does not."
            return "adopted", reason, [featured.evidence]
        return "unknown", f"The sources do not show whether {self.vetoes.predecessor} used it.", []

    def _claim(self, sighting: Sighting) -> Sentence | None:
        """Where the authors present it as their work, if it also has weight in the text."""
        cues, mentions = sighting.cues, sighting.mentions
        headlined = any(sentence.zone == "headline" for sentence in mentions)
        if coined := cues.get("coined"):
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
        """Silence about a technique counts only in sources of the predecessor's that would have named it."""
        feature = sighting.cues.get("feature")
        if feature and (CHANGE.search(feature.lead_in) or self.read & {"card", "paper"}):
            return feature
        used = [s for s in sighting.mentions if s.zone == "headline" and _is_own_use(s, sighting)]
        has_section = "heading" in sighting.cues
        known = sighting.term.area is not None
        if used and (("paper" in self.read and known) or ("card" in self.read and has_section)):
            return used[0]
        return None


def _announcement(sighting: Sighting) -> Sentence | None:
    """Where a known or defined technique follows closely on a word of change."""
    if sighting.term.area is None and "defined" not in sighting.cues:
        return None
    for sentence in sighting.mentions:
        match = sentence.find(sighting.term)
        before = sentence.text[max(0, match.start() - CHANGE_REACH) : match.start()] if match else ""
        clause = re.split(r"[,;，]| that | which ", before)[-1]
        if CHANGE.search(clause) and not DISOWNING.search(clause) and _is_own_use(sentence, sighting):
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


def _context_lengths(sentence: Sentence) -> list[tuple[int, str]]:
    stated = (
        ((m[1] or m[3]).lower().replace("one", "1"), (m[2] or m[4])[0].upper()) for m in CONTEXT.finditer(sentence.text)
    )
    return [(int(number) * (1000 if unit == "K" else 1_000_000), number + unit) for number, unit in stated]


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
                special.credits = special.credits or (general.credits if special.status == "adopted" else [])
                kept.remove(general)
                break
    return kept
