"""The words of a claim that only a source could have told its writer: names, and the release's own technical terms."""

import re
from itertools import pairwise

from assay.evidence.dossier import Dossier
from assay.evidence.parser.facts import with_lead_ins
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.models import OWN
from assay.evidence.parser.names import ANALOGY, COMMON_NAMES, TECHNIQUE_HEADS
from assay.evidence.parser.sentence import Sentence
from assay.evidence.parser.words import COUNTED, PLAIN, SYNONYMS, VOCABULARY, is_english, term_set

JUDGMENT = re.compile(rf"\?|\b(?:{'|'.join(VOCABULARY['judgments'].split())})\b", re.IGNORECASE)
THE_RELEASE = re.compile(
    r"\bthe (?:model['’]s|(?:\w+ )?(?:authors|team|paper|report|card|config|ablations?|experiments?)\b(?! is ))",
    re.IGNORECASE,
)
REASONING = re.compile(
    r"\b(?:because|therefore|thus|hence|if|unless|means|(?:al)?though)\b|, (?:so|which|where|in which)\b", re.IGNORECASE
)
SILENCE = re.compile(
    r"(?:\bnot|n['’]t|\bnever) (?:say|state|name|specify|give|list|report|disclose|mention|describe|explain|publish)"
    r"|\b(?:gives?|lists?|reports?|names?|offers?|provides?) no\b"
)
NUMBER_FORMAT = re.compile(r"\b(?:FP|BF|INT)\d+\b")
LEANS_BACK = re.compile(r"^(?:They|Their|Th(?:at|is|ese|ose)(?! model| release)|Both|One|Next)\b")
GENERAL = re.compile(r"An? |(?:\S+ ){1,4}(?:is|are) an? ")
PARTICULAR = re.compile(r"(?:(?:In|During|For|At) [^,]{3,50}, )?(?:[Tt]he |[Ii]ts |\w+[A-Z\d]\w*\b)")
OF_THE_FIELD = (frozenset(SYNONYMS.values()) | COUNTED | TECHNIQUE_HEADS) - PLAIN
FEWEST_SPECIFICS, KNOWN_SHARE = 2, 0.6


class Specifics:
    def __init__(self, dossier: Dossier, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        items = dossier.evidence.values()
        keys = " ".join(item.locator for item in items if item.kind == "config")
        headings = " , ".join(sorted({item.context for item in items if item.kind == "passage"}))
        headings += " , ".join(sorted({lead_in for _, lead_in in with_lead_ins(dossier)}))
        self._makers = term_set(re.sub(r"(?<=[a-z])(?=[A-Z\d]|ai/)", " ", dossier.model_id or "")) | term_set(
            dossier.model_id or ""
        )
        self.settings = term_set(keys) - PLAIN
        """The terms of the configs' keys."""
        self._technical = (self.settings | term_set(headings) | OF_THE_FIELD) - PLAIN - self._makers

    def names(self, sentence: Sentence) -> frozenset[str]:
        """The terms of its datasets, benchmarks and techniques. Models are not among them."""
        written = ((term.text, sentence.text[term.start : term.end]) for term in sentence.terms)
        return frozenset(
            term
            for term, word in written
            if word.isalnum() and word.isascii() and not word.islower() and len(word) > 2
            if word.lower().removesuffix("s") not in COMMON_NAMES and term not in self._makers
            if self._lexicon.count(term) and not (word[1:].islower() and is_english(word))
        )

    def technical(self, sentence: Sentence) -> frozenset[str]:
        return sentence.words & term_set(sentence.text) & self._technical

    def is_asserted(self, sentence: Sentence) -> bool:
        """Whether it reports particulars in the sources' words, and is no analogy, opinion, argument or sequel."""
        terms = sentence.words & term_set(sentence.text) - PLAIN
        known = sum(self._lexicon.count(term) > 0 for term in terms)
        others = [mention for mention in sentence.releases if OWN not in mention.models]
        weight = len(terms & self._technical) + FEWEST_SPECIFICS * (len(self.names(sentence)) + len(others))
        weight += sum(
            b.start == a.end + 1 and {a.text, b.text} <= terms and self._lexicon.has(sentence.text[a.start : b.end])
            for a, b in pairwise(sentence.terms)
        )
        weight += bool(sentence.releases) and known == len(terms) > 1
        weight += FEWEST_SPECIFICS * len(NUMBER_FORMAT.findall(sentence.text))
        is_plain = not (
            any(pattern.search(sentence.text) for pattern in (ANALOGY, JUDGMENT, REASONING, SILENCE, LEANS_BACK))
        )
        return is_plain and weight >= FEWEST_SPECIFICS and known >= KNOWN_SHARE * len(terms)


def is_general(sentence: Sentence) -> bool:
    """`A cache stores keys`, `TIDE is an optimiser`."""
    return bool(GENERAL.match(sentence.text)) and not is_about_a_release(sentence)


def is_particular(sentence: Sentence) -> bool:
    """Its subject is one definite thing, which may be a part of the release: `The router`, `TIDE`."""
    return bool(PARTICULAR.match(sentence.text)) and not is_general(sentence)


def is_about_a_release(sentence: Sentence) -> bool:
    return bool(sentence.releases or THE_RELEASE.search(sentence.text))
