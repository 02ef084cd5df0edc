"""Checks who is said to be ahead of whom: on one benchmark, on all of them, or on so many."""

import math
import re
from collections.abc import Iterator

from assay.evidence.model import Check
from assay.evidence.parser.benchmarks import BenchmarkMention
from assay.evidence.parser.directions import NEGATION, Direction, find_directions
from assay.evidence.parser.models import OWN, PREDECESSOR, Models
from assay.evidence.parser.reading import Reading, contradicted, supported
from assay.evidence.parser.scorebook import Pair, Scorebook, sole_setting, stated_tags
from assay.evidence.quantities import Quantity
from assay.evidence.scores import lower_is_better

CONTRAST = re.compile(r";|\b(?:but|while|whereas|though|although|yet|except|apart from|despite|because|since)\b")
SCORE_VERBS = re.compile(
    r"higher|lower|above|below|exceed\w*|r[io]s\w+|f[ae]ll\w*|drop\w*|gain\w*|climb\w*|jump\w*|declin\w+|slip\w*|dip\w*"
)
ONLY_A_LINK = re.compile(
    r"(?: (?:\w+ly|than|of|on|over|upon|by|out|to|behind|the|its|both|scores?|that|original|older|larger|smaller))* ?"
)
BEFORE_VERB = re.compile(r"(?: (?:scores?|accuracy|results?|rating|also|\w+ly|is|are))* ")
BEFORE_BENCHMARK = re.compile(r"(?: \w+ly)? (?:on|in|at) (?:the |both )?")
LIST_LINK = re.compile(r",? (?:and |or )?(?:on )?")
EQUAL = re.compile(
    r"\b(?<!nearly )(?<!almost )(?<!virtually )(?<!essentially )"
    r"(?<!roughly )(?<!about )(?<!effectively )(?<!near-)(?:identical(?:ly)?|exactly the same|the same scores?"
    r"|tie[sd]?|unchanged)\b"
)
AS_GOOD_AS = re.compile(
    r"\b(?:(?:read|seen|treated|taken|counts?) as|amounts? to|effectively|essentially|practically|in effect"
    r"|statistical(?:ly)?|virtual|practical|effective|near)(?: an?)?[- ]$"
)
NOISE = 0.03
"""The share of a score by which another may differ from it and still be as good as a tie."""
NEXT_PREDICATE = re.compile(r"\band (?:is|are|was|were|matches|ties)\b")
EVERY = re.compile(
    r"\b(?:on|across|in) (?:all|every|each)(?: (?:of )?(?:the )?(?:\d+ |reported |listed "
    r"|evaluated )*)?(?:benchmarks?|tests?|evaluations?)\b|across the board"
)
BEST = re.compile(
    r"\b(?:the (?:best|highest|top) (?:score|result)|(?:is|scores|ranks) (?:the )?(?:best|highest"
    r"|first))\b(?![^.]*\b(?:open|among|of the|of any)\b)"
)
TALLY_BEFORE = re.compile(
    r"\b(?:(level|tie[sd]?|equal|even)|\w+) (?:[\w.-]+ ){0,3}?(?:on|in) (?:only |just )?$|\b(?:wins|loses|(ties)) $"
)
TALLY_NOUN = re.compile(r"\b(?:benchmarks|tests|evaluations|tasks)\b")


class Comparisons:
    def __init__(self, reading: Reading, book: Scorebook) -> None:
        self.reading, self.book, self.text = reading, book, reading.text
        self.mentions = reading.sentence.models
        self.directions = [d for d in find_directions(self.text) if d.is_merit or SCORE_VERBS.fullmatch(d.word.lower())]

    def check(self) -> Iterator[Check]:
        if self.reading.illustrative:
            return
        for direction in self.directions:
            if not direction.negated and direction.word.lower() not in ("faster", "slower", "cheaper"):
                yield from self._ahead(direction)
        if (equal := EQUAL.search(self.text)) and not NEGATION.search(self.text):
            yield from self._equal(equal)
        if (best := BEST.search(self.text)) and not NEGATION.search(self.text):
            yield from self._best(best)

    def tally(self, figure: Quantity) -> Check | None:
        """`higher on seven`, `wins 9 of 14 benchmarks`."""
        if figure.unit or figure.value % 1 or not TALLY_NOUN.search(self.text) or not self.mentions:
            return None
        subject, rival = self._sides(figure.start)
        cue = TALLY_BEFORE.search(self.text[max(0, figure.start - 60) : figure.start])
        is_total = re.search(r"(?i)\b(?:of|across)(?: the| all)? $", self.text[: figure.start])
        direction = next((d for d in reversed(self.directions) if d.end <= figure.start), None)
        is_level = re.search(r"\b(?:level|tie[sd]?|equal|even)(?: on| in)? $", self.text[: figure.start])
        if not (is_total or is_level or (cue and direction)):
            return None
        sign = 0 if is_level or not direction else direction.sign
        tables = sorted(self.book.tallies(subject, rival), key=len, reverse=True)
        totals = {other.value for other in self.reading.sentence.figures}
        tables = [pairs for pairs in tables if len(pairs) in totals] or tables
        counts = [
            (len(pairs) if is_total else sum(_merit(pair) == sign for pair in pairs), pairs[0][0].table)
            for pairs in tables
        ]
        for count, table in counts:
            if count == figure.value:
                return supported(f"Counting the rows of [{table}] gives {count}.", table)
        if not counts or is_total:
            return None
        return contradicted(
            f"Counting the rows of [{counts[0][1]}] gives {counts[0][0]}, not {figure.text}.",
            str(counts[0][0]),
            counts[0][1],
        )

    def _sides(self, position: int) -> tuple[Models, Models]:
        subjects = [m.models for m in self.mentions if not m.governed and m.start < position]
        subject = subjects[-1] if subjects else self.reading.topic
        others = [m for m in self.mentions if m.models != subject]
        following = [m for m in others if m.start >= position] or others
        return subject, following[0].models if following else frozenset({OWN, PREDECESSOR}) - subject

    def _clause(self, position: int) -> tuple[int, int]:
        cuts = [match.start() for match in CONTRAST.finditer(self.text)]
        return max((c for c in cuts if c <= position), default=0), min(
            (c for c in cuts if c > position), default=len(self.text)
        )

    def _ahead(self, direction: Direction) -> Iterator[Check]:
        start, end = self._clause(direction.start)
        end = min([end, *(d.start for d in self.directions if d.start > direction.end + 8)])
        if self.reading.cited and (predicate := NEXT_PREDICATE.search(self.text, direction.end, end)):
            end = predicate.start()
        subject, rival = self._sides(direction.start)
        has_rival = any(
            m.governed and ONLY_A_LINK.fullmatch(self.text, direction.end, m.start)
            for m in self.mentions
            if m.start >= direction.end
        )
        benchmarks = self._compared_on(direction, start, end, has_rival)
        is_between_settings = len({mention.models for mention in self.mentions}) < 2 and stated_tags(self.text)
        if not has_rival and (is_between_settings or self.reading.sentence.figures):
            return  # where there are figures, they say what is compared
        for benchmark in benchmarks:
            pairs = self._pairs(benchmark, subject, rival)
            agreeing = [
                pair
                for pair in pairs
                if _sign(pair) == direction.expects(lower_is_better=lower_is_better(pair[0].score))
            ]
            if agreeing and (has_rival or self.mentions):
                yield supported(_both(agreeing[0]), *_cells(agreeing[0]))
            elif pairs and not agreeing and (has_rival or not self.reading.cited or self._cites(pairs)):
                yield _refuted(f"“{direction.word}” has it the wrong way", pairs[0])
        if has_rival and not benchmarks and EVERY.search(self.text, start, end) and "except" not in self.text:
            tables = list(self.book.tallies(subject, rival))
            if clean := [pairs for pairs in tables if all(_merit(pair) == direction.sign for pair in pairs)]:
                yield supported(f"Every row of [{clean[0][0][0].table}] agrees.", clean[0][0][0].table)
            elif tables:
                yield _refuted(
                    "Not on every benchmark", next(pair for pair in tables[0] if _merit(pair) != direction.sign)
                )

    def _compared_on(self, direction: Direction, start: int, end: int, has_rival: bool) -> list[BenchmarkMention]:
        inside = [b for b in self.reading.sentence.benchmarks if start <= b.start < end]
        after = [b for b in inside if b.start >= direction.end]
        before = [b for b in inside if b.end <= direction.start]
        if before and BEFORE_VERB.fullmatch(self.text, before[-1].end, direction.start):
            return before[-1:]
        if after and (has_rival or BEFORE_BENCHMARK.fullmatch(self.text, direction.end, after[0].start)):
            listed = after[:1]
            for following in after[1:]:
                if LIST_LINK.fullmatch(self.text, listed[-1].end, following.start):
                    listed.append(following)
            return listed
        is_first = not any(start <= d.start < direction.start - 8 for d in self.directions)
        return before[-1:] if has_rival and is_first else []

    def _equal(self, word: re.Match[str]) -> Iterator[Check]:
        start, end = self._clause(word.start())
        subject, rival = self._sides(word.start())
        subject = subject - {PREDECESSOR} or subject
        rival = rival or frozenset({PREDECESSOR})
        benchmarks = [b for b in self.reading.sentence.benchmarks if start <= b.start < end]
        if (
            not self.mentions
            or self.directions
            or re.search(r"\b(?:setup|settings?|prompts?|harness|data|recipe|conditions|noise)\b", self.text)
        ):
            return
        is_loose = bool(self.reading.cited and AS_GOOD_AS.search(self.text, 0, word.start()))
        groups = [self._pairs(benchmark, subject, rival) for benchmark in benchmarks]
        for pairs in filter(None, groups):
            level = [pair for pair in pairs if not _sign(pair) or (is_loose and _is_within_noise(pair))]
            yield supported(_both(level[0]), *_cells(level[0])) if level else _refuted("They are not equal", pairs[0])
        if (
            not benchmarks
            and re.search(r"\b(?:scores?|benchmarks?|performs?|performance|accuracy|quality)\b", self.text[start:end])
            and not self.reading.sentence.figures
        ):
            differing = [pair for pairs in self.book.tallies(subject, rival) for pair in pairs if _sign(pair)]
            if differing:
                yield _refuted("Close is not identical", differing[0])

    def _best(self, word: re.Match[str]) -> Iterator[Check]:
        subject, _ = self._sides(word.start())
        start, end = self._clause(word.start())
        for benchmark in (b for b in self.reading.sentence.benchmarks if start <= b.start < end and self.mentions):
            ours = self.book.meant(self.reading, benchmark, subject, sole_setting(self.text))
            fields = [
                [p for p in self.book.pairs([entry], self.book.on(benchmark)) if p[1].table == entry.table]
                for entry in ours
            ]
            if won := [pairs for pairs in fields if pairs and all(_merit(pair) >= 0 for pair in pairs)]:
                yield supported(f"{won[0][0][0]}, the best there.", won[0][0][0].score.evidence)
            elif lost := [pair for pairs in fields for pair in pairs if _merit(pair) < 0]:
                yield _refuted("It is not the best", lost[0])

    def _pairs(self, benchmark: BenchmarkMention, subject: Models, rival: Models) -> list[Pair]:
        ours = self.book.meant(self.reading, benchmark, subject, sole_setting(self.text))
        theirs = [entry for entry in self.book.on(benchmark) if entry.model in rival]
        return self.book.as_said(self.book.pairs(ours, theirs), self.reading)

    def _cites(self, pairs: list[Pair]) -> bool:
        return any({entry.table, entry.score.evidence} & set(self.reading.cited) for pair in pairs for entry in pair)


def _sign(pair: Pair) -> int:
    return (pair[0].score.value > pair[1].score.value) - (pair[0].score.value < pair[1].score.value)


def _is_within_noise(pair: Pair) -> bool:
    return math.isclose(pair[0].score.value, pair[1].score.value, rel_tol=NOISE)


def _merit(pair: Pair) -> int:
    return -_sign(pair) if lower_is_better(pair[0].score) else _sign(pair)


def _cells(pair: Pair) -> list[str]:
    return [entry.score.evidence for entry in pair]


def _both(pair: Pair) -> str:
    return f"{pair[0]}; {pair[1]}."


def _refuted(why: str, pair: Pair) -> Check:
    right = f"{pair[0].score.printed_value} against {pair[1].score.printed_value}"
    return contradicted(f"{why}: {_both(pair)}", right, *_cells(pair))
