"""How a library of many methods says which part is a paper's: by a path's name, or by citing it beside a setting."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from assay.deepdive.code.outline import indent_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.words import squeezed

LAYOUT_WORDS = re.compile(r"^(?:modeling|configuration|model|config)_|_(?:model|trainer|config|loss|layers?)$")
VERSION = re.compile(r"[- .][A-Za-z]?\d\w*$|(?<=[A-Za-z]{3})\d+$")
DOCUMENTED = re.compile(r"\s*(?::param )?(?P<name>[a-z]\w*_\w+)\s*[(:]")
FILES_ASKED = 8
LONGEST_ENTRY = 10
"""Lines of a docstring about one setting."""


def path_names(path: str) -> set[str]:
    """What a file and its folder are named for: `modeling_x.py` and `x_trainer.py` are both named for x."""
    file = PurePosixPath(path)
    return {squeezed(LAYOUT_WORDS.sub("", file.stem.lower())), squeezed(file.parent.name)}


def families(names: Iterable[str]) -> Iterator[set[str]]:
    """Names with one more size or version cut off each time: `Tern-2 7B`, `Tern-2`, `Tern`."""
    left = list(names)
    while left := [VERSION.sub("", name) for name in left if VERSION.search(name)]:
        yield set(filter(None, map(squeezed, left)))


def citing_setting(repository: Repository, arxiv_id: str) -> str | None:
    """The setting whose documentation cites the paper. A method that many models share is often only a setting."""
    found: Counter[str] = Counter()
    citing = [path for path in repository.matching(re.escape(arxiv_id)) if path in repository.programs]
    for lines in (repository.outline(path).lines for path in citing[:FILES_ASKED]):
        for number in (number for number, line in enumerate(lines) if arxiv_id in line):
            above = reversed(lines[max(0, number - LONGEST_ENTRY) : number])
            heading = next((line for line in above if line.strip() and indent_of(line) < indent_of(lines[number])), "")
            if entry := DOCUMENTED.match(lines[number]) or DOCUMENTED.match(heading):
                found[entry["name"]] += 1
    return max(found, key=found.__getitem__, default=None)
