"""A codebase made searchable: its files, who mentions what, and what a name refers to."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from assay.deepdive.code.outline import PROGRAMS, SETTINGS, Outline, Symbol
from assay.documents.text import decode
from assay.errors import UnreadableError
from assay.sources.codebase import Codebase

MOST_REEXPORTS = 3


class Repository:
    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self.files = codebase.files()
        self.programs = [path for path in self.files if path.lower().endswith(PROGRAMS)]
        self.settings_files = [path for path in self.files if path.lower().endswith(SETTINGS)]
        self._known = set(self.files)
        self._outlines: dict[str, Outline] = {}
        self._matches: dict[str, list[str]] = {}
        self._modules: dict[tuple[str, str], tuple[str, str] | None] = {}
        if not any(any(self.outline(path).lines) for path in self.programs):
            raise UnreadableError(f"{codebase.name} holds no source code. Give --code the folder or repo that does.")

    def __contains__(self, path: str) -> bool:
        return path in self._known

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            try:
                text = decode(self.codebase.read(path))
            except UnreadableError:
                text = ""
            self._outlines[path] = Outline(path, text)
        return self._outlines[path]

    def matching(self, pattern: str) -> list[str]:
        """The files in which a regular expression matches, in any letter case."""
        import pyripgrep

        if pattern not in self._matches:
            root = self.codebase.root
            found = pyripgrep.Grep().search(pattern, path=str(root), i=True, output_mode="files_with_matches")
            self._matches[pattern] = sorted({Path(path).relative_to(root).as_posix() for path in found} & self._known)
        return self._matches[pattern]

    def containing(self, text: str) -> list[str]:
        """The files that hold some plain text, in any letter case."""
        literal = "".join(letter if letter.isalnum() else f"\\x{{{ord(letter):x}}}" for letter in text)
        return self.matching(literal) if text.isprintable() else []

    def file_named(self, name: str, near: str = "") -> str | None:
        """The file at a path from the root or from the folder of `near`, or else the only one that ends so."""
        name = name.strip()
        for path in map(posixpath.normpath, [posixpath.join(posixpath.dirname(near), name), name]):
            if path in self:
                return path
        ending = [path for path in self.files if path.endswith(f"/{name.removeprefix('./')}")]
        return ending[0] if len(ending) == 1 else None

    def mentions(self, name: str) -> bool:
        """Whether an identifier occurs anywhere. The files already read are tried first, being likeliest."""
        read = list(self._outlines.values())
        return any(name in line for outline in read for line in outline.lines) or bool(self.containing(name))

    @cached_property
    def readme_file(self) -> str | None:
        """The top README, or an installed package's description."""
        found = [path for path in self.files if re.fullmatch(r"readme(\.\w+)?|[^/]+\.dist-info/metadata", path, re.I)]
        return found[0] if found else None

    @property
    def readme(self) -> str:
        return "\n".join(self.outline(self.readme_file).lines) if self.readme_file else ""

    def imported_by(self, path: str, names: Iterable[str] | None = None) -> list[str]:
        """The files of this repository that a file imports: all, or those behind some of its names."""
        imports = self.outline(path).imports
        targets = (self._module(path, imports[name]) for name in (imports if names is None else names))
        return list(dict.fromkeys(target[0] for target in targets if target))

    def resolve(self, path: str, dotted: str, hops: int = MOST_REEXPORTS) -> Symbol | None:
        """The class or function that a name in a file stands for, if this repository defines it."""
        outline = self.outline(path)
        if local := outline.named(dotted) or outline.named(dotted.partition(".")[0]):
            return local
        for target in self._imported_as(outline, dotted) if hops else ():
            file, rest = self._module(path, target) or ("", "")
            if rest and (symbol := self.resolve(file, rest, hops - 1)):
                return symbol
        return None

    def constant(self, path: str, dotted: str) -> Symbol | None:
        """The top-level assignment that a name in a file stands for, there or in a file that it imports."""
        outline = self.outline(path)
        modules = filter(None, (self._module(path, target) for target in self._imported_as(outline, dotted)))
        found = (self.outline(file).constants.get(name.partition(".")[0]) for file, name in [(path, dotted), *modules])
        return next(filter(None, found), None)

    def references(self, symbol: Symbol) -> list[Symbol]:
        """What a symbol calls or builds, in order of first use."""
        outline, owner = self.outline(symbol.file), symbol.name.rpartition(".")[0] if symbol.kind != "file" else ""
        names = (name.replace("self.", f"{owner}.", 1) if owner else name for name in outline.names_in(symbol))
        found = (self.resolve(symbol.file, name) for name in names)
        return list(dict.fromkeys(s for s in found if s and not symbol.holds(s) and not s.holds(symbol)))

    def _imported_as(self, outline: Outline, dotted: str) -> Iterator[str]:
        for name, target in outline.imports.items():
            if dotted == name or dotted.startswith(f"{name}."):
                yield target + dotted.removeprefix(name)
            elif name.startswith("*"):
                yield target.removesuffix("*") + dotted

    def _module(self, importer: str, dotted: str) -> tuple[str, str] | None:
        """The file that a dotted path starts with, and the rest of the path."""
        if (importer, dotted) not in self._modules:
            self._modules[importer, dotted] = self._find_module(importer, dotted)
        return self._modules[importer, dotted]

    def _find_module(self, importer: str, dotted: str) -> tuple[str, str] | None:
        dots = len(dotted) - len(dotted.lstrip("."))
        folders = list(PurePosixPath(importer).parents)
        roots = folders[dots - 1 : dots] if dots else [*folders, PurePosixPath("src")]
        steps = dotted.lstrip(".").split(".")
        if not dots and steps[0] == self.codebase.root.name:  # the folder given is the package itself
            steps = steps[1:]
        for count in range(len(steps), 0, -1):
            for stem in (root.joinpath(*steps[:count]).as_posix() for root in roots):
                for file in (f"{stem}.py", f"{stem}/__init__.py"):
                    if file in self._known and file != importer:
                        return file, ".".join(steps[count:])
        return None
