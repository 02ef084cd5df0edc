"""What no single innovation owns: the settings of a training run, initialisation and the training loop."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from assay.deepdive.code.commands import LAUNCHERS
from assay.deepdive.code.defaults import FEWEST_SETTINGS, defaults_in, is_settings, sets_values
from assay.deepdive.code.entry import TRAINING
from assay.deepdive.code.locate import Locator
from assay.deepdive.code.outline import SETTINGS, Outline, Symbol
from assay.deepdive.code.reach import MOST, apart, pieces, span_of
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Location, Span
from assay.deepdive.words import pattern, squeezed, stems

MOST_SETTINGS, MOST_CONFIG_FILES = 12, 5
PLAIN_SETTINGS = set(stems("base default config configuration hparams args arguments params options get parse parser"))
INITIALISER = re.compile(r"_?(init_weights?|weights?_init|initialize_weights)")
FILE_NAME = re.compile(r"[\w./-]+\.(?:ya?ml|json|toml|gin|py)\b")
CHOICE = re.compile(r"""(?P<group>[\w-]+)(?:=|: +)["']?(?P<name>[\w.-]+)""")


def setup_spans(locator: Locator, locations: Sequence[Location], chosen: Sequence[Symbol] = ()) -> list[Span]:
    """Settings come first, each overriding those after it. `chosen` are a model's picks."""
    repository = locator.repository
    files = list(dict.fromkeys([*(span.file for found in locations for span in found.main), *locator.home]))
    picked = [symbol for symbol in chosen if sets_values(repository, symbol)]
    nearby = [link for symbol in picked or _settings(locator, files) for link in _inherited(repository, symbol)]
    settings = apart([*_of_the_run(locator), *nearby])[:MOST_SETTINGS]
    symbols = [symbol for path in files for symbol in repository.outline(path).symbols]
    starts = [symbol for symbol in symbols if INITIALISER.fullmatch(symbol.short_name)]
    if locator.is_dedicated:  # nothing in it is beside the point
        starts += [symbol for symbol in symbols if symbol.kind == "function"][: MOST["part"]]
    others = [piece for s in [*chosen, *starts, *_training(locator, files)] for piece in pieces(repository, s)]
    return [span_of(s, "settings") for s in settings] + [span_of(s, "part") for s in apart(others, settings)]


def _of_the_run(locator: Locator) -> list[Symbol]:
    """The launch command, the config files that it or the script names, then the script's flags and dataclasses."""
    repository, training = locator.repository, locator.training
    if not training.entries or locator.is_library:
        return []
    script, launch = repository.outline(training.entries[0]), training.launch
    command = [Symbol(launch.file, "", "file", launch.line, launch.end_line)] if launch else []
    texts = [(launch.file, " ".join(word.text for word in launch.words))] if launch else []
    named = _config_files(repository, [*texts, (script.path, "\n".join(script.bare))])
    guessed = [path for path in _settings_files(locator) if not path.endswith(LAUNCHERS)][:1]
    used = [symbol for symbol in repository.references(script.whole) if sets_values(repository, symbol)]
    used.sort(key=lambda symbol: symbol.kind == "class")  # a flag's value is passed into a config object
    wholes = [*map(repository.outline, named or guessed), *filter(_sets_several, [script])]
    return [*command, *(outline.whole for outline in wholes), *used]


def _config_files(repository: Repository, texts: list[tuple[str, str]]) -> list[str]:
    """The files that some texts name, then those that these start from. Each text comes with the file that has it.

    A file is named by its path, or as Hydra does it: `loss=plain` is `loss/plain.yaml`, and the first choice holds.
    """
    found: dict[str, str] = {}
    for near, text in texts:  # it grows
        names = {name: name for name in FILE_NAME.findall(text)}
        for group, name in CHOICE.findall(text):
            names.setdefault(
                group, f"{name}.yaml" if group.replace("-", "_") == "config_name" else f"{group}/{name}.yaml"
            )
        for key, name in names.items():
            path = repository.file_named(name, near)
            is_config = path and (path.endswith(SETTINGS) or pattern("paths", "settings").search(path))
            if path and is_config and key not in found and path not in found.values():
                found[key] = path
                texts.append((path, "\n".join(repository.outline(path).bare)))
    return list(found.values())[:MOST_CONFIG_FILES]


def _sets_several(outline: Outline) -> bool:
    return sum(1 for _ in defaults_in(outline, 1, len(outline.lines))) >= FEWEST_SETTINGS


def _settings(locator: Locator, files: Sequence[str]) -> list[Symbol]:
    """The plainest settings in or near some files: `x_base` sooner than `x_big_tpu`."""
    repository = locator.repository
    near = [
        found for path in files for found in repository.imported_by(path) if pattern("paths", "settings").search(found)
    ]
    loose = [] if locator.is_library else _best_files(locator, repository.programs, "training", "settings")
    papers = PLAIN_SETTINGS.union(*map(stems, locator.paper.names))
    own = papers.union(*(stems(PurePosixPath(path).stem) for path in files))

    def oddness(symbol: Symbol) -> tuple[bool, ...]:
        return bool(re.search(r"\d$", symbol.name)), "base" not in symbol.name, not set(stems(symbol.name)) <= papers

    for paths in (files, [*near, *loose]):
        symbols = [s for path in paths for s in repository.outline(path).symbols if set(stems(s.name)) <= own]
        found = [s for s in symbols if s.kind != "method" and _leads_to_settings(repository, s)]
        if found := sorted(found, key=oddness)[:1]:
            break
    if locator.training.entries and not locator.is_library:
        return found
    scripts = filter(_sets_several, map(repository.outline, [*loose, *_settings_files(locator)]))
    return found + [outline.whole for outline in scripts][:3]


def _leads_to_settings(repository: Repository, symbol: Symbol) -> bool:
    if symbol.kind == "class":
        return sets_values(repository, symbol)
    return any(is_settings(repository.outline(s.file), s) for s in _inherited(repository, symbol))


def _inherited(repository: Repository, symbol: Symbol) -> list[Symbol]:
    """A function that starts from another's settings, then that one, and so on."""
    chain = [symbol]
    while symbol.kind == "function" and len(chain) < MOST_SETTINGS:
        start = re.search(r"\w+ = ([\w.]+)\(\)\n", repository.outline(symbol.file).code(symbol))
        parent = start and repository.resolve(symbol.file, start[1])
        if not parent or parent in chain:
            break
        chain.append(symbol := parent)
    return chain


def _settings_files(locator: Locator) -> list[str]:
    names = [squeezed(name) for name in locator.paper.names]
    listed = locator.repository.settings_files
    own = [path for path in listed if any(name in squeezed(path) for name in names)]
    return _best_files(locator, own if own or locator.is_library else listed, "settings", "training")


def _best_files(locator: Locator, paths: Iterable[str], *kinds: str) -> list[str]:
    found = [p for p in paths if any(pattern("paths", kind).search(p) for kind in kinds)]
    kept = [path for path in found if not pattern("paths", "aside").search(path)]
    return sorted(kept, key=lambda p: (not re.search("base|default", p), -locator.standing(p), p.count("/"), p))[:3]


def _training(locator: Locator, files: Sequence[str]) -> list[Symbol]:
    """Where gradients are taken. A library of many methods has a general loop, which is not this paper's."""
    repository = locator.repository
    scripts = locator.training.entries[:1] or _best_files(locator, repository.programs, "training")
    outlines = [repository.outline(path) for path in dict.fromkeys([*files, *([] if locator.is_library else scripts)])]
    found = (o.around(number) for o in outlines for number, line in enumerate(o.bare, 1) if TRAINING.search(line))
    return list(dict.fromkeys(found))[:3]
