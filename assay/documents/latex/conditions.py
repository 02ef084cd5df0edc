"""TeX's conditionals, so that text switched off with `\\iffalse` or a flag is not read as the paper's."""

import operator
import re
from collections.abc import Callable

from assay.documents.latex.macros import Definitions
from assay.documents.latex.tokens import Stream, Token, is_mark, source_of
from assay.documents.latex.vocabulary import SIGNATURES

_PRIMITIVES = frozenset({"\\if", "\\ifx", "\\ifnum", "\\ifdim", "\\ifdefined", "\\ifmmode", "\\iftrue", "\\iffalse"})
_COMPARISON = re.compile(r"(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})")
_RELATIONS: dict[str, Callable[[int, int], bool]] = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_SETTER = re.compile(r"\\(.+)(true|false)")
_FLAG_TEST = re.compile(r"\\boolean\{(\w+)\}")
_EQUAL_TEST = re.compile(r"\\equal\{(.*)\}\{(.*)\}")


class Conditions:
    """A test that cannot be decided counts as true."""

    def __init__(self, macros: Definitions) -> None:
        self._macros = macros
        self._flags = {"\\iftrue": True, "\\iffalse": False}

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
            stream.push(first if holds else second)
        elif (setter := _SETTER.fullmatch(name)) and f"\\if{setter[1]}" in self._flags:
            self._flags[f"\\if{setter[1]}"] = setter[2] == "true"
        elif name == "\\else" or self._opens(name, stream):
            if name == "\\else" or not self._test(name, stream):
                self._skip_branch(stream)
        else:
            return name == "\\fi"
        return True

    def _opens(self, name: str, stream: Stream) -> bool:
        if name in self._flags or name in _PRIMITIVES:
            return True
        return name.startswith("\\if") and name not in ("\\iff", *self._macros) and not is_mark(stream.peek(), "{")

    def _test(self, name: str, stream: Stream) -> bool:
        if name in ("\\if", "\\ifx"):
            return self._meaning(stream.word()) == self._meaning(stream.word())
        if name == "\\ifdefined":
            return self._meaning(stream.word()) is not None
        if name in ("\\ifnum", "\\ifdim"):
            return self._comparison(stream)
        return self._flags.get(name, True)

    def _meaning(self, name: str) -> str | None:
        if name in self._macros:
            return source_of(self._macros[name].body)
        return name if name in SIGNATURES or not name.startswith("\\") else None

    def _comparison(self, stream: Stream) -> bool:
        test = ""
        for _ in range(5):
            if not stream or re.search(r"[<=>].", test):
                break
            text = stream.take().text.strip()
            test += self._meaning(text) or text
        match = _COMPARISON.match(test)
        return _RELATIONS[match[2]](int(match[1]), int(match[3])) if match else True

    def _packaged_test(self, test: str) -> bool:
        if equal := _EQUAL_TEST.fullmatch(test):
            return self._meaning(equal[1]) == self._meaning(equal[2])
        flag = _FLAG_TEST.fullmatch(test)
        return self._flags.get(f"\\if{flag[1] if flag else test}", True)

    def _skip_branch(self, stream: Stream) -> None:
        depth = 0
        while stream:
            token = stream.take()
            if token.kind != "command":
                continue
            if depth == 0 and token.text in ("\\else", "\\fi"):
                return
            if token.text == "\\newif":
                stream.argument()
            elif token.text.startswith("\\if") or token.text == "\\fi":
                depth += -1 if token.text == "\\fi" else self._opens(token.text, stream)
