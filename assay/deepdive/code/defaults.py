"""The real hyperparameters: literal defaults in signatures, config objects, flags and settings files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from assay.deepdive.code.commands import LAUNCHERS, commands_in
from assay.deepdive.code.outline import SETTINGS, Outline, Symbol, indent_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Span

LITERAL = r"""(?P<value>-?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[Tt]rue|[Ff]alse|"[^"\n]*"|'[^'\n]*')"""
ASSIGNED = re.compile(rf"""\s*(?P<owner>(?:\w+\.)*)(?P<name>[A-Za-z]\w*)\s*(?::[^=]+)?=\s*{LITERAL}\s*[,)]*:?$""")
PARAMETER = re.compile(rf"""[(,]\s*(?P<name>[A-Za-z]\w*)\s*(?::[^=,]+)?=\s*{LITERAL}\s*(?=[,)]|$)""")
DECLARED = re.compile(rf"""(?:add_hparam|DEFINE_\w+|setdefault)\(\s*["'](?P<name>\w+)["'],\s*{LITERAL}""")
FLAG = re.compile(r"""(?:add_argument|option)\(.*?["']--(?P<name>[\w-]+)|(?P<field>\w+)\s*:[^=]+=\s*[fF]ield\(""")
FLAG_DEFAULT = re.compile(rf"\bdefault\s*=\s*{LITERAL}")
KEYED = re.compile(
    r"""\s*["']?(?:[\w/-]+\.)*(?P<name>[A-Za-z][\w-]*)["']?\s*[:=]\s*(?P<value>"[^"]*"|[\w.+-]+)[ ,]*$"""
)
STATEMENT_LINES = 6
FEWEST_SETTINGS = 4


@dataclass(frozen=True)
class Default:
    file: str
    line: int
    name: str
    value: str

    @property
    def number(self) -> float | None:
        try:
            return float(self.value)
        except ValueError:
            return None

    @property
    def choice(self) -> str:
        """The value, if it is a word and not a number or a switch."""
        word = self.value.strip("\"'")
        return "" if self.number is not None or word.lower() in ("true", "false", "null", "none") else word

    @property
    def span(self) -> Span:
        return Span(file=self.file, line=self.line, end_line=self.line, role="settings")

    def equals(self, other: "Default") -> bool:
        if self.number is not None:
            return self.number == other.number
        return self.value.strip("\"'").lower() == other.value.strip("\"'").lower()


def defaults_in(outline: Outline, line: int, end_line: int) -> Iterator[Default]:
    """Literal defaults among some lines. A keyword passed to a call is not a default."""
    if outline.suffix in LAUNCHERS:
        for command in (command for command in commands_in(outline) if line <= command.line <= end_line):
            yield from (Default(outline.path, word.line, name, word.text) for name, word in command.arguments())
        return
    in_signature, open_brackets = False, 0
    for number in range(line, min(end_line, len(outline.bare)) + 1):
        text = outline.bare[number - 1]
        if outline.suffix in SETTINGS:
            if keyed := KEYED.match(text):
                yield Default(outline.path, number, keyed["name"], keyed["value"])
            continue
        in_signature = text.lstrip().startswith("def ") or (in_signature and open_brackets > 0)
        if in_signature:
            yield from (Default(outline.path, number, m["name"], m["value"]) for m in PARAMETER.finditer(f",{text}"))
        elif found := _declared(outline, number) or _assigned(outline, number, in_call=open_brackets > 0):
            yield Default(outline.path, number, *found)
        open_brackets = max(0, open_brackets + text.count("(") - text.count(")"))


def _declared(outline: Outline, number: int) -> tuple[str, str] | None:
    """A flag or field, whose declaration may run over several lines."""
    first, *rest = outline.bare[number - 1 : number + STATEMENT_LINES]
    statement = first
    for following in rest:
        if statement.count("(") <= statement.count(")"):
            break
        statement += following.strip()
    if (declared := DECLARED.search(statement)) and declared.start() < len(first):
        return declared["name"], declared["value"]
    if (flag := FLAG.search(statement)) and flag.start() < len(first) and (default := FLAG_DEFAULT.search(statement)):
        return (flag["name"] or flag["field"]).replace("-", "_"), default["value"]
    return None


def _assigned(outline: Outline, number: int, *, in_call: bool) -> tuple[str, str] | None:
    text = outline.bare[number - 1]
    assigned = ASSIGNED.match(text)
    if not assigned:
        return None
    if in_call:
        counts = _inside_settings_call(outline, number)
    else:
        unset = re.search(rf"\b{assigned['name']} is None", "\n".join(outline.bare[max(0, number - 8) : number]))
        on_object = assigned["owner"] not in ("", "self.") and assigned["name"] != "requires_grad"
        counts = bool(unset) or on_object or not indent_of(text) or outline.around(number).kind == "class"
    return (assigned["name"], assigned["value"]) if counts else None


def _inside_settings_call(outline: Outline, number: int) -> bool:
    depth = indent_of(outline.bare[number - 1])
    opener = next((line for line in reversed(outline.bare[: number - 1]) if line and indent_of(line) < depth), "")
    return bool(re.search(r"(params|config\w*|arguments|namespace|dict)\($", opener, re.I))


def is_settings(outline: Outline, symbol: Symbol) -> bool:
    """Whether a symbol does little but set values."""
    count = sum(1 for _ in defaults_in(outline, symbol.line, symbol.end_line))
    written = sum(1 for line in outline.bare[symbol.line - 1 : symbol.end_line] if line)
    return count >= FEWEST_SETTINGS and count >= written / 5


def sets_values(repository: Repository, symbol: Symbol) -> bool:
    """Whether it is settings itself, or a function that starts from some."""
    if symbol.kind == "method":
        return False
    if symbol.kind == "class":
        return bool(re.search(r"Config|Arg(ument)?s|Params|Options", symbol.name))
    functions = [symbol, *(used for used in repository.references(symbol) if used.kind != "class")]
    return any(is_settings(repository.outline(function.file), function) for function in functions)
