"""The value that runs: a default followed through its callers, flags, config files and launch command."""

import ast
import re
from collections.abc import Iterable, Iterator

from assay.deepdive.code.commands import LAUNCHERS
from assay.deepdive.code.defaults import Default, defaults_in
from assay.deepdive.code.outline import SETTINGS, Outline, Symbol, indent_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Span

MOST_CALLERS = 4
"""How far up the calls a parameter is followed."""
COMPUTED = re.compile(r"\s*(?!self\.)\w+\.(?P<name>\w+)\s*[-+*/]?=(?!=)(?!\s*[\w.]*\b(?P=name)$)")
"""A setting that is given an expression, and not just handed on under its own name."""
BRANCHES = ("if ", "elif ", "else", "for ", "while ", "except", "case ")

Chain = list[Default]
"""The lines that give one setting a value. The one that runs is first, and the plain default last."""


class Values:
    def __init__(self, repository: Repository, setup: Iterable[Span]) -> None:
        """`setup` is a code map's, in which a span of settings overrides those after it."""
        self._repository = repository
        self._chains: dict[str, Chain] = {}
        self._unsure: set[str] = set()
        self._conditional: dict[str, list[Default]] = {}
        spans = [span for span in setup if span.role == "settings"]
        self._files = list(dict.fromkeys(span.file for span in spans))
        for span in spans:
            outline, named = repository.outline(span.file), dict[str, list[Default]]()
            for default in defaults_in(outline, span.line, span.end_line):
                named.setdefault(default.name, []).append(default)
            for computed in _computed(outline, span, named):
                self._conditional.setdefault(computed.name, []).append(computed)
                self._unsure |= {computed.name} - self._chains.keys()
            for name, found in named.items():
                self._add(outline, name, found)

    @property
    def names(self) -> list[str]:
        return list(self._chains)

    def chain(self, name: str) -> Chain:
        """Empty if no setting has that name, or if which value runs cannot be told."""
        return [] if name in self._unsure else self._chains.get(name, [])

    def lines(self, name: str) -> list[Default]:
        """Every line that sets it, those that apply only in some runs too."""
        return [*self._chains.get(name, []), *self._conditional.get(name, [])]

    def followed(self, default: Default, files: Iterable[str]) -> Chain:
        """For a default in the method's own code. `files` are where its callers may be."""
        function = self._repository.outline(default.file).around(default.line)
        searched = list(dict.fromkeys([default.file, *files, *self._files]))
        passed = self._passed(function, default.name, searched, MOST_CALLERS)
        if passed is None:
            return [default]
        return [*passed, default] if passed else []

    def _add(self, outline: Outline, name: str, found: list[Default]) -> None:
        first, *later = found
        is_keyed = outline.suffix in SETTINGS and outline.suffix not in LAUNCHERS
        # Two sections of a config file may use one name for two things.
        is_ambiguous = is_keyed and len({default.value for default in found}) > 1
        overrides = [default for default in later if not is_keyed and _overrides(outline, default, first)]
        if name not in self._chains and (is_ambiguous or "$" in (overrides or found)[-1].value):
            self._unsure.add(name)
        self._chains.setdefault(name, []).extend([*reversed(overrides), first])
        self._conditional.setdefault(name, []).extend(default for default in later if default not in overrides)

    def _passed(self, function: Symbol, name: str, files: list[str], hops: int) -> Chain | None:
        """What every caller passes. None if some call leaves it at its default, and empty if it cannot be told."""
        names = _parameters(self._repository.outline(function.file), function)
        if name not in names:
            return None
        chains = []
        for outline, call in self._calls(function, files):
            given = dict(zip(names, call.args, strict=False)) | {str(word.arg): word.value for word in call.keywords}
            if name not in given:
                return None
            chains.append(self._value_of(outline, given[name], name, files, hops))
        if not chains:
            return None
        return chains[0] if all(chains) and all(chain[0].equals(chains[0][0]) for chain in chains) else []

    def _value_of(self, outline: Outline, node: ast.expr, name: str, files: list[str], hops: int) -> Chain:
        match node:
            case ast.Constant(value=value) if value is not None:
                written = outline.lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode()
                return [Default(outline.path, node.lineno, name, written)] if node.end_lineno == node.lineno else []
            case ast.Attribute(attr=setting) | ast.Subscript(slice=ast.Constant(value=str(setting))):
                return self.chain(setting)
            case ast.Name(id=variable) if hops:
                caller = outline.around(node.lineno)
                own = [d for d in defaults_in(outline, caller.line, caller.end_line) if d.name == variable][:1]
                passed = self._passed(caller, variable, files, hops - 1)
                return self.chain(variable) or own if passed is None else passed
        return []

    def _calls(self, function: Symbol, files: list[str]) -> Iterator[tuple[Outline, ast.Call]]:
        """Of a function or a constructor. What object a method is called on cannot be told without running it."""
        called = function.name.removesuffix(".__init__")
        for outline in map(self._repository.outline, files):
            for name, call in outline.calls:
                if name.rpartition(".")[2] == called:
                    found = self._repository.resolve(outline.path, name)
                    if found and found.holds(function):
                        yield outline, call


def _computed(outline: Outline, span: Span, literal: dict[str, list[Default]]) -> Iterator[Default]:
    for number, text in enumerate(outline.bare[span.line - 1 : span.end_line], span.line):
        found = COMPUTED.match(text) if outline.suffix not in (*SETTINGS, *LAUNCHERS) else None
        if found and all(default.line != number for default in literal.get(found["name"], [])):
            yield Default(outline.path, number, found["name"], "$")


def _parameters(outline: Outline, function: Symbol) -> list[str]:
    for node in ast.walk(outline.tree):
        if isinstance(node, ast.FunctionDef) and outline.around(node.lineno) == function:
            arguments = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
            return [argument.arg for argument in arguments if argument.arg != "self"]
    return []


def _overrides(outline: Outline, later: Default, first: Default) -> bool:
    """Whether a later line sets the same thing in every run."""
    if outline.suffix in LAUNCHERS:
        return True
    is_attribute = bool(re.search(rf"\.{later.name}\s*=", outline.bare[later.line - 1]))
    same = is_attribute or outline.around(later.line) == outline.around(first.line)
    return same and not _is_conditional(outline, later.line)


def _is_conditional(outline: Outline, line: int) -> bool:
    depth = indent_of(outline.bare[line - 1])
    for text in reversed(outline.bare[: line - 1]):
        if text and indent_of(text) < depth:
            if text.lstrip().startswith(BRANCHES) and "__main__" not in text:
                return True
            depth = indent_of(text)
    return False
