"""Conditions that a sentence puts on a score. With nothing cited, the score's table or the sources must state each."""

import re

from assay.evidence.parser.lexicon import Lexicon
from assay.evidence.parser.polarity import denied, without_denials
from assay.evidence.parser.scorebook import Entry, Scorebook, label_terms, sole_setting, stated_tags
from assay.evidence.parser.words import PLAIN, find_terms
from assay.evidence.scores.conditions import SEVERAL_TRIES

VOTING = re.compile(r"\b(?:majority|vot(?:e|es|ing)|self-consistency)\b", re.IGNORECASE)
TRIES = re.compile(r"\b(\d+) (?:samples|runs|votes|tries|attempts)\b")
SHOTS = re.compile(r"\b(\d+|zero)[- ]shot", re.IGNORECASE)
MEANS = re.compile(
    r"\b(?:[Ww]ith|[Uu]sing) (?!an? (?:score|rating|\S+ of)\b)"
    r"(chain of thought|(?:(?!(?:on|in|at|and|of)\b)[a-z-]+\b ?){1,3})"
)
IN_THE_CLAUSE = r"(?:(?!\. |;|\n| while ).){0,120}?"


def unstated(text: str, entry: Entry, book: Scorebook, lexicon: Lexicon) -> str:
    """The first condition in a text that nothing states for a score."""
    twins = book.twins(entry)
    labels = frozenset[str]().union(*(twin.labels for twin in twins))
    stated = labels.union(*(twin.surroundings for twin in twins))
    title = r"\W?".join(map(re.escape, re.findall(r"[A-Za-z]+|\d+", entry.score.benchmark)[:2]))
    kept = without_denials(text)
    if (left_out := {term[:4] for term in denied(text)}) and left_out <= entry.labels and not entry.is_denial:
        return "" if stated_tags(text) and not stated_tags(kept) else "without that"
    metric = sole_setting(kept).get("metric", "")
    if (SEVERAL_TRIES.match(metric) or VOTING.search(kept)) and not any(twin.is_pooled for twin in twins):
        return "" if label_terms("majority voting") & stated else "from several tries"
    if (tries := TRIES.search(kept)) and (printed := {label for label in labels if label[0] == "@"} - {"@1"}):
        return "" if f"@{tries[1]}" in printed else f"over {tries[0]}"
    if (shots := SHOTS.search(kept)) and not any("shot" in twin.score.setting for twin in twins):
        told = re.findall(rf"(?i){title}{IN_THE_CLAUSE}{SHOTS.pattern}", lexicon.raw)
        if _count(shots[1]) not in map(_count, told):
            return f"as {shots[0]}"
    for means in MEANS.finditer(kept):
        terms = [term for term in find_terms(means[1]) if term.text not in PLAIN and lexicon.count(term.text)]
        # A table that is silent on prompting conflicts with no CoT tag, so that one has to be found stated here.
        settings = set(stated_tags(text[means.start() : means.end() + 12])) - {"CoT"}
        if not terms or settings or VOTING.search(means[1]):
            continue
        word = re.escape(means[1][terms[0].start : terms[0].end])
        is_told = re.search(rf"(?i){title}{IN_THE_CLAUSE}{word}|{word}{IN_THE_CLAUSE}{title}", lexicon.raw)
        words = {term.text[:4] for term in terms}
        is_anothers = any(words & each.labels for each in book.of_the_model(entry) if each.table == entry.table)
        if not words & labels and (is_anothers or not (is_told or words & stated)):
            return f"with {means[1].strip()}"
    return ""


def _count(shots: str) -> int:
    return int(shots) if shots.isdigit() else 0
