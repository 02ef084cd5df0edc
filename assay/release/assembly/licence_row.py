"""The first page's row on the licence. Code names a licence only by the Hub's tag; all else is quoted."""

import re

from assay.documents.sentences import split_sentences
from assay.evidence.model import Evidence
from assay.evidence.report import Entry
from assay.release.assembly.material import Material

LONGEST_SENTENCE, LONGEST_PARAGRAPH = 240, 600
_LICENCE = re.compile(r"licen[cs]e|协议|许可", re.I)
_TERMS = re.compile(rf"{_LICENCE.pattern}|copyright", re.I)
_LABEL = re.compile(r"^\W*(model )?licen[cs]e:", re.I)
_WEIGHTS = re.compile(r"weights|models?\b|checkpoints|权重|模型", re.I)
_UNFILLED = "more information needed"  # as the Hub's card template has it
_NO_NAME = ("other", "unknown")


def licence_entry(material: Material) -> Entry:
    tag, said = material.scope.release.licence, _sentences(material)
    if tag and tag not in _NO_NAME:
        # A tag sometimes gives the code's licence, while the card puts the weights under another.
        family = tag.replace("_", "-").partition("-")[0].rstrip("0123456789.").lower()
        others = [(name, text) for name, text in said if _WEIGHTS.search(text) and family not in text.lower()]
        quote = "".join(f". The card adds: “{_in_full(material, *pair)}”" for pair in others[:1])
        return Entry(
            text=tag + quote, evidence=[*material.cited("calc.hub-licence"), *(name for name, _ in others[:1])]
        )
    if shown := said[:1] + [(name, text) for name, text in said[1:] if "code" in text.lower()][:1]:
        quotes = dict.fromkeys(f"“{_in_full(material, *pair)}”" for pair in shown)
        return Entry(text=" ".join(quotes), evidence=[name for name, _ in shown])
    if (text := material.dossier.holding("licence")) and text.document.passages:
        opening = text.document.passages[0]
        words = " ".join(opening.text.split()[:12])
        cut = " […]" * (words != opening.text)
        return Entry(text=f"See its licence text, which begins “{words}{cut}”", evidence=[f"licence.{opening.id}"])
    if tag:
        return Entry(text=f"Tagged “{tag}”; its terms were not identified", evidence=material.cited("calc.hub-licence"))
    return Entry(text="Not identified")


def licence_statement(material: Material) -> str | None:
    """The card's own words, where the Hub's tag names no licence."""
    untagged = material.scope.release.licence in (None, *_NO_NAME)
    return next((text for _, text in _sentences(material) if untagged), None)


def states_terms(item: Evidence) -> bool:
    """Whether a passage stands under a heading on the terms of use. Any sentence of it may be the restriction."""
    return item.source == "card" and bool(_TERMS.search(item.context.rpartition(" > ")[2]))


def _in_full(material: Material, name: str, sentence: str) -> str:
    """The whole paragraph. Of one too long for the first page, the sentence, marked where more follows."""
    paragraph = material.dossier.evidence[name].text
    return paragraph if len(paragraph) <= LONGEST_PARAGRAPH else sentence + " […]" * (not paragraph.endswith(sentence))


def _sentences(material: Material) -> list[tuple[str, str]]:
    """Those on the weights first. Outside a section on the licence, a sentence may be a data set's or a tool's."""
    name = material.name.lower()
    said = [
        (item.id, sentence)
        for item in material.dossier.evidence.values()
        if item.source == "card" and item.kind == "passage"
        for sentence in split_sentences(item.text)
        if _LICENCE.search(sentence)
        and len("licence") < len(sentence) < LONGEST_SENTENCE
        and _UNFILLED not in sentence.lower()
        if _LICENCE.search(item.context) or _LABEL.search(sentence) or name in sentence.lower()
    ]
    return sorted(said, key=lambda pair: not _WEIGHTS.search(pair[1]))
