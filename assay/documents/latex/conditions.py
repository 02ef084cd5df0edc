"""TeX's conditionals, so that text switched off with `\\iffalse` or a flag is not read as the paper's."""

import operator
import re
from collections.abc import Callable

from assay.documents.latex.macros import Definitions
from assay.documents.latex.tokens import Stream, Token, is_mark, source_of
from assay.documents.latex.vocabulary import SIGNATURES
from assay.documents.tables import is_number

_PRIMITIVES = frozenset({"\\if", "\\ifx", "\\ifnum", "\\ifdim", "\\ifdefined", "\\ifmmode", "\\iftrue", "\\iffalse"})
_COMPARISON = re.compile(r"(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})")
_RELATIONS: dict[str, Callable[[int, int], bool]] = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SETTER = re.compile(r"\\(.+)(true|false)")
_FLAG_TEST = re.compile(r"\\boolean\{(\w+)\}")
_EQUAL_TEST = re.compile(r"\\equal\{(.*)\}\{(.*)\}")


class Conditions:
    """A test that cannot be decided counts as true, unless its branches print different figures: then neither is read.

    `push` puts tokens back on a stream, and counts them against the paper's limit.
    """

    def __init__(self, macros: Definitions, push: Callable[[Stream, list[Token]], None], warnings: list[str]) -> None:
        self._macros, self._push, self._warnings = macros, push, warnings
        self._flags = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True, "\\ifpdf": True}

    def handle(self, token: Token, stream: Stream) -> bool:
        """Acts on the command, if it is one of the conditionals'."""
        name = token.text
        if name == "\\newif":
            self._flags[stream.word()] = False
        elif name in ("\\toggletrue", "\\togglefalse", "\\newtoggle", "\\newboolean"):
            self._flags[f"\\if{stream.word()}"] = name == "\\toggletrue"
        elif name in ("\\setboolean", "\\settoggle"):
            flag = stream.word()
            self._flags[f"\\if{flag}"] = stream.word() == "true"
        elif name in ("\\iftoggle", "\\ifthenelse"):
            holds, first, second = self._packaged_test(stream.word()), stream.argument(), stream.argument()
            if holds is not None or not self._in_doubt(token, first, second):
                stream.push(second if holds is False else first)
        elif (setter := _SETTER.fullmatch(name)) and f"\\if{setter[1]}" in self._flags:
            self._flags[f"\\if{setter[1]}"] = setter[2] == "true"
        elif name == "\\else" or self._opens(name, stream):
            if (holds := name != "\\else" and self._test(name, stream)) is None:
                self._take_undecided(token, stream)
            elif not holds:
                self._branch(stream)
        else:
            return name == "\\fi"
        return True

    def _opens(self, name: str, stream: Stream) -> bool:
        if name in self._flags or name in _PRIMITIVES:
            return True
        return name.startswith("\\if") and name not in ("\\iff", *self._macros) and not is_mark(stream.peek(), "{")

    def _test(self, name: str, stream: Stream) -> bool | None:
        if name in ("\\if", "\\ifx"):
            return self._meaning(stream.word()) == self._meaning(stream.word())
        if name == "\\ifdefined":
            return self._meaning(stream.word()) is not None
        if name in ("\\ifnum", "\\ifdim"):
            return self._comparison(stream)
        return self._flags.get(name)

    def _meaning(self, name: str) -> str | None:
        if name in self._macros:
            return source_of(self._macros[name].body)
        return name if name in SIGNATURES or not name.startswith("\\") else None

    def _comparison(self, stream: Stream) -> bool | None:
        test = ""
        for _ in range(5):
            if not stream or re.search(r"[<=>].", test):
                break
            text = stream.take().text.strip()
            test += self._meaning(text) or text
        match = _COMPARISON.match(test)
        return _RELATIONS[match[2]](int(match[1]), int(match[3])) if match else None

    def _packaged_test(self, test: str) -> bool | None:
        if equal := _EQUAL_TEST.fullmatch(test):
            return self._meaning(equal[1]) == self._meaning(equal[2])
        flag = _FLAG_TEST.fullmatch(test)
        return self._flags.get(f"\\if{flag[1] if flag else test}")

    def _take_undecided(self, test: Token, stream: Stream) -> None:
        first = self._branch(stream)
        second = self._branch(stream) if first and first[-1].text == "\\else" else []
        both = [*first, *second]
        if not (both and both[-1].text == "\\fi" and self._in_doubt(test, first, second)):
            self._push(stream, both)

    def _in_doubt(self, test: Token, first: list[Token], second: list[Token]) -> bool:
        if test.file.endswith((".sty", ".cls")) or _figures(first) == _figures(second):
            return False
        self._warnings.append(f"Text under {test.text} in {test.file} was left out: the paper may not print it.")
        return True

    def _branch(self, stream: Stream) -> list[Token]:
        """Takes the tokens up to and with the next `\\else` or `\\fi` of this conditional."""
        taken, depth = list[Token](), 0
        while stream:
            taken.append(token := stream.take())
            if token.kind != "command" or (len(taken) > 1 and taken[-2].text == "\\newif"):
                continue
            if depth == 0 and token.text in ("\\else", "\\fi"):
                break
            if token.text.startswith("\\if") or token.text == "\\fi":
                depth += -1 if token.text == "\\fi" else self._opens(token.text, stream)
        return taken


def _figures(tokens: list[Token]) -> set[str]:
    """Those of the running text. One in braces is as likely to be a width or a colour."""
    found, depth = set(), 0
    for token in tokens:
        depth += is_mark(token, "{") - is_mark(token, "}")
        if not depth and token.kind == "text" and is_number(word := token.text.rstrip(".,;")):
            found.add(word)
    return found
