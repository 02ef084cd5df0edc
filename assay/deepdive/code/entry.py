"""Where training starts, and what it builds. This finds a method whose code does not use the paper's names."""

import re
from collections import deque
from collections.abc import Sequence
from functools import cached_property

from assay.deepdive.code.commands import LAUNCHERS, Command, commands_in
from assay.deepdive.code.mentions import path_names
from assay.deepdive.code.outline import Symbol
from assay.deepdive.code.repository import Repository
from assay.deepdive.words import pattern, squeezed

TRAINING = re.compile(r"\.backward\(|\.minimize\(|apply_gradients\(|value_and_grad\(|optim\w*\.[A-Z]\w+\(|optax\.\w+\(")
TRAINER = re.compile(r"Trainer\w*\(|\.fit\(")
SCRIPT = r"__main__|parse_args\(|^(for|while|with) "
"""A script may have no `main`, and run its loop at the top level."""
FORWARD = ("forward", "call", "__call__")
MOST_CANDIDATES, MOST_ENTRIES, MOST_BUILT = 12, 3, 600
NEARLY = 0.7
LARGE_REPOSITORY = 300
"""Programs. The training script of a larger repository serves many methods."""


class Training:
    def __init__(self, repository: Repository, names: Sequence[str]) -> None:
        """`names` are what the paper calls its method."""
        self._repository, self._names = repository, [squeezed(name) for name in names]
        self._reached: dict[Symbol, list[Symbol]] = {}
        self._used: dict[Symbol, list[Symbol]] = {}

    @cached_property
    def entries(self) -> list[str]:
        """The scripts that train, the likeliest to be the paper's main one first."""
        repository = self._repository
        if len(repository.programs) > LARGE_REPOSITORY:
            return []
        scripts = {*repository.matching(SCRIPT), *self._launches} & {*repository.programs}

        def rank(path: str) -> tuple[bool | int | str, ...]:
            launches = self._launches.get(path, [])
            return (
                any(pattern("paths", kind).search(path) for kind in ("example", "evaluation")),
                path_names(path).isdisjoint(self._names),  # its baselines may each have a folder like its own
                not launches,
                not pattern("paths", "main").search(path),
                not any(self._naming(command) for command in launches),
                path.count("/"),
                -len(launches),
                path,
            )

        likely = sorted((path for path in scripts if not pattern("paths", "aside").search(path)), key=rank)
        return [path for path in likely[:MOST_CANDIDATES] if self._trains(path)][:MOST_ENTRIES]

    @cached_property
    def launch(self) -> Command | None:
        """Of the commands that start the main script, the one that is most plainly the paper's."""

        def rank(command: Command) -> tuple[int, bool, bool]:
            return -self._naming(command), not command.file.endswith(".sh"), "base" not in command.file

        return min(self._launches.get(self.entries[0], []), key=rank, default=None) if self.entries else None

    @cached_property
    def built(self) -> list[Symbol]:
        """The classes and functions that the scripts use, and all that those use, the nearest first."""
        scripts = [self._repository.outline(path).whole for path in self.entries]
        return list(dict.fromkeys(symbol for script in scripts for symbol in self._reach(script)))

    @cached_property
    def files(self) -> list[str]:
        return list(dict.fromkeys([*self.entries, *(symbol.file for symbol in self.built)]))

    @cached_property
    def layers(self) -> list[Symbol]:
        """The built classes that have a forward pass."""
        outline = self._repository.outline
        return [s for s in self.built if any(outline(s.file).named(f"{s.name}.{method}") for method in FORWARD)]

    @cached_property
    def model(self) -> Symbol | None:
        """The first layer built that is made of nearly the most others. Variants tend to come after the original."""
        sizes = {layer: len({*self._reach(layer)} & {*self.layers}) for layer in self.layers}
        return next((layer for layer, size in sizes.items() if size >= NEARLY * max(sizes.values())), None)

    def is_in_model(self, symbol: Symbol) -> bool:
        return self.model is not None and any(part.holds(symbol) for part in [self.model, *self._reach(self.model)])

    def runs(self, symbol: Symbol) -> bool:
        return symbol.file in self.entries or any(found.holds(symbol) for found in self.built)

    @cached_property
    def _launches(self) -> dict[str, list[Command]]:
        repository, found = self._repository, dict[str, list[Command]]()
        for path in repository.matching(r"\.py\b| -m "):
            if path.lower().endswith(LAUNCHERS) and not pattern("paths", "aside").search(path):
                for command in commands_in(repository.outline(path)):
                    if program := repository.file_named(command.program, near=path):
                        found.setdefault(program, []).append(command)
        return found

    def _naming(self, command: Command) -> int:
        """How often a command names the method, in a path or as a whole value."""
        paths = squeezed(f"{command.file} {command.program}")
        values = [squeezed(word.text.rpartition("=")[2]) for word in command.words]
        return sum((name in paths) + values.count(name) for name in self._names)

    def _trains(self, path: str) -> bool:
        script = self._repository.outline(path).whole
        codes = (self._repository.outline(symbol.file).code(symbol) for symbol in [script, *self._reach(script)])
        return any(TRAINING.search(code) or TRAINER.search(code) for code in codes)

    def _reach(self, start: Symbol) -> list[Symbol]:
        if start not in self._reached:
            found, waiting = dict[Symbol, None](), deque([start])
            while waiting and len(found) < MOST_BUILT:
                fresh = [symbol for symbol in self._uses(waiting.popleft()) if symbol not in found]
                found |= dict.fromkeys(fresh)
                waiting += fresh
            self._reached[start] = list(found)
        return self._reached[start]

    def _uses(self, symbol: Symbol) -> list[Symbol]:
        """By name, or through a table at the top of a file, such as `LAYERS = {"dense": Dense}`."""
        if symbol not in self._used:
            repository, outline = self._repository, self._repository.outline(symbol.file)
            tables = filter(None, (repository.constant(symbol.file, name) for name in outline.names_in(symbol)))
            own = [s for s in outline.symbols if s.kind != "method"] if symbol.kind == "file" else []
            used = [*own, *(found for user in [symbol, *tables] for found in repository.references(user))]
            if symbol.kind == "file":  # a script may pick from a module by name, with `getattr`
                used += [s for path in self._picked_from(symbol.file) for s in repository.outline(path).symbols]
            self._used[symbol] = [found for found in dict.fromkeys(used) if found.kind in ("class", "function")]
        return self._used[symbol]

    def _picked_from(self, path: str) -> list[str]:
        outline = self._repository.outline(path)
        code = "\n".join(outline.bare)
        modules = [name for name in outline.imports if f"getattr({name}," in code or f"{name}.__dict__[" in code]
        return self._repository.imported_by(path, modules)
