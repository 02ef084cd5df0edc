"""Evidence that a technique is not new: the predecessor used it, or everyone does."""

import re
from collections.abc import Iterable
from functools import cached_property

from assay.evidence.dossier import Dossier
from assay.evidence.scores import parse_model, same_model
from assay.release.novelty.configured import configured_terms
from assay.release.novelty.model import Veto
from assay.release.novelty.phrases import CHANGE, DISOWNING, FIRST_PERSON
from assay.release.novelty.prose import Sentence, sentences_about
from assay.release.novelty.terms import SEPARATOR, Term, is_coinage, name_key, term_for

CONTINUING = re.compile(r"\b(?:still|continues? to|retains?|inherits?)\b[^,;]*$|\bthe existing $|沿用", re.IGNORECASE)
# Captures the few words after a phrase that likens this model to another.
LIKENING = re.compile(
    r"\b(?:following|follows|similar(?:ly)? to|same (?:[\w,-]+ ){0,6}as|as (?:used )?(?:in|for|with)|like|identical to"
    r"|(?:consistent|in line|in alignment) with|inherit\w+ from"
    r"|(?:validated|introduced|proposed|used|adopted) (?:in|by))"
    r"\s+(?=((?:[^\s,;]+ ?){1,4}))",
    re.IGNORECASE,
)
EARLIER = re.compile(r"predecessor|(?:previous|prior|earlier|last) (?:version|generation|release)", re.IGNORECASE)
VERSIONED_NAME = re.compile(r"[A-Za-z][A-Za-z-]*[ -]?[A-Z]?\d(?:[\w.-]*\w)?")
SAME_RECIPE = re.compile(r"\bsame\b[^.]*\b(?:pipeline|recipe|procedure)\b", re.IGNORECASE)
PLAIN_SENTENCE = 22  # words


class Vetoes:
    def __init__(self, dossier: Dossier) -> None:
        self.dossier = dossier
        self.predecessor = (dossier.predecessor_id or "").rpartition("/")[2]

    @cached_property
    def ours(self) -> list[Sentence]:
        return sentences_about(self.dossier, self.dossier.model_id)

    @cached_property
    def theirs(self) -> list[Sentence]:
        return [s for s in sentences_about(self.dossier, self.dossier.predecessor_id) if s.zone != "aside"]

    def against(self, name: str, aliases: Iterable[str] = ()) -> Veto | None:
        """Why the technique is not new in this release, if the sources show that."""
        # "Distillation" is a kind that "sparse distillation" belongs to, and no other name for it.
        key = name_key(name)
        others = (a for a in aliases if is_coinage(a) or name_key(a) == key or name_key(a) not in key)
        return self.against_term(term_for(name.strip(), tuple(others)))

    def against_term(self, term: Term) -> Veto | None:
        # That a predecessor too was "pre-trained" is not worth telling; that its config has the same norm is.
        checks = [self.by_config] if term.standard else [self.by_config, self._by_its_sources, self._by_own_account]
        if found := [veto for check in checks if self.predecessor and (veto := check(term))]:
            return max(found, key=lambda veto: veto.firm)
        return Veto(status="standard", reason="It is standard practice.") if term.standard else None

    @cached_property
    def _configured(self) -> list[tuple[Term, list[str]]]:
        return configured_terms(self.dossier, self.dossier.predecessor_id)

    def by_config(self, term: Term) -> Veto | None:
        # By its own names only: a new kind of sparse attention may well list "sparse attention" as an alias.
        names = Term(term.name, term.acronym).keys
        for configured, evidence in self._configured:
            if names & configured.keys:
                return self._inherited(f"{self.predecessor}'s config already has it.", evidence)
        return None

    def _by_its_sources(self, term: Term) -> Veto | None:
        uses = [sentence for sentence in self.theirs if self._is_use(sentence, term)]
        uses.sort(key=lambda sentence: sentence.zone != "headline")
        if uses:
            noun = "paper" if uses[0].holding.role == "paper" else "model card"
            evidence = list(dict.fromkeys(sentence.evidence for sentence in uses))[:2]
            firm = term.area is None or any(sentence.zone == "headline" for sentence in uses)
            return self._inherited(f"{self.predecessor}'s {noun} speaks of using it.", evidence, firm=firm)
        for card in self.dossier.about(self.dossier.predecessor_id, "card"):
            for table in card.document.tables:
                if any(len(row) == 2 and term.pattern.search(row[1]) for row in [*table.header, *table.rows]):
                    return self._inherited(f"{self.predecessor}'s model card lists it.", [f"{card.alias}.{table.id}"])
        return None

    def _is_use(self, sentence: Sentence, term: Term) -> bool:
        match = sentence.find(term)
        if not match or DISOWNING.search(sentence.text[: match.start()]):
            return False
        speaks_of_itself = FIRST_PERSON.search(sentence.text) or self._named.search(sentence.text)
        in_summary = sentence.holding.role != "paper" or sentence.passage.kind == "abstract"
        return bool(speaks_of_itself or in_summary or any(map(term.pattern.search, sentence.headings)))

    def _by_own_account(self, term: Term) -> Veto | None:
        mentions = [(s, match) for s in self.ours if s.zone != "aside" and (match := s.find(term))]
        for sentence, match in mentions:
            before = sentence.text[: match.start()]
            likened = self._likened_to(sentence)
            earlier = likened or (self.predecessor if CONTINUING.search(before) else "")
            if earlier and not CHANGE.search(before):
                reason = f"This release speaks of it as carried over from {earlier}."
                # In a longer sentence the likeness may be in something else.
                firm = len(sentence.text.split()) <= PLAIN_SENTENCE and (bool(likened) or term.area is None)
                found = self._inherited(reason, [sentence.evidence], firm=firm)
                return found if earlier == self.predecessor else found.model_copy(update={"introduced_in": earlier})
        for blanket in self._blankets:
            if mentions and all(_stands_under(sentence, blanket) for sentence, _ in mentions):
                reason = f"It is part of a pipeline that this release keeps from {self.predecessor}."
                return self._inherited(reason, [blanket.evidence])
        return None

    @cached_property
    def _blankets(self) -> list[Sentence]:
        """Sentences that hand a whole section to the predecessor: "we keep the same pipeline as X"."""
        same = (sentence for sentence in self.ours if SAME_RECIPE.search(sentence.text))
        return [s for s in same if self._likened_to(s) and not CHANGE.search(s.text.partition(" same ")[2])]

    @cached_property
    def _named(self) -> re.Pattern[str]:
        words = parse_model(self.predecessor).words or (self.predecessor,)
        return re.compile(rf"{SEPARATOR.join(map(re.escape, words))}(?!\.?\d)", re.IGNORECASE)

    def _likened_to(self, sentence: Sentence) -> str:
        """The earlier model of the family that the sentence says this one follows, if any."""
        own = self.dossier.model_id or ""
        for match in LIKENING.finditer(sentence.text):
            if EARLIER.search(match[1]):
                return self.predecessor
            for name in VERSIONED_NAME.findall(match[1]):
                words = parse_model(name).words
                if same_model(name, self.predecessor) or words == parse_model(self.predecessor).words:
                    # A variant of the same generation, such as its thinking model, is another release.
                    variant = set(parse_model(name).tags) - {"base", "chat", *parse_model(self.predecessor).tags}
                    return str(name) if variant else self.predecessor
                if words[:1] == parse_model(own).words[:1] and _version(name) < _version(own):
                    return str(name)
        return ""

    def _inherited(self, reason: str, evidence: list[str], *, firm: bool = True) -> Veto:
        since = self.dossier.predecessor_id
        return Veto(status="inherited", reason=reason, evidence=evidence, introduced_in=since, firm=firm)


def _version(name: str) -> float:
    return next((float(word) for word in parse_model(name).words if re.fullmatch(r"\d+(?:\.\d+)?", word)), 0.0)


def _stands_under(sentence: Sentence, blanket: Sentence) -> bool:
    inside = sentence.headings[: len(blanket.headings)] == blanket.headings and bool(blanket.headings)
    return inside and sentence.holding is blanket.holding and sentence.passage.order >= blanket.passage.order
