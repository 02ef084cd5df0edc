"""Checks a figure that the sentence gives as a benchmark score."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assay.evidence.model import Check
from assay.evidence.parser.benchmarks import BenchmarkMention, benchmark_of
from assay.evidence.parser.gaps import STATISTIC, check_gap, compared_pairs
from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.models import LISTED, OWN, PREDECESSOR, ModelMention, Models, attribute, is_baseline
from assay.evidence.parser.provisos import TRIES, unstated
from assay.evidence.parser.reading import Outcome, Reading, contradicted, supported, unsupported
from assay.evidence.parser.scorebook import Entry, Scorebook, Setting, label_terms, sole_setting
from assay.evidence.parser.sentence import Sentence, figure_term
from assay.evidence.quantities import Quantity

HEDGE = r"(?:(?:about|around|roughly|nearly|almost|only|just|over|some|a|an|approximately|under|more than) )*"
SCORING = re.compile(
    rf"(?:\b(?:scor\w+|reach\w*|gets?|got|achiev\w+|attain\w*|solv\w+|resolv\w+|answer\w*|posts?|posted|hits?|averag\w+"
    rf"|manag\w+|obtain\w*|records?|lands? at|(?:accuracy|rating|rate|score|result|f1)(?: \w+)?)(?: of| is)? "
    rf"|得分\w?\s?|达到\s?){HEDGE}$",
    re.IGNORECASE,
)
GAP_BEFORE = re.compile(
    rf"\b(?:by|gain(?:s|ed|ing)?|los(?:es|t|ing)|adds?|(?:gain|drop|lead|gap|margin|difference|improvement|rise"
    rf"|fall) of|up|down) {HEDGE}$|[+−]$"
)
GAP_AFTER = re.compile(
    r" (?:\w+ )?(?:higher|lower|better|worse|ahead|behind|above|below|more|less|gain|drop|improvement|increase"
    r"|relative)"
)
SEGMENT_END = re.compile(r"[,;，；]|\((?!\d+-shot\))|\b(?:and|but|while|whereas|against|versus|to)\b")
CONTRAST = re.compile(r"\b(?:against|versus|whereas)\b")
SHARED = re.compile(r"(?i)^like\b|\b(?:both|tie[sd]?|two models|same as|match(?:es|ing)|as does)\b")
BARE_PAIR = re.compile(
    r"(?:\(|[a-zA-Z\d], |\bby |\b(?:are|were) )[\d.,]+%? (?:against|versus|vs\.?|to|and) [\d.,]*\d%?(?=[),;]|\.?$)"
)
AS_REPORTED = re.compile(r" (?:\w+ly |first |that \w+ )?(?:reported|published|quoted|given|printed)\b")
CONDITION = re.compile(r"(?:\([^)]*|\b[Aa]t )$")
STAGE_IN_NAME = re.compile(r"-(?:Base|Instruct|Chat|Thinking)\b")
SCORE_NOUN = re.compile(
    r"-|\s(?:independent |separate |random )?"
    r"(?:runs?|tries|attempts|trials|seeds|times|subjects|categories|models|shots?|votes|items|turns)\b"
)


def could_be_score(sentence: Sentence, figure: Quantity) -> bool:
    if figure.unit not in ("", "percent", "points", "times") or figure.scale != 1:
        return False
    if sentence.text[: figure.start].endswith("±"):
        return False
    if figure.is_year:  # or a rating of about 2,000
        return bool(SCORING.search(sentence.text[: figure.start]) or re.search(r"(?i)rating|elo", sentence.text))
    is_count = sentence.counted(figure) and not any(0 <= m.start - figure.end <= 1 for m in sentence.benchmarks)
    return bool(figure.unit) or not (figure.spelled or is_count or SCORE_NOUN.match(sentence.text, figure.end))


class ScoreClaim:
    """One figure, read as a score."""

    def __init__(
        self,
        figure: Quantity,
        reading: Reading,
        book: Scorebook,
        lexicon: Lexicon,
        mentions: Sequence[ModelMention] | None = None,
    ) -> None:
        self.figure, self.reading, self.book, self.lexicon = figure, reading, book, lexicon
        self.text, sentence = reading.text, reading.sentence
        self.before = self.text[: figure.start]
        self.peers = [other for other in sentence.figures if could_be_score(sentence, other)]
        self.run = self._run()
        self.benchmark = self._benchmark()
        scored = {entry.model for entry in book.on(self.benchmark)} if self.benchmark else set()
        # A method's name is a model only where a table scores it.
        mentions = sentence.models if mentions is None else mentions
        self.mentions = [mention for mention in mentions if mention.release or mention.models & scored]
        self.named: Models = frozenset(key for mention in self.mentions for key in mention.models)

    def check(self) -> Outcome | None:
        if not self.benchmark:
            return None
        if self.figure not in self.peers:  # a length or a number of shots, which the score itself is checked by
            entry = next((e for e in self.book.on(self.benchmark) if figure_term(self.figure) in e.labels), None)
            pooled = [e for e in self.book.on(self.benchmark) if f"@{self.figure.text}" in e.labels]
            if TRIES.match(self.text, self.figure.start) and any(
                p.admits(e.score.value) for p in self.peers for e in pooled
            ):
                return Outcome(Check(verdict="unchecked"))
            is_condition = (
                entry
                and (self.peers or CONDITION.search(self.before))
                and self.reading.sentence.counted(self.figure) in ("", "shot", "token")
            )
            if is_condition:
                return Outcome(Check(verdict="unchecked"))
            if self.peers and self.reading.is_bare and self.reading.sentence.counted(self.figure) == "shot":
                return Outcome(unsupported(f"No table gives {self.benchmark.name} with {self.figure.text} shots."))
            return None
        is_gap = (
            GAP_BEFORE.search(self.before) or GAP_AFTER.match(self.text, self.figure.end)
        ) and not self.in_bare_pair()
        if not is_gap and self.figure.unit != "times":
            level = self.level(self.benchmark, self._models())
            if self.figure.unit != "points" or level.check.publishable or SCORING.search(self.before):
                return level
        rivals = self._earlier_models() | self._usual_rivals() | {OWN}
        pairs = compared_pairs(self.figure, self.reading, self.book, self.benchmark, self.mentions, rivals)
        return check_gap(self.figure, self.reading, self.book.as_said(pairs, self.reading))

    def _run(self) -> list[Quantity]:
        """The list of figures that this one stands in: `74.6 and 9.3`."""
        runs: list[list[Quantity]] = []
        for peer in self.peers:
            if runs and LISTED.fullmatch(self.text, runs[-1][-1].end, peer.start):
                runs[-1].append(peer)
            else:
                runs.append([peer])
        return next((run for run in runs if self.figure in run), [self.figure])

    def _benchmark(self) -> BenchmarkMention | None:
        mentions = self.reading.sentence.benchmarks
        if len(mentions) == len(self.run) > 1:
            return mentions[self.run.index(self.figure)]
        if mentions and self.reading.earlier and " and " in self.text[self.figure.end : mentions[0].start]:
            return None  # its benchmark is one that an earlier sentence named
        if mentions:
            return benchmark_of(self.text, self.figure, mentions)
        earlier = next((r.sentence.benchmarks for r in self.reading.earlier[:2] if r.sentence.benchmarks), [])
        return earlier[0] if len({mention.name for mention in earlier}) == 1 else None

    def _stretch(self) -> str:
        """The part of the sentence that belongs to this figure and to no other score."""
        index = self.peers.index(self.figure)
        start, end = 0, len(self.text)
        if index:
            cut = SEGMENT_END.search(self.text, self.peers[index - 1].end, self.figure.start)
            start = cut.end() if cut else self.figure.start
        for following in self.peers[index + 1 : index + 2]:
            cut = SEGMENT_END.search(self.text, self.figure.end, following.start)
            end = cut.start() if cut else following.start
        contrast = CONTRAST.search(self.text, self.figure.end, end)
        return self.text[start : contrast.start() if contrast else end]

    def _setting(self) -> Setting:
        """What the figure's own stretch of the sentence states, else what the whole sentence does."""
        if len(self.named) < 2 and self.before.endswith("from "):
            return {}  # the sentence names the setting that it went to
        stretch = self._stretch()
        # A stage joined to one model's name says nothing of another's, and yields to one that is stated outright.
        whole = sole_setting(STAGE_IN_NAME.sub("", self.text))
        own = sole_setting(stretch) | sole_setting(STAGE_IN_NAME.sub("", stretch))
        if self.figure.unit == "percent" and own.get("metric") == "rating":
            del own["metric"]
        if len(self.peers) == 1:
            return own
        whole.pop("metric", None)
        if len(self.named) < 2 and len(self.reading.sentence.benchmarks) < 2:
            return own  # one model's several scores on one benchmark differ in setting
        return own | whole

    def _models(self) -> Models:
        """Whose score it may be."""
        if len(self.mentions) == len(self.run) > 1 and len(self.reading.sentence.benchmarks) != len(self.run):
            return self.mentions[self.run.index(self.figure)].models
        ends = [attribute(self.text, figure, self.mentions) for figure in (self.figure, self.run[-1], self.run[0])]
        said = next((each for each in ends if each.attached), ends[-1])
        named = [m for m in self.mentions if not m.governed and m.end <= self.figure.start]
        subject = (named[-1].models if named else frozenset()) or self.reading.topic
        is_one_for_each_benchmark = len(self.reading.sentence.benchmarks) == len(self.run) > 1
        if self.in_bare_pair() and not is_one_for_each_benchmark:
            has_subject = bool(self.mentions) and not self.mentions[0].governed
            return (
                subject
                | (frozenset() if has_subject else self.reading.topic)
                | (self.named - subject or self._usual_rivals())
            )
        subject = said.models or subject
        if self._is_shared():
            return subject | self.named
        if subject == {OWN} and len(self.peers) == 1:  # the model after one stage, or with one method
            subject = subject.union(*(mention.models for mention in self.mentions if not mention.release))
        if said.attached:
            return subject
        others = (self.named | self._earlier_models() | {OWN}) - subject or self._usual_rivals()
        if said.baseline and self.reading.cited and AS_REPORTED.match(self.text, self.figure.end):
            return self.named or subject  # one model, in two sources
        if said.baseline:
            return others | (subject if not self.named - subject else frozenset())
        if self._follows_a_score():
            return subject | others
        return subject

    def _usual_rivals(self) -> Models:
        """What an unnamed baseline is: the predecessor, or failing that another of the family."""
        entries = self.book.on(self.benchmark) if self.benchmark else []
        relatives = frozenset(entry.model for entry in entries if entry.score.whose == "sibling")
        return frozenset({PREDECESSOR}) if any(entry.model == PREDECESSOR for entry in entries) else relatives

    def _is_shared(self) -> bool:
        """Whether the one figure is given to every model named: `both score`, `like its predecessor`."""
        return len(self.peers) == 1 and bool(SHARED.search(self.text))

    def in_bare_pair(self) -> bool:
        """In `trails X (24.9 against 38.2)` the figures come in either order."""
        return any(pair.start() < self.figure.start < pair.end() for pair in BARE_PAIR.finditer(self.text))

    def _follows_a_score(self) -> bool:
        """Whether it is the second of two scores on one benchmark with no model between them: `91.9 to 87.6`."""
        index = self.peers.index(self.figure)
        previous = self.peers[index - 1]
        if not index or any(previous.end <= mention.start < self.figure.start for mention in self.mentions):
            return False
        is_level = previous.unit != "points" and not GAP_BEFORE.search(self.text[: previous.start])
        on = benchmark_of(self.text, previous, self.reading.sentence.benchmarks)
        return is_level and not is_baseline(self.text, previous) and on in (self.benchmark, None) and len(self.run) < 2

    def _earlier_models(self) -> Models:
        return frozenset(
            key for r in self.reading.earlier[:1] for mention in r.sentence.models for key in mention.models
        )

    def meant(self, benchmark: BenchmarkMention, models: Models) -> list[Entry]:
        return self.book.meant(self.reading, benchmark, models, self._setting(), self._stretch())

    def level(self, benchmark: BenchmarkMention, models: Models) -> Outcome:
        """The verdict on the figure as a score of one of these models."""
        meant, of_each = self.meant(benchmark, models), self._is_shared()
        matching = [entry for entry in meant if self.restates(entry)]
        plain = [entry for entry in matching if not self.book.unsaid(entry, self.book.on(benchmark), self.reading)]
        left_out = {entry.model for entry in meant} - {entry.model for entry in plain} if of_each else set()
        if plain and not left_out:
            best = min(plain, key=self._preference)
            if proviso := self._unstated(plain):
                reason = f"{best}, but no source gives it {proviso}."
                return Outcome(unsupported(reason, best.score.evidence), firm=True, is_anothers=True)
            return Outcome(supported(f"{best}.", best.score.evidence))
        if cited := self._in_cited_table(benchmark, models):
            return Outcome(supported(f"{cited}.", cited.score.evidence))
        if matching and not plain:
            condition = self.book.unsaid(matching[0], self.book.on(benchmark), self.reading)
            reason = f"{matching[0]}, which is for {condition}; say so."
            return Outcome(unsupported(reason, matching[0].score.evidence), firm=True, is_anothers=True)
        other = next(
            (entry for entry in self.book.on(benchmark) if self.restates(entry) and not self.figure.hedge), None
        )
        firm = bool(
            self.reading.sentence.benchmarks and (other or SCORING.search(self.before))
        ) and not STATISTIC.search(self.text)
        whose = f" {self.figure.text} is {other.score.model}'s{other.in_setting}." if other and not left_out else ""
        if not meant:
            name = self.lexicon.roster.name(models)
            reason = f"No source gives {name} a score of {self.figure.text} on {benchmark.name}.{whose}"
            return Outcome(unsupported(reason, *([other.score.evidence] if other else [])), firm, bool(other))
        right = min((entry for entry in meant if not left_out or entry.model in left_out), key=self._preference)
        reason = f"{right}, not {self.figure.text}.{whose}"
        if not self.reading.sentence.benchmarks:
            return Outcome(unsupported(reason, right.score.evidence), firm=bool(other))
        if self._may_be_misread(benchmark, right):
            return Outcome(unsupported(reason, right.score.evidence), firm)
        return Outcome(contradicted(reason, right.score.printed_value, right.score.evidence), firm, bool(other))

    def _unstated(self, entries: list[Entry]) -> str:
        if not self.reading.is_bare or self.before.endswith("from "):
            return ""
        return min(unstated(self._stretch(), each, self.book, self.lexicon) for each in entries)

    def _in_cited_table(self, benchmark: BenchmarkMention, models: Models) -> Entry | None:
        """A sentence that names no model, and cites a table of others than the release, speaks of those."""
        cited = [entry for entry in self.book.on(benchmark) if self.is_cited(entry)]
        in_table = {entry.model for each in cited for entry in self.book.tables[each.table]}
        if self.mentions or OWN in in_table & models:
            return None
        return next(filter(self.restates, cited), None)

    def _may_be_misread(self, benchmark: BenchmarkMention, right: Entry) -> bool:
        """Whether the value is a real score that the sentence could mean, in words that were not understood."""
        words = label_terms(self.text)
        for entry in filter(self.restates, self.book.on(benchmark)):
            if not self.mentions and (entry.is_experiment or self.is_cited(entry) or len(self.peers) > 1):
                return True
            is_same_model = entry.model == right.model or entry.variant
            if (
                is_same_model
                and entry.qualifiers != right.qualifiers
                and not (right.qualifiers - entry.qualifiers) & words
            ):
                return True
        return benchmark.is_guess

    def is_cited(self, entry: Entry) -> bool:
        return self.reading.cites(entry.score.evidence)

    def restates(self, entry: Entry) -> bool:
        value = entry.score.value
        figure = self.figure
        if figure.hedge == "about" and abs(figure.value - value) > 2.5 and value <= 100:
            figure = replace(figure, hedge="")
        return figure.admits(value) or (figure.unit == "percent" and value <= 1 and figure.admits(value * 100))

    def _preference(self, entry: Entry) -> tuple[bool, ...]:
        return (
            not self.is_cited(entry),
            entry.score.whose == "experiment",
            entry.facets.get("stage") == "base",
            entry.score.independent,
        )
