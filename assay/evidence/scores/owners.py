"""Whose score it is: this model's, its predecessor's, a sibling's or another maker's."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from assay.evidence.dossier import Dossier
from assay.evidence.scores.names import ModelName, abbreviates, parse_model, same_brand, same_size, same_words

Owner = Literal["own", "predecessor", "sibling", "baseline"]

OURS = re.compile(r"\b(?:ours|this (?:model|work))\b", re.IGNORECASE)
THINKING_EDITION = re.compile(r"\w(?<!\bnon)-(?:thinking|reasoning)\b", re.IGNORECASE)
# Parts of a Hub id that tables leave out: a point release, a date, the count of experts.
OPTIONAL_PART = re.compile(r"-(?:v[01]\.\d+|\d{4}|\d+e)(?=-|$)", re.IGNORECASE)
EXACT, SHORTENED, NO_MATCH = 2, 1, 0


class Owners:
    """Tells whose a printed name is. `printed` holds the other names in the same sources: a name without a size
    means this model only if its family is not printed in several sizes."""

    def __init__(self, dossier: Dossier, printed: Iterable[str] = ()) -> None:
        self.dossier = dossier
        self.printed = {parse_model(name) for name in printed}

    def whose(self, printed: str) -> Owner:
        own = self.fit(printed, self.dossier.model_id)
        previous = self.fit(printed, self.dossier.predecessor_id)
        if own or previous:
            if own != previous:
                return "own" if own > previous else "predecessor"
            # The two differ only in stage or mode, as a base model and its tuned successor do.
            tags = set(parse_model(printed).tags)
            ours, theirs = (tags ^ set(parse_model(name or "").tags) for name in self._line())
            return "own" if len(ours) <= len(theirs) else "predecessor"
        return "sibling" if self.is_family(printed) else "baseline"

    def is_family(self, printed: str) -> bool:
        name, own = parse_model(printed), parse_model(self.dossier.model_id or "")
        if not name.words:
            return bool(name.sizes and own.sizes) or bool(OURS.search(printed))
        return same_brand(name, own) or any(self.fit(printed, model) for model in self._line())

    def fit(self, printed: str, model_id: str | None) -> int:
        """How well a printed name fits a Hub id: EXACT, SHORTENED or NO_MATCH."""
        if model_id is None:
            return NO_MATCH
        name, model = parse_model(printed), parse_model(model_id)
        if _other_edition(printed, model_id):
            return NO_MATCH
        if not name.words:
            bare = same_size(name, model) if name.sizes else bool(OURS.search(printed))
            return SHORTENED if bare and model_id == self.dossier.model_id else NO_MATCH
        name = self._without_trimmings(name, model, model_id)
        if same_words(name.words, model.words) and same_size(name, model):
            return EXACT
        if same_words(name.words, model.words) and not (name.sizes and model.sizes):
            sizes = {other.sizes[0] for other in self.printed if other.sizes and same_words(other.words, model.words)}
            return SHORTENED if len(sizes | set(model.sizes[:1])) <= 1 else NO_MATCH
        shorter = OPTIONAL_PART.sub("", model_id)
        spelled_out = any(same_words(other.words, model.words) for other in self.printed)
        if spelled_out:
            return NO_MATCH
        # A repackaged model's id often lacks the first maker's name, which its tables keep.
        prefixed = name.words[1:] == model.words and name.sizes and same_size(name, model)
        unbranded = name.words == model.words[1:] and len(name.words) > 1 and same_size(name, model)
        return SHORTENED if prefixed or unbranded or (shorter != model_id and self.fit(printed, shorter)) else NO_MATCH

    def may_mean(self, printed: str, model_id: str | None) -> bool:
        """Whether a name could be short for a Hub id: it adds no word to it, and has its version and no other size."""
        name, model = parse_model(printed), parse_model(model_id or "")
        if model_id is None or _other_edition(printed, model_id) or (name.sizes and not same_size(name, model)):
            return False
        versions = [[word for word in side.words if word[0].isdigit() and word != side.stamp] for side in (name, model)]
        spelled = all(any(word == full or abbreviates(word, full) for full in model.words) for word in name.words)
        return spelled and versions[0] == versions[1]

    def _without_trimmings(self, name: ModelName, model: ModelName, model_id: str) -> ModelName:
        """Drops the maker's name from the front, and from the end the date on which the model came out."""
        words, makers = name.words, re.findall(r"[a-z]+", model_id.lower().rpartition("/")[0])
        if words[1:] == model.words and words[0] in makers:
            words = words[1:]
        if name.stamp and not model.stamp and self._came_out(model_id, name.stamp):
            words = words[:-1]
        if model.words[1:] == words and model.words[0] in makers:
            words = model.words
        return replace(name, words=words)

    def _came_out(self, model_id: str, stamp: str) -> bool:
        """Whether a four-digit stamp, as month and day or as year and month, is the month of the model's paper."""
        months = set()
        for paper in self.dossier.about(model_id, "paper"):
            if paper.source.published:
                months.add(f"{paper.source.published:%y%m}")
            elif paper.source.arxiv_id:
                months.add(paper.source.arxiv_id[:4])
        return any(stamp == month or stamp[:2] == month[2:] for month in months)

    def _line(self) -> tuple[str | None, str | None]:
        return self.dossier.model_id, self.dossier.predecessor_id


def _other_edition(printed: str, model_id: str) -> bool:
    """Whether the name is of separately released weights: the tuned form of a base model, or the thinking edition
    of an instruct one and the reverse. A tuned model's own base form is not."""
    name, model = parse_model(printed).tags, parse_model(model_id).tags
    if "base" in model:
        return "chat" in name
    if "thinking" in model:
        return "thinking" not in name and ("chat" in name or "non-thinking" in name)
    return "chat" in model and bool(THINKING_EDITION.search(printed))
