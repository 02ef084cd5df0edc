"""LaTeX source as tokens, without its comments, and a stream that reads arguments from them as TeX does."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["command", "text", "space", "par", "mark", "parameter", "raw", "verbatim"]
VERBATIM = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "spverbatim", "tcblisting")
_LONGEST_ARGUMENT = 5000
_UNPRINTED = ("comment", "CCSXML", "filecontents", "filecontents*")
_VERBATIM_OPTIONS = re.compile(r"[ \t]*(?:\[(?:[^\[\]]|\[[^\]]*\])*\])?(?:\{[^\n]*\})?[ \t]*\n")
_ESCAPE = re.compile(r"\\([_%#&~])")


class Token(NamedTuple):
    kind: Kind
    text: str
    """A command keeps its backslash. A `mark` is one character with a meaning to TeX, and `raw` is literal text."""
    file: str = ""
    line: int = 0
    depth: int = 0
    """How many macro calls or includes it came through."""


@lru_cache(maxsize=8)
def _pattern(verbatim: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, (*verbatim, *_UNPRINTED)))
    return re.compile(
        r"(?P<text>[^\\{}$&#^_~%\s\[\]*]+)|(?P<par>[ \t]*\n\s*\n\s*)|(?P<space>\s+)"
        r"|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)"
        rf"|\\begin\s*\{{(?P<name>{names})\}}(?P<verbatim>.*?)(?:\\end\s*\{{(?P=name)\}}|\Z)"
        r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])(?P<raw>[^\n]{0,500}?)(?P=fence)"
        r"|(?P<linker>\\(?:url|href))\s*\{(?P<address>(?:[^{}\\#\n]|\\[_%#&~]|#(?!\d))*+)\}"
        r"|(?P<command>\\[A-Za-z@]+)[ \t]*+(?:\n[ \t]*+(?!\n))?|(?P<symbol>\\.)|(?P<parameter>#+[1-9])|(?P<mark>.)",
        re.S,
    )


def tokenize(source: str, file: str = "", *, depth: int = 0, verbatim: tuple[str, ...] = VERBATIM) -> list[Token]:
    tokens: list[Token] = []
    line = 1
    for match in _pattern(verbatim).finditer(source):
        found: list[tuple[Kind, str]] = []
        match kind := match.lastgroup:
            case "text" | "mark" | "command" | "parameter" | "raw":
                found = [(kind, match[kind])]
            case "space" | "par":
                found = [(kind, " ")]
            case "symbol":
                found = [("command", "\\ " if match[0][1].isspace() else match[0])]
            case "address":
                address = _ESCAPE.sub(r"\1", match["address"])
                found = [("command", match["linker"]), ("mark", "{"), ("raw", address), ("mark", "}")]
            case "verbatim" if match["name"] not in _UNPRINTED:
                options = _VERBATIM_OPTIONS.match(match["verbatim"])
                found = [("verbatim", match["verbatim"][options.end() if options else 0 :])]
        tokens += [Token(*each, file, line, depth) for each in found]
        line += match[0].count("\n")
    return tokens


def is_mark(token: Token | None, text: str) -> bool:
    return token is not None and token.text == text and token.kind == "mark"


def source_of(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX again."""
    pieces: list[str] = []
    after_word = False
    for token in tokens:
        pieces.append(f" {token.text}" if after_word and token.kind == "text" else token.text)
        after_word = token.kind == "command" and token.text[-1].isalpha()
    return "".join(pieces).strip()


class Stream:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._waiting = list(reversed(tokens))
        self._reach = _LONGEST_ARGUMENT

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def take(self) -> Token:
        return self._waiting.pop()

    def peek(self) -> Token | None:
        return self._waiting[-1] if self._waiting else None

    def push(self, tokens: Sequence[Token]) -> None:
        self._waiting.extend(reversed(tokens))

    def skip_spaces(self) -> None:
        while self._waiting and self._waiting[-1].kind == "space":
            self._waiting.pop()

    def accept(self, mark: str) -> bool:
        """Takes the mark if only spaces stand before it."""
        index = len(self._waiting) - 1
        while index >= 0 and self._waiting[index].kind == "space":
            index -= 1
        if index < 0 or not is_mark(self._waiting[index], mark):
            return False
        del self._waiting[index:]
        return True

    def drop(self, pattern: re.Pattern[str]) -> str:
        """Takes what the pattern matches at the start of the next word."""
        token = self.peek()
        match = pattern.match(token.text) if token and token.kind == "text" else None
        if not (token and match):
            return ""
        self.take()
        if rest := token.text[match.end() :]:
            self.push([token._replace(text=rest)])
        return match[0]

    def group(self) -> list[Token]:
        """The rest of a group whose opening brace has been taken."""
        tokens: list[Token] = []
        depth = 0
        while self._waiting:
            token = self._waiting.pop()
            if token.kind == "mark":
                depth += (token.text == "{") - (token.text == "}")
                if depth < 0:
                    break
            tokens.append(token)
        return tokens

    def argument(self) -> list[Token]:
        """A braced group, or else one command or character."""
        self.skip_spaces()
        token = self.peek()
        if token is None or token.kind == "par" or is_mark(token, "}"):
            return []
        self.take()
        if is_mark(token, "{"):
            return self.group()
        if token.kind == "text" and len(token.text) > 1:
            self.push([token._replace(text=token.text[1:])])
            return [token._replace(text=token.text[0])]
        return [token]

    def word(self) -> str:
        """An argument that is a name."""
        return source_of(self.argument())

    def option(self) -> list[Token] | None:
        """A `[...]` argument, if one follows."""
        start = self.peek()
        if start is None or not self.accept("["):
            return None
        tokens = self.until("]")
        if tokens is None:
            self.push([start._replace(kind="text", text="[")])
        return tokens

    def until(self, end: str) -> list[Token] | None:
        """What stands before `end`, outside braces and in this paragraph. If it is not there, nothing is taken."""
        depth = 0
        for index in range(len(self._waiting) - 1, max(-1, len(self._waiting) - self._reach), -1):
            token = self._waiting[index]
            if depth == 0 and (end in token.text if token.kind == "text" else token.text == end):
                tokens = self._waiting[:index:-1]
                before, _, after = token.text.partition(end)
                self._waiting[index:] = [token._replace(text=after)] if after else []
                return [*tokens, token._replace(text=before)] if before else tokens
            depth += is_mark(token, "{") - is_mark(token, "}")
            if depth < 0 or (depth == 0 and token.kind == "par"):
                break
        else:  # each long search in vain shortens the next, so a flood of openers is not quadratic
            self._reach = max(50, self._reach * 9 // 10)
        return None
