"""Scores quoted in a release's running text that its own tables do not bear out."""

import re
from collections.abc import Iterator

from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Dossier
from assay.evidence.model import Score
from assay.evidence.scores import benchmark_named, conditions_of, find_benchmarks, parse_model
from assay.release.triangulation.model import Misquote

FLOOR = r"(?P<floor>(?:over|above|more than|exceed\w*|surpass\w*) )"
NUMBER = r"(?<![\d.+±-])(?P<number>\d\d(?:\.\d+)?)"
# A figure just before a benchmark's name: "over 86% on the", "79.8% Pass@1 on".
BEFORE = re.compile(rf"{FLOOR}?{NUMBER}(?P<percent> ?%)? (?:pass@1 |accuracy |win rate )?on (?:the )?$", re.IGNORECASE)
# In a sentence about one benchmark, a bound anywhere after its name.
AFTER = re.compile(rf"{FLOOR}{NUMBER}(?P<percent> ?%)", re.IGNORECASE)
MODEL_NAME = re.compile(r"\b[A-Za-z][A-Za-z-]*\d[\w.-]*\w|\b[A-Za-z][A-Za-z-]*\d")
# Further from the table than this, a figure is more likely another model's or another run's than a slip.
NEAR = 2.0


def misquotes_in(dossier: Dossier, published: list[Score]) -> list[Misquote]:
    found: dict[tuple[str, float], Misquote] = {}
    for holding in dossier.about(dossier.model_id, "card", "paper"):
        for passage in holding.document.passages:
            for sentence in split_sentences(passage.text) if passage.kind != "code" else []:
                for quoted, score in _unmatched(sentence, published):
                    printed = f"{quoted['floor'] or ''}{quoted['number']}{quoted['percent'] or ''}"
                    misquote = Misquote(
                        printed=printed,
                        value=float(quoted["number"]),
                        evidence=f"{holding.alias}.{passage.id}",
                        place="the model card" if holding.role == "card" else "the paper",
                        score=score,
                    )
                    found.setdefault((score.benchmark, misquote.value), misquote)
    return list(found.values())


def _unmatched(sentence: str, published: list[Score]) -> Iterator[tuple[re.Match[str], Score]]:
    mentions = find_benchmarks(sentence)
    for mention in mentions:
        quoted = BEFORE.search(sentence[: mention.start])
        if not quoted and len(mentions) == 1:
            quoted = AFTER.search(sentence, mention.end)
        if not quoted:
            continue
        value, digits = float(quoted["number"]), len(quoted["number"].partition(".")[2])
        tabled = [s for s in published if mention.name in (s.benchmark, benchmark_named(s.benchmark).part_of)]
        own = [s for s in tabled if s.whose == "own" and not conditions_of(s).qualifiers]
        if quoted["floor"]:
            borne_out = any(score.value >= value for score in own)
        else:
            borne_out = any(abs(score.value - value) < 10.0**-digits - 1e-9 for score in tabled)
        nearest = min(own, key=lambda score: abs(score.value - value), default=None)
        if (
            nearest
            and not borne_out
            and abs(nearest.value - value) <= NEAR
            and _is_about(sentence[: quoted.start()], nearest)
        ):
            yield quoted, nearest


def _is_about(before: str, score: Score) -> bool:
    """Whether the last model named before the figure is the score's own."""
    names = [name for name in MODEL_NAME.findall(before) if not find_benchmarks(name)]
    return bool(names) and parse_model(names[-1]).words == parse_model(score.model).words
