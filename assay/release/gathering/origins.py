"""Whether a paper's title and abstract show that it is where a name comes from, and not one of its users."""

import re

from assay.documents.sentences import split_sentences
from assay.release.gathering.citations import Name, mentions, plain, spaced, spelled_out, titled_for
from assay.sources.arxiv import Record

# "We propose a X" makes one more of a known kind.
_INTRODUCES = r"\b(?:introduce|propose|present|call|called|dub|dubbed|named|termed) (?:the )?"
_CLAIMS_NOVELTY = re.compile(r"\b(?:introduc|propos|design|develop|novel|new\b|innovative|call|dub|named|termed)")
# "We introduce X, a Mixture-of-Experts (MoE) language model" introduces X alone.
_DESCRIBES_A_MODEL = re.compile(r"(?: \S+){0,3}? (?:models?|llms?)\b")


def originates(record: Record, name: Name) -> bool:
    """Enough without a citation: the paper is named for it, or says outright that it introduces it."""
    if not name.long:
        long = spelled_out(name.short, record.abstract)
        return titled_for(record.title, name) or bool(long and originates(record, Name(long, name.short)))
    if titled_for(record.title, name):
        return mentions(f"{record.title} {record.abstract}", name.long)
    return bool(re.search(_INTRODUCES + spaced(name.long).pattern, plain(record.abstract)))


def bears_out(record: Record, name: Name, citations: int) -> bool:
    """For the paper that the sources cite for the name. Authors often cite a well-known user, not the origin."""
    if titled_for(record.title, name) or originates(record, name):
        return True
    if not any(mentions(f"{record.title} {record.abstract}", form) for form in name.forms):
        # Names are often given later, by others. Then the title must spell it out, or the sources repeat it.
        initials = "".join(word[0] for word in plain(record.title).split())
        return citations > 1 or (len(name.short) > 2 and name.short.lower() in initials)
    title = plain(record.title)
    if named := [form for form in name.forms if _stands_alone(title, form)]:
        # With words before it, as in "Faster X", the title may be a follower's.
        return any(spaced(form).match(title) for form in named)
    return any(
        _stands_alone(sentence[claim.end() :], form)
        for sentence in map(plain, split_sentences(record.abstract))
        if (claim := _CLAIMS_NOVELTY.search(sentence))
        for form in name.forms
    )


def _stands_alone(words: str, form: str) -> bool:
    return any(not _DESCRIBES_A_MODEL.match(words, found.end()) for found in spaced(form).finditer(words))
