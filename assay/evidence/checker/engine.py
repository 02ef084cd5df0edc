"""The Checker: runs every check on a sentence and gives one verdict."""

from collections.abc import Sequence

from assay.evidence.checker.facts import Facts
from assay.evidence.checker.figures import Binding
from assay.evidence.checker.lexicon import Lexicon
from assay.evidence.checker.names import Names
from assay.evidence.checker.reading import Reading, combine
from assay.evidence.dossier import Dossier
from assay.evidence.model import Check, Claim


class Checker:
    def __init__(self, dossier: Dossier) -> None:
        self._lexicon = Lexicon(dossier)
        self._facts = Facts(dossier, self._lexicon)
        self._names = Names(dossier, self._lexicon)

    def check_paragraph(self, claims: Sequence[Claim]) -> list[Check]:
        return [self._check(claim) for claim in claims]

    def check_label(self, text: str) -> Check:
        return self._check(Claim(text=text), is_label=True)

    def _check(self, claim: Claim, is_label: bool = False) -> Check:
        reading = Reading(self._lexicon.read(claim.text), tuple(claim.evidence))
        figures = [
            Binding(f, reading, self._facts, self._lexicon).check() for f in reading.sentence.figures if not f.spelled
        ]
        return combine([*self._names.check(reading, is_label=is_label), *figures])
