"""Takes out of a paper's tokens what is struck out, deleted by tracked changes, white on white or too small to see.

It works on tokens, before they are parsed, so that it holds in math as well as in text.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from assay.documents.latex.tokens import Stream, Token, is_mark, source_of, tokenize
from assay.documents.latex.vocabulary import REVISIONS, ROLES

SMALLEST_POINTS = 2.0
FAINTEST = 0.05
"""The least scale, opacity or share of a colour that can be read."""

_OPENERS = frozenset({"{", "\\begingroup", "\\bgroup", "\\begin"})
_CLOSERS = frozenset({"}", "\\endgroup", "\\egroup", "\\end"})
_CELL_ENDS = frozenset({"&", "\\\\", "\\tabularnewline"})
_STRUCTURE = _CELL_ENDS | {"{", "}", "$"}
_PAINTED_BOXES = frozenset({"tcolorbox", "mdframed", "shaded"})
# A command that styles its argument, and the switch that does the same inside a group.
_AS_SWITCH = {"\\textcolor": "\\color", "\\texttransparent": "\\transparent"}
_FULL_SCALE = {"rgb": 1, "gray": 1, "RGB": 255, "Gray": 15}


@dataclass
class _Scope:
    pale: bool = False
    tiny: bool = False
    clear: bool = False
    painted: bool = False
    """Whether a colour lies behind the text, so that white type shows."""
    is_table: bool = False


def without_unseen(tokens: Sequence[Token]) -> list[Token]:
    return _Sight(tokens).read()


class _Sight:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._stream = Stream(tokens)
        self._scopes = [_Scope()]
        self._whites = {"white", "White"}
        self._row_painted = False

    def read(self) -> list[Token]:
        seen: list[Token] = []
        while self._stream:
            token = self._stream.take()
            name = token.text if token.kind in ("command", "mark") else ""
            if name in REVISIONS:
                self._revise(REVISIONS[name])
            elif name in _OPENERS or name in _CLOSERS:
                seen += self._nest(token)
            elif not self._restyle(name, token):
                self._end_cell(name)
                if self._is_legible or name in _STRUCTURE or token.kind == "par":
                    seen.append(token)
        return seen

    @property
    def _is_legible(self) -> bool:
        scope = self._scopes[-1]
        return not (scope.tiny or scope.clear or (scope.pale and not (scope.painted or self._row_painted)))

    def _revise(self, signature: str) -> None:
        kept: list[Token] = []
        for letter in signature:
            argument = self._stream.option() if letter == "o" else self._stream.argument()
            kept += (argument or []) if letter == "t" else []
        self._stream.push(kept)

    def _nest(self, token: Token) -> list[Token]:
        """Opens or closes a scope. An environment's name and options pass unread: a switch there is for its frame."""
        named = token.text in ("\\begin", "\\end")
        name = self._stream.argument() if named else []
        passed = [token, *_within("{}", name, token)] if named else [token] * (token.kind == "mark")
        is_table = ROLES.get(source_of(name)) == "tabular"
        if token.text in _CLOSERS:
            del self._scopes[max(1, len(self._scopes) - 1) :]
            self._row_painted &= not is_table
            return passed
        painted = self._scopes[-1].painted or source_of(name) in _PAINTED_BOXES
        self._scopes.append(replace(self._scopes[-1], painted=painted, is_table=is_table))
        option = self._stream.option() if named and is_mark(self._stream.peek(), "[") else None
        return passed if option is None else [*passed, *_within("[]", option, token)]

    def _end_cell(self, name: str) -> None:
        """Each cell of a table is a scope of its own."""
        scope = self._scopes[-1]
        if name in _CELL_ENDS and scope.is_table:
            self._scopes[-1] = replace(self._scopes[-2], painted=scope.painted, is_table=True)
            self._row_painted &= name == "&"

    def _restyle(self, name: str, token: Token) -> bool:
        """Acts on the command and takes its arguments, if it is one that bears on whether text shows."""
        stream, scope = self._stream, self._scopes[-1]
        if name in _AS_SWITCH:
            option = stream.option()
            switch = [token._replace(text=_AS_SWITCH[name]), *(_within("[]", option, token) if option else [])]
            setting = _within("{}", stream.argument(), token)
            stream.push(_within("{}", [*switch, *setting, *stream.argument()], token))
        elif name in ("\\colorbox", "\\fcolorbox"):
            if name == "\\fcolorbox":
                self._takes_white()
            ground = [] if self._takes_white() else tokenize("\\pagecolor{black}")
            stream.push(_within("{}", [*ground, *stream.argument()], token))
        elif name in ("\\scalebox", "\\resizebox"):
            stream.accept("*")
            scale, _ = stream.word(), stream.option() if name == "\\scalebox" else stream.argument()
            least = FAINTEST if name == "\\scalebox" else SMALLEST_POINTS
            if _is_under(scale, least) and (name == "\\scalebox" or scale.endswith("pt")):
                stream.argument()
        elif name in ("\\color", "\\normalcolor"):
            scope.pale = name == "\\color" and self._takes_white()
        elif name == "\\fontsize":
            scope.tiny, _ = _is_under(stream.word(), SMALLEST_POINTS), stream.argument()
        elif name == "\\transparent":
            scope.clear = _is_under(stream.word(), FAINTEST)
        elif name in ("\\rowcolor", "\\cellcolor"):
            self._row_painted |= not self._takes_white()
        elif name == "\\pagecolor":
            scope.painted = not self._takes_white()
        elif name == "\\columncolor":
            if not self._takes_white():
                next((outer for outer in reversed(self._scopes) if outer.is_table), scope).painted = True
        elif name in ("\\definecolor", "\\colorlet"):
            defined = stream.word()
            model = stream.word() if name == "\\definecolor" else ""
            (self._whites.add if self._is_white(model, stream.word()) else self._whites.discard)(defined)
        else:
            return False
        return True

    def _takes_white(self) -> bool:
        """Takes a colour from the stream, as `[model]{values}` or `{name}`."""
        return self._is_white(source_of(self._stream.option() or []), self._stream.word())

    def _is_white(self, model: str, values: str) -> bool:
        if not model:  # `red!3` is 3% of red in white
            name, share, other = [*values.split("!"), "", ""][:3]
            rest_is_white = not other or other in self._whites
            return rest_is_white and (name in self._whites or _is_under(share, 100 * FAINTEST))
        with suppress(ValueError, KeyError):
            if model == "HTML":
                return min(bytes.fromhex(values)) / 255 > 1 - FAINTEST
            numbers = [float(number) for number in values.split(",")]
            return max(numbers) < FAINTEST if model == "cmyk" else min(numbers) / _FULL_SCALE[model] > 1 - FAINTEST
        return False


def _is_under(size: str, least: float) -> bool:
    """False for a size that is no plain number of points, such as `0.9\\linewidth`."""
    try:
        return abs(float(size.removesuffix("pt"))) < least
    except ValueError:
        return False


def _within(brackets: str, tokens: list[Token], at: Token) -> list[Token]:
    return [at._replace(kind="mark", text=brackets[0]), *tokens, at._replace(kind="mark", text=brackets[1])]
