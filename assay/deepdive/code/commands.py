"""The commands that launch a Python program, in a shell script or a README. They are read, never run."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from assay.deepdive.code.outline import Outline

LAUNCHERS = (".sh", ".md", ".rst")
VARIABLE = re.compile(r"\$\{?(?P<name>\w+)(?::?-(?P<fallback>[^}]*))?\}?")


@dataclass(frozen=True)
class Word:
    text: str
    line: int
    """Where its value is written: for a variable, the line that sets it."""


@dataclass(frozen=True)
class Command:
    file: str
    line: int
    end_line: int
    program: str
    """As a path, even if it is run as a module."""
    words: tuple[Word, ...]
    """Those after the program. What stands before it is for the launcher."""

    def arguments(self) -> Iterator[tuple[str, Word]]:
        """`--name value`, `--name=value`, a bare `--name` and `group.name=value`. An unknown value starts with `$`."""
        for word, following in pairwise([*self.words, Word("--", 0)]):
            name, equals, value = word.text.lstrip("-+").partition("=")
            name = name.rpartition(".")[2].replace("-", "_")
            if name.isidentifier() and equals:
                yield name, Word(value, word.line)
            elif name.isidentifier() and word.text.startswith("--"):
                yield name, Word("True", word.line) if following.text.startswith("--") else following


def commands_in(outline: Outline) -> Iterator[Command]:
    variables: dict[str, Word] = {}
    words: list[Word] = []
    first = 1
    for number, line in enumerate([*outline.bare, ""], 1):  # a file may end in a continued line
        words += [_expanded(text, number, variables) for text in _split(line.removesuffix("\\"))]
        if line.endswith("\\"):
            continue
        if command := _command(outline.path, first, min(number, len(outline.bare)), words):
            yield command
        elif words and words[-1].text.partition("=")[0].isidentifier() and "=" in words[-1].text:
            name, _, value = words[-1].text.partition("=")
            # One that is set in a branch or a loop has no one value.
            variables[name] = Word("$" if line[:1].isspace() and name in variables else value, words[-1].line)
        words, first = [], number + 1


def _split(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError:  # prose, or a quotation that runs over several lines
        return []


def _expanded(text: str, line: int, variables: dict[str, Word]) -> Word:
    used = VARIABLE.search(text)
    if not used or used.end() < len(text):
        return Word(text, line)
    value = variables.get(used["name"], Word(used["fallback"] or used[0], line))
    return Word(text[: used.start()] + value.text, value.line)


def _command(file: str, line: int, end_line: int, words: list[Word]) -> Command | None:
    texts = [word.text for word in words]
    programs = [(index, text) for index, text in enumerate(texts) if index and text.endswith(".py")]
    programs += [(n + 1, f"{texts[n + 1].replace('.', '/')}.py") for n in range(len(texts) - 1) if texts[n] == "-m"]
    if not programs:
        return None
    index, program = programs[0]
    end = next((n for n in range(index, len(texts)) if texts[n] in ("|", "&&", "&", ";", ">", "2>&1")), len(texts))
    return Command(file, line, end_line, program.removeprefix("./"), tuple(words[index + 1 : end]))
