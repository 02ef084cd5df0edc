"""One source file as lines and symbols: by `ast` where it parses, else by indentation or braces."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

PYTHON = (".py", ".pyx", ".ipynb")
BRACED = (".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hpp", ".rs", ".go", ".java", ".js", ".ts", ".swift")
INDENTED = (".lua", ".jl", ".m", ".r")
SETTINGS = (".yaml", ".yml", ".json", ".toml", ".gin", ".cfg", ".sh")
PROGRAMS = PYTHON + BRACED + INDENTED

LINE_END = re.compile(r"\r\n|\r|\n")  # not `splitlines`: a form feed ends no line for an editor or for `ast`
HASH_LEXEMES = re.compile(
    r"""(?P<block>"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3})|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?P<note>#.*)"""
)
SLASH_LEXEMES = re.compile(r"""(?P<block>/\*[\s\S]*?\*/)|"(?:\\.|[^"\\\n])*"|(?P<note>//.*)""")
HEADER = re.compile(r"\s*(?:async\s+|local\s+)?(?P<word>class|def|function)\s+(?:.*=\s*(?=\w+\())??(?P<name>[\w.:]*\w)")
BASES = re.compile(r"class\s+\w+\s*\(([^)]*)\)")
BRACED_HEADER = re.compile(r"(?:\b(?:class|struct|impl)\s+(?P<type>\w+)|(?P<name>\w+)\s*(?:<[^<>]*>)?\s*\()")
DOTTED_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*")
FROM_IMPORT = re.compile(r"^[ \t]*from\s+([\w.]+)\s+import\s+(\([^)]*\)|.*)", re.M)
PLAIN_IMPORT = re.compile(r"^[ \t]*import\s+([\w.]+)(?:\s+as\s+(\w+))?", re.M)
NOTEBOOK_KEY = re.compile(r'\s*"(cell_type|source)": (?:"(\w+)"|(\[)$)')


@dataclass(frozen=True)
class Symbol:
    """A class, function, method or constant; or a whole file, for scripts and settings."""

    file: str
    name: str
    """Qualified: `Router.forward`."""
    kind: Literal["class", "function", "method", "constant", "file"]
    line: int
    end_line: int
    bases: tuple[str, ...] = field(default=(), compare=False)

    @property
    def size(self) -> int:
        return self.end_line - self.line + 1

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2] if self.kind == "method" else self.name

    def holds(self, other: "Symbol") -> bool:
        return self.file == other.file and self.line <= other.line and other.end_line <= self.end_line


class Outline:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.suffix = PurePosixPath(path).suffix.lower()
        lines = LINE_END.split(text.removesuffix("\n"))
        self.lines = _notebook_code(lines) if self.suffix == ".ipynb" else lines

    @cached_property
    def bare(self) -> list[str]:
        """The lines with comments and docstrings blanked, so that words about code are not taken for code."""

        def blank(lexeme: re.Match[str]) -> str:
            return "\n" * lexeme[0].count("\n") if lexeme["block"] or lexeme["note"] else lexeme[0]

        lexemes = SLASH_LEXEMES if self.suffix in BRACED else HASH_LEXEMES
        return [line.rstrip() for line in lexemes.sub(blank, "\n".join(self.lines)).split("\n")]

    @cached_property
    def symbols(self) -> list[Symbol]:
        """In file order, a class before its methods. A file that defines nothing is one symbol."""
        found: list[Symbol] = []
        if self.suffix in BRACED:
            found = self._by_braces()
        elif self.suffix in PROGRAMS:
            found = self._defined(self.tree, "") or self._by_indentation()
        return found or [self.whole]

    @cached_property
    def tree(self) -> ast.Module:
        """Empty unless the file is Python 3."""
        try:
            with warnings.catch_warnings(action="ignore"):  # old code is full of invalid escapes
                return ast.parse("\n".join(self.lines) if self.suffix in PYTHON else "")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return ast.parse("")

    @cached_property
    def constants(self) -> dict[str, Symbol]:
        """What is assigned at the top level, each at its last assignment."""
        found = {}
        for node in self.tree.body:
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                    found[name] = Symbol(self.path, name, "constant", node.lineno, node.end_lineno or node.lineno)
        return found

    @cached_property
    def calls(self) -> list[tuple[str, ast.Call]]:
        """Each call of a plain or dotted name, with that name."""
        calls = (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        return [(name, call) for call in calls if (name := _dotted(call.func))]

    @property
    def whole(self) -> Symbol:
        return Symbol(self.path, PurePosixPath(self.path).name, "file", 1, len(self.lines))

    @cached_property
    def imports(self) -> dict[str, str]:
        """Each imported name, and the dotted path it stands for. Relative paths keep their dots."""
        text = "\n".join(self.bare)
        names = {alias or module: module for module, alias in PLAIN_IMPORT.findall(text)}
        for module, listed in FROM_IMPORT.findall(text):
            for words in filter(None, (entry.split() for entry in listed.strip("()").split(","))):
                names[words[-1] if words[0] != "*" else f"*{module}"] = f"{module.removesuffix('.')}.{words[0]}"
        return names

    def text(self, line: int, end_line: int) -> str:
        return "\n".join(self.lines[line - 1 : end_line])

    def code(self, symbol: Symbol) -> str:
        return "\n".join(self.bare[symbol.line - 1 : symbol.end_line])

    def names_in(self, symbol: Symbol) -> list[str]:
        return list(dict.fromkeys(DOTTED_NAME.findall(self.code(symbol))))

    def named(self, name: str) -> Symbol | None:
        return next((symbol for symbol in self.symbols if symbol.name == name), None)

    def members(self, owner: Symbol) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol != owner and owner.holds(symbol)]

    def around(self, line: int) -> Symbol:
        """The innermost symbol that holds a line."""
        holding = [symbol for symbol in self.symbols if symbol.line <= line <= symbol.end_line]
        return holding[-1] if holding else self.whole

    def _defined(self, parent: ast.AST, owner: str) -> list[Symbol]:
        found = []
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                first = min(part.lineno for part in [node, *node.decorator_list])
                name, last = owner + node.name, node.end_lineno or first
                if isinstance(node, ast.ClassDef):
                    found.append(Symbol(self.path, name, "class", first, last, tuple(map(ast.unparse, node.bases))))
                    found += self._defined(node, f"{name}.")
                else:
                    found.append(Symbol(self.path, name, "method" if owner else "function", first, last))
            elif isinstance(node, ast.If | ast.Try | ast.With):
                found += self._defined(node, owner)
        return found

    def _by_indentation(self) -> list[Symbol]:
        found: list[Symbol] = []
        for number, line in enumerate(self.bare, 1):
            header = HEADER.match(line)
            outer = [symbol for symbol in found if symbol.end_line >= number] if header else []
            if not header or any(symbol.kind != "class" for symbol in outer):
                continue
            name = f"{outer[-1].name}.{header['name']}" if outer else header["name"]
            last = self._block_end(number)
            if header["word"] == "class":
                bases = tuple(base.strip() for listed in BASES.findall(line) for base in listed.split(","))
                found.append(Symbol(self.path, name, "class", number, last, bases))
            else:
                found.append(Symbol(self.path, name, "method" if outer else "function", number, last))
        return found

    def _block_end(self, first: int) -> int:
        depth, last = indent_of(self.bare[first - 1]), first
        for number, line in enumerate(self.bare[first:], first + 1):
            if line and indent_of(line) <= depth and not line.lstrip().startswith(")"):
                return number if line.strip() == "end" else last
            last = number if line else last
        return last

    def _by_braces(self) -> list[Symbol]:
        found, depth, first, header = [], 0, 1, ""
        for number, line in enumerate(self.bare, 1):
            if depth == 0 and (not line or line.startswith(("#", "namespace", "extern", "}")) or line.endswith(";")):
                first, header = number + 1, ""
                continue
            header += line if depth == 0 else ""
            depth = max(0, depth + line.count("{") - line.count("}"))
            if depth == 0 and "}" in line:
                if named := BRACED_HEADER.search(header):
                    kind: Literal["class", "function"] = "class" if named["type"] else "function"
                    found.append(Symbol(self.path, named["type"] or named["name"], kind, first, number))
                first, header = number + 1, ""
        return found


def indent_of(line: str) -> int:
    spaced = line.expandtabs()
    return len(spaced) - len(spaced.lstrip())


def _dotted(node: ast.expr) -> str:
    names = []
    while isinstance(node, ast.Attribute):
        names.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(names)]) if isinstance(node, ast.Name) else ""


def _notebook_code(lines: list[str]) -> list[str]:
    """Jupyter saves each line of a cell on a line of its own, so blanking the rest keeps the file's numbering."""
    kept, in_code, in_source = [], False, False
    for line in lines:
        entry = line.strip().removesuffix(",")
        in_source = in_source and entry.startswith('"')
        try:
            code = str(json.loads(entry)).rstrip("\n") if in_code and in_source else ""
        except ValueError:
            code = ""
        kept.append("" if code.startswith(("!", "%")) or LINE_END.search(code) else code)
        if not in_source and (key := NOTEBOOK_KEY.match(line)):
            in_code = key[2] == "code" if key[1] == "cell_type" else in_code
            in_source = bool(key[3])
    return kept if any(kept) else _cells_joined("\n".join(lines)) or kept


def _cells_joined(text: str) -> list[str]:
    """Other tools save a cell, or the whole notebook, on one line. Its code is then numbered from the first cell."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    return ["" if line.startswith(("!", "%")) else line for cell in cells for line in LINE_END.split(cell)]
