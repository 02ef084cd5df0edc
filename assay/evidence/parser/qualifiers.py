"""The words that set a claim apart from a look-alike: a unit noun, a negation, a time, a stage's name.

With no citation, a place that has the claim's figure bears it out only if it accounts for these too.
"""

import re

from assay.evidence.dossier import Dossier
from assay.evidence.model import Check
from assay.evidence.parser import attachment
from assay.evidence.parser.benchmarks import benchmark_of
from assay.evidence.parser.directions import direction_of, find_directions
from assay.evidence.parser.facts import CAPTION, Fact
from assay.evidence.parser.figures import EARLIER, NEAR, RARE, Binding
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.polarity import denied, is_in_another_order, is_turned_round
from assay.evidence.parser.reading import Reading, excerpt, unsupported
from assay.evidence.parser.roles import has_models_swapped
from assay.evidence.parser.sentence import FRAME, Sentence
from assay.evidence.parser.specifics import Specifics
from assay.evidence.parser.stages import NAMED, NOT_A_NAME, Accord
from assay.evidence.parser.words import PLAIN, VOCABULARY, term_set
from assay.evidence.quantities import Quantity

UNIT_NOUNS = {term: group for group in VOCABULARY["unit_nouns"] for term in term_set(group)}
KINDS_OF_STAGE = term_set("pre-training post-training pre post SFT RL supervised fine-tuning fine tuning learning")
AT_THE_START = re.compile(
    r"\b(?:(?:at|from) the (?:very )?(?:start|beginning|outset)|initially|at first|originally|early in"
    r"|start(?:s|ed)? (?:out|off|at|from|with)|beg[ia]ns? (?:at|with)|before (?:any )?(?:RL|reinforcement|training))\b",
    re.IGNORECASE,
)
AT_THE_END = re.compile(
    r"\b(?:(?:at|by) the (?:very )?end|eventually|ultimately|finally"
    r"|end(?:s|ed)? (?:up|at|with)|finish\w+ (?:at|with))\b",
    re.IGNORECASE,
)
SETS_OUT = re.compile(r"\b(?:from|initial(?:ly)?|start\w* (?:at|with)) (?:(?:an?|about|roughly|only|just) )?$")
INITIAL = re.compile(r"\b(?:initial(?:ly)?|start\w*|begin\w*)\b[^\d;]{0,30}$")
ARRIVES = re.compile(
    r"\b(?:from [^;]{0,25}\d|ultimately|eventually|finally)[^;]{0,40} to (?:an? \w+ |about |roughly |over )?$"
)
ENDPOINT = re.compile(r"(?<!\bup )(?<!\bset )\b(to|from) (?:an? \w+ |about |roughly |approximately |only |just )?$")
ENDS_AT = re.compile(r"\b(?:end|finish)\w* (?:at|with) [a-z -]{0,30}$")
CLAUSE_END = re.compile(r";|\b(?:and|but|while|whereas|then)\b")


class Qualifiers:
    def __init__(self, dossier: Dossier, lexicon: Lexicon, specifics: Specifics) -> None:
        self._dossier, self._lexicon, self._specifics = dossier, lexicon, specifics
        self._headings = sorted({title for item in dossier.evidence.values() for title in item.context.split(" > ")})

    def doubt(self, binding: Binding, check: Check) -> Check | None:
        """An objection to a supported figure, if no place that prints it accounts for the claim's words."""
        if not binding.reading.is_bare or check.verdict != "supported":
            return None
        places = [*(fit.fact for fit in binding.places), *binding.facts.cited(check.evidence)]
        places = [fact for fact in places if binding.figure.restates(fact.figure)]
        if fact := _of_another_time(binding, places):
            return _objection(binding, fact, "at another point in time")
        if not binding.match or binding.match.fact.evidence.id not in check.evidence:
            return None
        if binding.figure.is_year or (binding.figure.spelled and binding.figure.value == 1):
            return None
        if fact := _of_another_stage_elsewhere(binding):
            return _objection(binding, fact, "for another stage")
        # A config's bare value, or a faint echo, cannot answer for the place that the sentence retells.
        fits = [fit.fact for fit in binding.places if fit.share >= 0.7 * binding.match.share]
        if binding.match.fact.evidence.kind == "config":  # a calculation only repeats it
            fits = [fact for fact in fits if fact.evidence.kind != "computed"]
        for is_amiss, what in (
            (_counts_another_thing, "as a count of something else"),
            (_has_another_condition, "under another condition"),
            (_has_another_companion, "for another length, count or benchmark"),
            (_is_the_other_end, "as the other end of the change"),
            (_compares_the_other_way, "with the two sides the other way round"),
            (_goes_the_other_way, "as a change in the other direction"),
            (self._is_of_another_stage, "without that stage"),
            (attachment.has_anothers_word, "beside another figure that the sentence's words fit"),
            (attachment.has_traded_places, "for the thing that the sentence gives its other figure"),
            (attachment.is_not_the_peak, "below a larger value, and not as the peak"),
            (attachment.is_another_threshold, "as another limit"),
            (attachment.is_a_fraction, "as a measurement, not a count"),
            (attachment.lacks_the_condition, "without the condition that opens the sentence"),
            (attachment.is_crossed, "with the two things the other way round"),
            (attachment.is_another_setting, "for another setting"),
            (attachment.is_in_another_row, "in another row than the sentence's other figure"),
            (self._lacks_a_specific, "without a name or setting that the sentence ties to it"),
        ):
            if all(is_amiss(binding, fact) for fact in [binding.match.fact, *fits]):
                return _objection(binding, binding.match.fact, what)
        return None

    def soften(self, reading: Reading, check: Check) -> Check:
        """A refutation that leaves one of the claim's words unexplained may be of something the claim does not say."""
        if check.verdict != "contradicted" or not reading.is_bare or not check.evidence:
            return check
        sentence = reading.sentence
        items = [self._dossier.evidence[name] for name in check.evidence if name in self._dossier.evidence]
        told = " ".join([check.reason, *(f"{item.text} {item.context}" for item in items)])
        named = (sentence.between(each.start, each.end) for each in sentence.benchmarks)
        left = (sentence.words & term_set(sentence.text)).difference(PLAIN, term_set(told), *named)
        return unsupported(check.reason, *check.evidence) if any(map(self._lexicon.count, left)) else check

    def _lacks_a_specific(self, binding: Binding, fact: Fact) -> bool:
        """The passage has nothing of a name near the figure, or of a config's setting in the figure's own phrase."""
        sentence = binding.reading.sentence
        if fact.evidence.kind != "passage":
            return False
        others = [figure for figure in sentence.figures if figure != binding.figure and not figure.is_year]
        names = {
            name
            for name in self._specifics.names(sentence)
            if binding.near[name] >= NEAR and all(sentence.around(f)[name] < binding.near[name] for f in others)
        }
        settings = self._specifics.settings.intersection(sentence.phrase(binding.figure)) - UNIT_NOUNS.keys()
        names |= {
            term
            for term in self._specifics.technical(sentence) - UNIT_NOUNS.keys()
            if binding.near[term] >= FRAME and self._lexicon.count(term) and self._lexicon.rarity(term) >= RARE
            if all(sentence.around(figure)[term] <= binding.near[term] for figure in others)
        }
        return bool((names | settings) - binding.words_of(fact).keys())

    def _is_of_another_stage(self, binding: Binding, fact: Fact) -> bool:
        """The claim names a stage that has a section of its own, and the place is neither in it nor speaks of it."""
        stages = [re.split(r"['’]s ", match[1])[-1] for match in NAMED.finditer(binding.reading.text)]
        name = term_set(stages[0]) - NOT_A_NAME - KINDS_OF_STAGE if len(stages) == 1 else frozenset[str]()
        headings = [heading for heading in self._headings if name and name <= term_set(heading)]
        if not headings or name & term_set(fact.evidence.text):
            return False
        trail = fact.evidence.context.split(" > ")
        is_headed = any(fact.words.get(term, 0) >= CAPTION for term in name)
        return not is_headed and min(headings, key=lambda heading: len(term_set(heading))) not in trail


def _objection(binding: Binding, fact: Fact, what: str) -> Check:
    quoted = excerpt(fact.sentence.text, fact.figure.start) if fact.sentence else excerpt(fact.evidence.text)
    return unsupported(f"[{fact.evidence.id}] gives {binding.figure.text} {what}: {quoted}", fact.evidence.id)


def _of_another_time(binding: Binding, places: list[Fact]) -> Fact | None:
    """A place that gives the claim's starting value as where a change ended, or the reverse, if none agrees."""
    sentence, figure = binding.reading.sentence, binding.figure
    clause = _clause(sentence.text, figure)
    is_start, is_end = bool(AT_THE_START.search(clause)), bool(AT_THE_END.search(clause))
    kinds = [(other.unit, other.spelled) for other in sentence.figures if other.text in clause]
    if is_start == is_end or kinds.count((figure.unit, figure.spelled)) > 1:
        return None
    # Where one change ends the next sets out, so only a word such as `initial` makes such a value the start.
    agreeing, opposed = (INITIAL, ARRIVES) if is_start else (ARRIVES, SETS_OUT)
    leads = [(fact, fact.sentence.text[: fact.figure.start]) for fact in places if fact.sentence]
    if any(agreeing.search(lead) for _, lead in leads):
        return None
    if fact := next((fact for fact, lead in leads if opposed.search(lead)), None):
        return fact
    # A table of results gives where training ended.
    is_a_start = any(SETS_OUT.search(lead) for _, lead in leads)
    results = (fact for fact in places if fact.is_score and all(fact.words.get(word) != 1 for word in EARLIER))
    return next(results, None) if is_start and not is_a_start else None


def _of_another_stage_elsewhere(binding: Binding) -> Fact | None:
    """A place that is silent on the stage cannot bear out a figure which others give only for another stage."""
    if not binding.stage or any(binding.accord(fit.fact) > Accord.UNSAID for fit in binding.places):
        return None
    same = (fact for fact in binding.facts.restated_by(binding.figure) if fact.counted == binding.counted)
    others = (fact for fact in same if fact.sentence and binding.accord(fact) == Accord.CONFLICT)
    return next((fact for fact in others if binding.match and binding.share(fact) >= 0.7 * binding.match.share), None)


def _goes_the_other_way(binding: Binding, fact: Fact) -> bool:
    """`60% larger`, where the source `reduces it by 60%`."""
    text, figure = binding.reading.text, binding.figure
    if figure.unit != "percent" or not fact.sentence or " than " in fact.sentence.text:
        return False
    ours, theirs = direction_of(text, figure), direction_of(fact.sentence.text, fact.figure)
    if not ours or not theirs or ours.is_merit or theirs.is_merit or ours.negated or theirs.negated:
        return False
    return ours.sign != theirs.sign and fact.sentence.text[: fact.figure.start].endswith(" by ")


def _counts_another_thing(binding: Binding, fact: Fact) -> bool:
    sentence = binding.reading.sentence
    ours = _unit_noun(sentence, binding.figure)
    theirs = _unit_noun(fact.sentence, fact.figure) if fact.sentence else set()
    return bool(ours and theirs and not ours & theirs)


def _unit_noun(sentence: Sentence, figure: Quantity) -> set[str]:
    return set() if figure.unit else {UNIT_NOUNS[term] for term in sentence.phrase(figure) if term in UNIT_NOUNS}


def _has_another_condition(binding: Binding, fact: Fact) -> bool:
    """One says `without` of a thing that the other has, next to the figure."""
    source = fact.sentence
    if not source or SETS_OUT.search(source.text[: fact.figure.start]):
        return False
    ours, theirs = _clause(binding.reading.text, binding.figure), _clause(source.text, fact.figure)
    close = source.around(fact.figure)

    def is_dropped(denying: str, other: str) -> bool:
        terms = denied(denying)
        return bool(terms) and terms <= term_set(other) and not denied(other) and " with " not in denying

    return (
        is_in_another_order(ours, theirs)
        or is_dropped(ours, theirs)
        or (is_dropped(theirs, ours) and any(close.get(term, 0) >= NEAR for term in denied(theirs)))
    )


def _has_another_companion(binding: Binding, fact: Fact) -> bool:
    """`25% at 64K tokens`, where the source has `25% at 100K tokens`."""
    sentence, figure, source = binding.reading.sentence, binding.figure, fact.sentence
    if not source:
        return False
    ours, theirs = (
        benchmark_of(part.text, each, part.benchmarks) for part, each in ((sentence, figure), (source, fact.figure))
    )
    if ours and theirs and ours.name != theirs.name and ours.name in {each.name for each in source.benchmarks}:
        return "respectively" not in source.text and ours.name not in _clause(source.text, fact.figure)
    for other in _companions(sentence, figure):
        alike = [each for each in _companions(source, fact.figure) if source.counted(each) == sentence.counted(other)]
        if alike and not any(map(other.restates, alike)):
            return True
    return False


def _companions(sentence: Sentence, figure: Quantity) -> list[Quantity]:
    """The counts of other things in a figure's clause."""
    return [
        other
        for other in sentence.figures
        if sentence.counted(other) not in ("", sentence.counted(figure))
        and not CLAUSE_END.search(sentence.text, min(other.end, figure.end), max(other.start, figure.start))
    ]


def _is_the_other_end(binding: Binding, fact: Fact) -> bool:
    """`falls to 8`, where the source's sentence has its `to` before another value of the kind."""
    source = fact.sentence
    text = binding.reading.text
    is_a_change = find_directions(text) or AT_THE_START.search(text)
    word = ENDPOINT.search(text[: binding.figure.start]) if is_a_change else None
    claimed = word[1] if word else "to" if ENDS_AT.search(text[: binding.figure.start]) else ""
    if not source or not claimed:
        return False
    alike = [each for each in source.figures if (each.unit, source.counted(each)) == (fact.figure.unit, fact.counted)]
    ends = [each for each in alike if (word := ENDPOINT.search(source.text[: each.start])) and word[1] == claimed]
    return bool(ends) and not any(map(binding.figure.restates, ends))


def _compares_the_other_way(binding: Binding, fact: Fact) -> bool:
    is_relative = binding.figure.unit in ("times", "percent", "points")
    if not is_relative or not fact.sentence:
        return False
    return is_turned_round(binding.reading.text, fact.sentence.text) or has_models_swapped(
        binding.reading.sentence, binding.figure, fact.sentence, fact.figure
    )


def _clause(text: str, figure: Quantity) -> str:
    return CLAUSE_END.split(text[: figure.start])[-1] + CLAUSE_END.split(text[figure.start :])[0]
