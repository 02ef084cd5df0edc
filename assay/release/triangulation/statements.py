"""Each finding as a sentence that stands alone, with its formula and input cells, for writers to cite."""

import re
from collections import Counter

from assay.evidence.model import Claim, Evidence, Score, computed
from assay.evidence.scores import benchmark_named, conditions_of, is_average, table_of
from assay.release.anatomy.wording import plural
from assay.release.triangulation.model import (
    Conflict,
    Delta,
    Independent,
    Mismatch,
    Misquote,
    Requote,
    Rival,
    Triangulation,
)
from assay.release.triangulation.noise import ASSUMPTION, compare
from assay.release.triangulation.wording import (
    change,
    figure,
    interval,
    listed,
    model_in,
    noise_of,
    omissions,
    record,
    rival_name,
    shared_mode,
    titled,
    valued,
    window_caveat,
)

AGREEMENT, DROPPED, METHOD = "calc.card-and-paper", "calc.dropped-benchmarks", "calc.noise-method"
TALLY, BASE_TALLY = "calc.score-tally", "calc.base-score-tally"
INTERIM_TALLY = "calc.interim-score-tally"
NEAREST = "calc.nearest-rival"
NEAREST_RULE = (
    "Of the models with a record on at least half as many scores as any other, this one's scores lie closest on "
    "average."
)
MOST_DROPPED_NAMED = 12
MOST_REQUOTES_TOLD = 3
# A quote that is off by less than this share of the score stays in the table and off the first page.
TELLING_GAP = 0.02
# More results than this on one benchmark are its parts, not its settings.
MOST_SETTINGS = 4


def without_subscores(deltas: list[Delta]) -> list[Delta]:
    """Where a benchmark has an overall score, its parts are not counted again."""
    counts = Counter(delta.score.benchmark for delta in deltas)
    overall = [
        delta
        for delta in deltas
        if any(map(is_average, delta.score.setting))
        or (not conditions_of(delta.score).qualifiers and counts[delta.score.benchmark] > MOST_SETTINGS)
    ]
    summed = {delta.score.benchmark for delta in overall}
    return [delta for delta in deltas if delta in overall or delta.score.benchmark not in summed]


def headline(deltas: list[Delta]) -> list[Delta]:
    """The post-trained model is the one people run, so base scores lead only when there are no others."""
    return without_subscores([delta for delta in deltas if not delta.of_base] or deltas)


class Statements:
    """Fills in a triangulation's `evidence` and oddities, and the evidence id of each of its deltas."""

    def __init__(self, found: Triangulation) -> None:
        self.found = found

    def write(self) -> None:
        found = self.found
        self.rivals()
        for delta in found.deltas:
            delta.evidence = self._delta("delta", found.predecessor, delta).id
        for delta in found.interim_deltas:
            delta.evidence = self._delta("interim delta", found.interim, delta).id
        self._tally(TALLY, found.predecessor, [delta for delta in found.deltas if not delta.of_base])
        between = f"The makers' tables also hold {found.interim}, a later release than {found.predecessor}. "
        self._tally(INTERIM_TALLY, found.interim, headline(found.interim_deltas), between)
        self._tally(BASE_TALLY, found.predecessor, [delta for delta in found.deltas if delta.of_base])
        self._agreement()
        conflicts = [(conflict, self._conflict(conflict)) for conflict in found.conflicts]
        gaps = [(row.delta, self._independent(row, row.delta)) for row in found.independent if row.delta]
        whose = {score.model: score.whose for score in found.published}
        odd = [
            *(("own", said) for delta, said in gaps if delta.verdict == "loss" and delta.score.whose == "own"),
            *(("own", self._misquote(misquote)) for misquote in found.misquotes),
            *((conflict.scores[0].whose, said) for conflict, said in conflicts if not conflict.last_digit),
            *((whose[mismatch.model], self._mismatch(mismatch)) for mismatch in found.mismatches),
            *self._requotes(),
            *([("predecessor", self._dropped())] if found.dropped else []),
        ]
        for owner, said in sorted(odd, key=lambda pair: pair[0] != "own"):
            claims = found.oddities if owner in ("own", "predecessor") else found.rival_oddities
            claims.append(Claim(text=said.text, evidence=[said.id], grade="computed"))
        compared = [*found.deltas, *found.interim_deltas, *(delta for rival in found.rivals for delta in rival.deltas)]
        if any(delta.margin for delta in [*compared, *(delta for delta, _ in gaps)]):
            self._add(METHOD, ASSUMPTION, [])

    def rivals(self) -> None:
        """Every record, and for the first rival each difference too."""
        rivals = self.found.rivals
        for rival in rivals:
            rival.evidence = self._record(rival).id
        for nearest in rivals[:1]:
            text = (
                f"Of the rivals with a record in the tables of {self.found.model}, the nearest is "
                f"{rival_name(nearest)}: their scores differ by {nearest.distance:.1%} on average."
            )
            if nearest.nearest:
                self._add(NEAREST, text, [nearest.evidence], "mean of each gap as a share of the larger score")
            for delta in nearest.deltas:
                # The analyst may put another rival first, and an id must not change its meaning then.
                delta.evidence = self._delta(f"against {rival_name(nearest)}", nearest.name, delta).id

    def _record(self, rival: Rival) -> Evidence:
        model = model_in(self.found.model, rival.deltas[0].score)
        text = (
            f"Against {rival_name(rival)}, {model} has {record(rival)} on {plural(len(rival.deltas), 'score')} in its "
            f"makers' tables{shared_mode(rival.deltas)}. {noise_of(rival)}."
        )
        text += f" Left out: {omissions(rival)}." * bool(rival.left_out)
        cells = [score.evidence for delta in rival.deltas for score in (delta.score, delta.against)]
        return self._add(f"record {rival_name(rival)}", text, cells, "count of the differences by sign")

    def _delta(self, kind: str, rival: str, delta: Delta) -> Evidence:
        ours, theirs = delta.score, delta.against
        text = (
            f"On {titled(ours)}, {model_in(self.found.model, ours)} scores {valued(ours)} against "
            f"{model_in(rival, theirs)}'s {valued(theirs)}"
        )
        if table_of(ours) != table_of(theirs):
            text += ", each by its own report"
        return self._difference(f"{kind} {titled(ours)}", text, delta)

    def _independent(self, row: Independent, delta: Delta) -> Evidence:
        text = (
            f"On {titled(row.score)}, {self._place(row.score)} gives {row.score.model} {row.score.printed_value} "
            f"against the vendor's {valued(delta.against)}"
        )
        said = self._difference(f"independent {row.score.benchmark}", text, delta)
        delta.evidence = said.id
        return said

    def _difference(self, name: str, opening: str, delta: Delta) -> Evidence:
        unit = " points" if delta.margin else ""
        size = f"{figure(delta, abs(delta.change))}{unit} {'higher' if delta.change > 0 else 'lower'}"
        text = f"{opening}: {size if delta.change else 'level'}"
        if delta.change and not delta.direction:
            text += ", where lower is better" if delta.direction is False else "; which way is better is not known"
        formula = f"{delta.score.value:g} - {delta.against.value:g}"
        if delta.margin and delta.change:
            text += (
                f", which is {'within' if delta.verdict == 'within noise' else 'beyond'} noise for "
                f"{delta.margin.size:,} items (95% interval {interval(delta)}, a margin of ±{delta.margin.value:g})"
            )
            formula += f"; {delta.margin.formula}"
        cells = [delta.score.evidence, delta.against.evidence]
        if (recheck := delta.recheck) and delta.verdict == "in doubt":
            reading = "within noise" if recheck.verdict in ("level", "within noise") else f"a {recheck.verdict}"
            text += (
                f". That is in doubt: against the {recheck.against.printed_value} in {self._place(recheck.against)}, "
                f"the change is {change(recheck)}, which is {reading}"
            )
            formula += f"; {recheck.score.value:g} - {recheck.against.value:g}"
            cells.append(recheck.against.evidence)
        said = self._add(name, f"{text}.", cells, formula)
        if delta.margin:
            source = benchmark_named(delta.score.benchmark).size_source
            said = self.found.evidence[-1] = said.model_copy(update={"context": f"Benchmark size from {source}"})
        return said

    def _tally(self, name: str, rival: str, deltas: list[Delta], opening: str = "") -> None:
        counted = without_subscores(deltas)
        deltas = [delta for delta in counted if delta.direction is not None]
        if not deltas:
            return
        model, rival = (model_in(n, deltas[0].score) for n in (self.found.model, rival))
        better, worse = sum(d.gain > 0 for d in deltas), sum(d.gain < 0 for d in deltas)
        up, down = ("better", "worse") if any(d.direction is False for d in deltas) else ("higher", "lower")
        text = (
            f"{opening}Of the {plural(len(deltas), 'score')} that can be compared with {rival}'s, "
            f"{model} is {up} on {better}, {down} on {worse} and level on {len(deltas) - better - worse}"
        )
        verdicts = [delta.verdict for delta in deltas]
        real, noise = verdicts.count("gain") + verdicts.count("loss"), verdicts.count("within noise")
        doubted = verdicts.count("in doubt")
        if tested := real + noise + doubted:
            text += f"; of the {plural(tested, 'difference')} on benchmarks of known size, {real} "
            text += f"{'is' if real == 1 else 'are'} beyond noise and {noise} within noise"
            text += f", with {doubted} in doubt because {rival}'s own figure differs" * bool(doubted)
        if undirected := len(counted) - len(deltas):
            text += f"; that leaves out {plural(undirected, 'score')} for which it is not known which way is better"
        self._add(name, f"{text}.", [delta.evidence for delta in deltas], "count of the differences by sign")

    def _agreement(self) -> None:
        agreement = self.found.agreement
        if agreement.shared:
            text = (
                f"The model card and the paper agree on {agreement.agreeing:,} of the "
                f"{plural(agreement.shared, 'score')} that code could match between them. "
            )
            if agreement.unsettled:
                text += f"For {agreement.unsettled:,} more the paper prints another value, perhaps in another setting. "
            text += "Any others were not compared, and may differ."
            self._add(AGREEMENT, text, agreement.tables, "count of cells joined by model, benchmark and setting")

    def _conflict(self, conflict: Conflict) -> Evidence:
        first = conflict.scores[0]
        places = listed([f"{score.printed_value} in {self._place(score)}" for score in conflict.scores])
        text = f"The sources disagree on {first.model}'s {titled(first)} score: {places}{window_caveat(first)}."
        values = [score.value for score in conflict.scores]
        cells = [score.evidence for score in conflict.scores]
        return self._add(f"conflict {first.benchmark} {first.model}", text, cells, f"{max(values):g} - {min(values):g}")

    def _mismatch(self, mismatch: Mismatch) -> Evidence:
        first, second = (self.found.places[table] for table in mismatch.tables)
        text = (
            f"For {mismatch.model}, {first} and {second} differ on {mismatch.differing} of the "
            f"{plural(mismatch.shared, 'score')} that could be matched, so their settings may differ."
        )
        return self._add(f"mismatch {mismatch.model}", text, list(mismatch.tables), "count of cells that differ")

    def _misquote(self, misquote: Misquote) -> Evidence:
        score = misquote.score
        text = (
            f"The text of {misquote.place} puts {self.found.model} at {misquote.printed} on {score.benchmark}, but the "
            f"figure in {self._place(score)} is {score.printed_value}."
        )
        formula = f"{misquote.value:g} - {score.value:g}"
        return self._add(f"text {score.benchmark}", text, [misquote.evidence, score.evidence], formula)

    def _requotes(self) -> list[tuple[str, Evidence]]:
        """States each. Returns the telling ones with their owner: first those that put a gain or loss in doubt."""
        doubted = {(d.against.benchmark, d.against.value) for d in self.found.deltas if d.verdict == "in doubt"}
        telling: dict[str, list[tuple[bool, bool, Evidence]]] = {"predecessor": [], "baseline": []}
        for row in self.found.requotes:
            said, quoted = self._requote(row), row.quoted
            owner = "predecessor" if quoted.whose == "predecessor" else "baseline"
            decisive = owner == "predecessor" and (quoted.benchmark, quoted.value) in doubted
            if decisive or row.relative_gap >= TELLING_GAP:
                telling[owner].append((conditions_of(quoted).facets.get("stage") == "base", not decisive, said))
        return [
            (owner, said)
            for owner, rows in telling.items()
            for *_, said in sorted(rows, key=lambda row: row[:2])[:MOST_REQUOTES_TOLD]
        ]

    def _requote(self, row: Requote) -> Evidence:
        quoted, reported = row.quoted, row.reported
        gap = compare(reported, quoted)
        text = (
            f"{quoted.model} is quoted at {quoted.printed_value} on {titled(quoted)} in {self._place(quoted)}, "
            f"{figure(gap, abs(gap.change))} {'worse' if gap.gain > 0 else 'better'} than the "
            f"{reported.printed_value} that its own makers report{window_caveat(quoted)}."
        )
        formula = f"{reported.value:g} - {quoted.value:g}"
        return self._add(
            f"quoted {quoted.benchmark} {quoted.model}", text, [quoted.evidence, reported.evidence], formula
        )

    def _dropped(self) -> Evidence:
        dropped = self.found.dropped
        names = listed([score.benchmark for score in dropped[:MOST_DROPPED_NAMED]])
        text = (
            f"{self.found.predecessor} reported {plural(len(dropped), 'benchmark')} that the tables and text read for "
            f"{self.found.model} leave out{', among them' if len(dropped) > MOST_DROPPED_NAMED else ':'} {names}."
        )
        return self._add(DROPPED, text, [score.evidence for score in dropped], "benchmarks of one and not the other")

    def _place(self, score: Score) -> str:
        return self.found.places.get(table_of(score), "a leaderboard")

    def _add(self, name: str, text: str, inputs: list[str], formula: str = "") -> Evidence:
        stem = re.sub(r"[^a-z0-9]+", "-", name.removeprefix("calc.").lower().replace("+", " plus")).strip("-")
        taken = {said.locator for said in self.found.evidence}
        free = next(n for n in (stem, *(f"{stem}-{i + 2}" for i in range(len(taken)))) if n not in taken)
        self.found.evidence.append(computed(free, text, formula=formula, inputs=tuple(dict.fromkeys(inputs))))
        return self.found.evidence[-1]
