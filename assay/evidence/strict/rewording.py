"""Whether an edit left a published sentence's facts alone, so that its verdict still stands."""

from assay.evidence.checker.models import OWN
from assay.evidence.checker.works import ARXIV_ID, AUTHORS
from assay.evidence.quantities import Quantity
from assay.evidence.strict.wording import CONTRASTS, DIRECTIONS, NEGATION, SCORING, TELLING, Wording

FREE_WORDS = 3
SIGNS = {"higher": "+", "better": "+", "lower": "-", "worse": "-", "level": "=", "top": "++"}


def is_a_rewording(new: Wording, old: Wording) -> bool:
    """The same figures for the same things, with the same models, benchmarks, credits and telling words."""
    added = [word for word in new.words if word.term not in old.terms and word.term not in DIRECTIONS]
    return (
        _has_the_figures(new, old)
        and _has_the_models(new, old)
        and _essentials(new) == _essentials(old)
        and not any(word.is_name or word.term in TELLING or word.term[0].isdigit() for word in added)
        and len({word.term for word in added} - SCORING) <= max(FREE_WORDS, len(new.terms) // 2)
    )


def _has_the_figures(new: Wording, old: Wording) -> bool:
    pairs = [(figure, next((each for each in old.figures if figure.restates(each)), None)) for figure in new.figures]
    if len(new.figures) != len(old.figures) or not all(
        new.counted(f) in {"", *old.terms, *SCORING} for f in new.figures
    ):
        return False
    if all(map(Quantity.restates, new.figures, old.figures)) and _landmarks(new, old) == _landmarks(old, new):
        return True
    return len(old.models) < 2 and all(
        before and _keeps_its_words(new, figure, old, before) for figure, before in pairs
    )


def _keeps_its_words(new: Wording, figure: Quantity, old: Wording, before: Quantity) -> bool:
    """The words that now stand by the figure fit it better than they fit the old sentence's other figures."""
    now = new.nearness(figure)
    fits = {each: sum(now.get(term, 0) * share for term, share in old.nearness(each).items()) for each in old.figures}
    return all(fit < fits[before] for each, fit in fits.items() if not figure.restates(each))


def _landmarks(wording: Wording, other: Wording) -> list[str]:
    """In order, the terms that both have. With one figure, their order cannot move it to another thing."""
    shared = [word.term for word in wording.words if word.term in other.terms - SCORING]
    return list(dict.fromkeys(shared)) if len(wording.figures) > 1 else []


def _has_the_models(new: Wording, old: Wording) -> bool:
    """In the same order. A report is about the release, which may be named first or go without saying."""
    ours, theirs = (list(dict.fromkeys(models for models, _ in each.models)) for each in (new, old))
    own = [frozenset([OWN])]
    return ours == theirs or own + ours == theirs or ours == own + theirs


def _essentials(wording: Wording) -> set[str]:
    """What may be neither added nor dropped."""
    return {
        *(SIGNS[DIRECTIONS[term]] for term in wording.terms & DIRECTIONS.keys()),
        *(wording.terms & {NEGATION}.union(*CONTRASTS)) - DIRECTIONS.keys() - SCORING,
        *(mention.name for mention in wording.sentence.benchmarks),
        *(match[0] for pattern in (AUTHORS, ARXIV_ID) for match in pattern.finditer(wording.sentence.text)),
    }
