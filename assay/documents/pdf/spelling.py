"""Joining lines into text: a hyphen at a line's end is dropped only where it broke a word."""

import re
from collections import Counter
from collections.abc import Iterable

from assay.documents.pdf.page import Page

TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
LAST_WORD = re.compile(r"([^\W\d_]+)-$")
FIRST_WORD = re.compile(r"[^\W\d_]+")
OPEN_ADDRESS = re.compile(r"(https?:|www\.)\S*$")
ADDRESS_TAIL = re.compile(r"[\w~%#?&=/-]\S*")
UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
BROKEN_BEFORE_HYPHEN = re.compile(r"-(?:[A-Z]|\d+[A-Za-z-])")
CONJUNCTIONS = {"and", "or"}
COMPOUND_HEADS = {"self", "non", "cross", "well", "high", "low", "long", "fine", "open", "zero", "few", "large", "end"}
COMPOUND_TAILS = {"based", "level", "wise", "scale", "specific", "free", "aware", "like", "shot", "only", "driven"}


class Speller:
    """Decides by how the document spells the same word where no line break falls."""

    def __init__(self, pages: list[Page]) -> None:
        self._seen: Counter[str] = Counter()
        self._addresses = {anchor.url for page in pages for anchor in page.anchors}
        broken = False
        for line in (line for page in pages for line in page.lines):
            tokens = TOKEN.findall(line.text.lower())[broken:]
            broken = line.text.endswith("-")
            for token in tokens[: len(tokens) - broken]:
                parts = token.split("-")
                self._seen.update(parts)
                self._seen.update(f"{parts[i]}-{parts[i + 1]}" for i in range(len(parts) - 1))

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, lines):
            if parts:
                tail = "".join(parts[-4:]).rpartition(" ")[2]
                if self._breaks_word(tail, line):
                    parts[-1] = parts[-1][:-1]
                elif not self._runs_on(tail, line):
                    parts[-1] += " "
            parts.append(line)
        return "".join(parts)

    def _breaks_word(self, tail: str, line: str) -> bool:
        before, after = LAST_WORD.search(tail[-60:]), FIRST_WORD.match(line)
        if not before or not after or OPEN_ADDRESS.search(tail):
            return False
        head, rest = before[1].lower(), after[0].lower()
        solid, hyphenated = self._seen[head + rest], self._seen[f"{head}-{rest}"]
        if solid or hyphenated:
            return solid > hyphenated
        if rest in CONJUNCTIONS or after[0].istitle() or after[0].isupper() != before[1].isupper() or len(head) == 1:
            return False
        if (head in COMPOUND_HEADS and self._seen[rest]) or rest in COMPOUND_TAILS:
            return False
        both_words = len(head) > 3 and len(rest) > 3 and self._seen[head] and self._seen[rest]
        return not both_words

    def _runs_on(self, tail: str, line: str) -> bool:
        """Whether the next line follows with no space."""
        first = line.partition(" ")[0]
        if address := OPEN_ADDRESS.search(tail):
            whole = (address[0] + first).rstrip(".,;)")
            if any(known.startswith(whole) for known in self._addresses):
                return True
            if address[0].rstrip(".,;)") in self._addresses or not ADDRESS_TAIL.fullmatch(first):
                return False
            return tail[-1] in "/-_:=" or (tail[-1] == "." and not first[0].isupper() and "/" in first)
        if tail[-1:] in ("-", "–", "—", "/") and len(tail) > 1:
            return first not in CONJUNCTIONS
        if BROKEN_BEFORE_HYPHEN.match(first) and tail[-1:].isalnum():
            return True
        return bool(UNSPACED.match(tail[-1:]) and UNSPACED.match(first))
