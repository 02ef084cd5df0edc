"""Chooses a source's most telling sentences by rule. This is all the reading there is without a model."""

import re
from collections.abc import Iterable
from functools import lru_cache

from assay.documents.sentences import split_sentences
from assay.evidence.model import Claim, Evidence
from assay.evidence.quantities import find_quantities
from assay.release.retrieval.briefs import Fact, Topic


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.I)


# In order of precedence. A section's title counts as much as two words of the sentence.
TOPIC_CUES: dict[Topic, re.Pattern[str]] = {
    "limitations": _cue(
        r"limitation|caveat|falls? short|shortcoming|drawback|unsuccessful|\bfail(?:s|ed|ure)|future work|\brisks?\b"
        r"|\bsafety|harmful|hallucinat|struggl|not (?:yet |been )?(?:supported|recommend)|\bbias(?:es|ed)\b|局限|风险"
    ),
    "training": _cue(
        r"train|\bdata(?:sets?)?\b|corpus|fine-?tun|reinforcement|\bRL\b|\bSFT\b|reward|distill|optimi[sz]er"
        r"|learning rate|batch size|GPU hours|\bloss\b|alignment|rejection sampling|训练|数据"
    ),
    "architecture": _cue(
        r"architect|attention|\bexperts?\b|\blayers?\b|parameters|encoder|decoder|embedding|tokenizer|\bheads?\b"
        r"|positional|normali[sz]ation|hidden|\bMoE\b|架构|参数"
    ),
    "benchmarks": _cue(r"benchmark|evaluat|outperform|\bscor(?:e|ing)|accuracy|baseline|\bresults?\b|pass@|评测|测试"),
    "deployment": _cue(
        r"deploy|inference|serving|vllm|sglang|licen[cs]e|\bGPUs?\b|memory|quanti[sz]|usage|temperature|\bsupports?\b"
        r"|throughput|latency|\brun\b|recommend|commercial|languages|\btools?\b|部署|推理|支持|协议"
    ),
}
_ANNOUNCES = _cue(
    r"\bwe (?:also |further |first )?(?:propose|introduce|present|design|develop|pioneer|adopt|employ|use|find|observe)"
    r"|\bnovel\b|for the first time|\bunlike\b|compared (?:to|with)|instead of|\bonly\b|\bkey\b|推出|支持"
)
_POINTS_ELSEWHERE = _cue(
    r"\b(?:tables?|figures?|fig|sections?|appendix|eq|equation|algorithm)\.? ?\(?[A-Z]?\d|§|as follows|following"
    r"|\bbelow\b|\brefer to\b|\bsee\b|click|contact|\bcite\b|https?:|^(?:where|this|these|it|they|here)\b"
)
OPENING = _cue(r"abstract|introduction|overview|highlight|summary|conclusion|features|介绍")
_USAGE = _cue(r"usage|quick ?start|how to|install|best practice|\brun\b|使用|运行")
# Sections that hold other work, navigation, announcements, or sample prompts and outputs.
_ASIDE = _cue(
    r"related work|acknowledg|citation|contact|contributors|author|contents|\bnews\b"
    r"|showcase|examples?\b|\bdemos?\b|示例"
)
# Settings, commands, banners that open with a symbol, rows of links, and Markdown or HTML that no reader took apart.
_NOT_PROSE = re.compile(r"^[a-z_.]+:|\s--\w|\w_\w+[:=]|^[^\w\"'“‘(\[$]|\s[|#]+\s|\*\*|```|\]\(|</?[a-z]+[ />]")
_COINED = re.compile(r"\([A-Za-z]*[A-Z][\w-]*[A-Z]s?\)")
_WORD = re.compile(r"[a-z0-9]+(?:\.\d+)?|[\u4e00-\u9fff]")
SHORTEST, LONGEST = 7, 75
LONGEST_LABEL = 5
MOST_DOLLARS = 6  # three formulas
WORTH_KEEPING = 2.0
RESTATED = 0.4
REPEAT = 0.65  # the share of a sentence's words that, found in one other sentence, make it a repeat


def excerpts_of(items: Iterable[Evidence], limit: int, topic: Topic | None = None) -> list[Fact]:
    """The best sentences, in reading order. With `topic`, all are filed under it."""
    facts = [
        Fact(claim=Claim(text=sentence, evidence=[item.id]), topic=filed, weight=weight)
        for item in items
        for sentence in quotable(item)
        if (weight := _weight(sentence, _headings(item))) >= WORTH_KEEPING
        if (filed := topic or topic_of(sentence, _headings(item)))
        if filed != "limitations" or admits_a_limit(sentence, _headings(item))
    ]
    return best_of(facts, limit)


def quotable(item: Evidence) -> list[str]:
    """The sentences of a passage that are the makers' own prose, and can stand alone."""
    if item.kind != "passage" or _ASIDE.search(item.context):
        return []
    return list(_prose_in(item.text))


@lru_cache(maxsize=4096)
def _prose_in(text: str) -> tuple[str, ...]:
    return tuple(
        sentence
        for sentence in split_sentences(text)
        if SHORTEST <= len(_WORD.findall(sentence.lower())) <= LONGEST
        and sentence.count("$") <= MOST_DOLLARS
        and not sentence.endswith((":", "："))
        and not _NOT_PROSE.search(sentence)
    )


def best_of(facts: list[Fact], limit: int, already: Iterable[str] = ()) -> list[Fact]:
    """The weightiest facts that repeat neither each other nor the texts in `already`, in their given order."""
    said = [words_of(text) for text in already]
    kept: list[int] = []
    for index in sorted(range(len(facts)), key=lambda index: -facts[index].weight):
        words = words_of(facts[index].claim.text)
        if len(kept) < limit and not any(len(words & other) > REPEAT * len(words) for other in said):
            kept.append(index)
            said.append(words)
    return [facts[index] for index in sorted(kept)]


def closest_sentence(text: str, items: Iterable[Evidence]) -> Claim | None:
    """The sentence of these passages that `text` restates, if it restates one."""
    wanted = words_of(text)
    sentences = [(item.id, s) for item in items if item.kind == "passage" for s in split_sentences(item.text)]
    name, sentence = max(sentences, key=lambda pair: len(wanted & words_of(pair[1])), default=("", ""))
    close = len(wanted & words_of(sentence)) > RESTATED * len(wanted) and len(sentence.split()) <= LONGEST
    return Claim(text=sentence, evidence=[name]) if close else None


def admits_a_limit(sentence: str, context: str) -> bool:
    """A risk that a method averts, or a conclusion that also speaks of future work, is no limitation."""
    cue = TOPIC_CUES["limitations"]
    headed = bool(cue.search(context)) and bool(cue.search(sentence) or not OPENING.search(context))
    # An introduction speaks of the limitations of earlier work.
    return headed or ("limitation" in sentence.casefold() and not OPENING.search(context))


def topic_of(sentence: str, context: str) -> Topic | None:
    """None if neither its words nor its headings show what it is about."""
    if _USAGE.search(context) and not TOPIC_CUES["limitations"].search(context):
        return "deployment"
    headed = [[topic for topic, cue in TOPIC_CUES.items() if cue.search(title)] for title in context.split(" > ")]
    nearest = next(filter(None, reversed(headed)), [])
    hits = {topic: len(cue.findall(sentence)) + 2 * (topic in nearest) for topic, cue in TOPIC_CUES.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] else None


def _headings(item: Evidence) -> str:
    """The titles above a passage, and the run-in heading that it opens with."""
    label, colon, _ = item.text.partition(": ")
    return f"{item.context} > {label}" if colon and len(label.split()) <= LONGEST_LABEL else item.context


def _weight(sentence: str, context: str) -> float:
    figures = [quantity for quantity in find_quantities(sentence) if not quantity.is_year and not quantity.spelled]
    return (
        min(len(figures), 3)
        + any(quantity.value >= 1000 or quantity.unit for quantity in figures)
        + 1.5 * bool(_ANNOUNCES.search(sentence))
        + bool(_COINED.search(sentence))
        + 1.5 * bool(not context or OPENING.search(context))
        + 2 * bool(TOPIC_CUES["limitations"].search(context.split(" > ")[-1]))
        + bool(TOPIC_CUES["limitations"].search(sentence))
        - 2 * bool(_POINTS_ELSEWHERE.search(sentence))
        - 0.5 * sentence.count("et al")
    )


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
