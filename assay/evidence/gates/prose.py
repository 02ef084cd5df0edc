"""The prose lint: our own rules on sentences, and slop-guard's on wording."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from assay.documents.sentences import split_sentences
from assay.evidence.gates.acronyms import USES, acronyms_in, words_only
from assay.evidence.gates.draft import Draft, paragraphs, statements
from assay.evidence.gates.framework import Fault, excerpt
from assay.evidence.inline import spans

AIM, MOST_WORDS, PARENTHESIS_WORDS, MOST_BOLD = 35, 38, 8, 2
QUOTED = re.compile(r"“[^”]*”|\"[^\"]*\"")
PARENTHESIS = re.compile(r"\(([^()]*)\)")
EM_DASH = re.compile(r"—| -- | – (?!\d)")
STACKED = re.compile(
    r"\*\*\*|!(?:\s|$)|\b(?:very|really|truly|extremely|incredibly|highly|absolutely),? "
    r"(?:very|really|truly|extremely|incredibly|remarkabl[ey]|impressive|unique|amazing)\b",
    re.IGNORECASE,
)
HYPE = re.compile(
    r"\b(?:game[- ]changer|blazing(?:ly)?[- ]fast|mind-blowing|world-class|best-in-class|quantum leap|"
    r"unprecedented|revolutioni[sz]\w+|astonishing\w*|incredibl[ey]|amazing\w*)\b",
    re.IGNORECASE,
)
HEDGE = re.compile(
    r"\b(?:arguably|(?:may|might|could) (?:potentially|possibly|perhaps)|to some extent|in some sense|"
    r"it (?:could|might|can) be (?:argued|said)|needless to say|it should be noted)\b",
    re.IGNORECASE,
)
LABELLED = re.compile(r"\s*\*\*[^*]{2,30}(?::\*\*|\*\*:)")
# slop-guard's rules on rhythm and density are for whole essays, and misfire on a paragraph.
SLOP_RULES = {"slop_word", "slop_phrase", "tone", "weasel", "ai_disclosure", "placeholder", "setup_resolution"}
TERMS_OF_ART = {"trajectory", "harness", "robust", "spectrum", "reshape", "landscape", "navigate", "collaborative"}


def _length(sentence: str) -> str | None:
    count = len(sentence.split())
    return f"has {count} words; split it to stay within {AIM}" if count > MOST_WORDS else None


def _dashes(sentence: str) -> str | None:
    return "has more than one em dash" if len(EM_DASH.findall(sentence)) > 1 else None


def _parentheses(sentence: str) -> str | None:
    longest = max((len(inner.split()) for inner in PARENTHESIS.findall(sentence)), default=0)
    return f"has {longest} words in parentheses; make them a sentence" if longest >= PARENTHESIS_WORDS else None


def _wording(pattern: re.Pattern[str], what: str) -> Callable[[str], str | None]:
    return lambda sentence: f"has {what}: “{found[0].strip()}”" if (found := pattern.search(sentence)) else None


SENTENCE_RULES = (
    _length,
    _dashes,
    _parentheses,
    _wording(STACKED, "stacked emphasis"),
    _wording(HYPE, "hype"),
    _wording(HEDGE, "an empty hedge"),
)


def lint_paragraph(text: str) -> list[str]:
    """What to mend, worded for the writer. Code, math and quoted words are left alone."""
    own = QUOTED.sub("“x”", words_only(text))
    problems = [
        f"{excerpt(sentence, 60)} {problem}."
        for sentence in split_sentences(own)
        for rule in SENTENCE_RULES
        if (problem := rule(sentence))
    ]
    if sum(span.bold and span.kind == "text" for span in spans(text)) > MOST_BOLD:
        problems.append(f"{excerpt(text, 60)} has stacked emphasis: bold at most {MOST_BOLD} terms in a paragraph.")
    if LABELLED.match(text):
        problems.append(f"{excerpt(text, 60)} opens with a label; write flowing prose.")
    return problems + _slop(own)


def _slop(text: str) -> list[str]:
    from slop_guard import DEFAULT_HYPERPARAMETERS, analyze_text

    # It passes over very short texts unread.
    padding = " x" * max(0, DEFAULT_HYPERPARAMETERS.short_text_word_count - len(text.split()))
    return list(
        dict.fromkeys(
            f"“{found['match']}” is filler or hype; say the plain thing."
            for found in analyze_text(text + padding)["violations"]
            if found["rule"] in SLOP_RULES and found["match"].lower() not in TERMS_OF_ART
        )
    )


def prose(draft: Draft) -> Iterator[Fault]:
    """In a report that no model wrote, only what was added by hand is linted."""
    built = {p.text for p in paragraphs(draft.edits.earlier if draft.edits else draft.report) if not draft.written}
    for paragraph in paragraphs(draft.report):
        if paragraph.text not in built:
            yield from (Fault(problem, paragraph.section) for problem in lint_paragraph(paragraph.text))
    if draft.written:
        yield from _acronyms(draft)


def _acronyms(draft: Draft) -> Iterator[Fault]:
    everywhere = Counter(name for part in statements(draft.report) for name in acronyms_in(part.text))
    uses = Counter(name for paragraph in paragraphs(draft.report) for name in acronyms_in(paragraph.text))
    seen: set[str] = set()
    for paragraph in paragraphs(draft.report):
        for name in dict.fromkeys(name for name in acronyms_in(paragraph.text) if name not in seen):
            seen.add(name)
            introduced = re.search(rf"\w \({name}s?\)", words_only(paragraph.text))
            explained = re.search(
                rf"\({name}s?\b|\bor {name}\b|\b{name}s?(?: \(|,? (?:short|stands) for)", paragraph.text
            )
            if introduced and everywhere[name] < USES:
                yield Fault(f"{name} is introduced but used under {USES} times; keep the full name.", paragraph.section)
            elif not explained and uses[name] >= USES:
                yield Fault(f"{name} is not spelled out at its first use.", paragraph.section)
