"""From the heart of an innovation outwards: its variants, parts and callers."""

import re
from collections.abc import Iterable, Sequence

from assay.deepdive.code.defaults import sets_values
from assay.deepdive.code.entry import FORWARD
from assay.deepdive.code.locate import Candidate, Locator
from assay.deepdive.code.outline import Symbol
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Location, Role, Span
from assay.deepdive.words import coverage, stems

MOST = {"main": 3, "variant": 3, "part": 10, "caller": 3}
LARGEST_SPAN = 400
"""Lines. A longer class is represented by its constructor and the methods that do its work."""
WORKING_METHODS = re.compile(r"__init__|__call__|forward|call|body|setup|build|apply|step|compute_loss|\w*_step")
PLUMBING = re.compile(r"\bis_|_available|validat|summar|logg|kwargs|output$|shape|scope|repr|^save|^load", re.I)
PLAIN_LAYER = re.compile(r"Linear|Dense")  # where sibling layers tie, a paper's equations are written for this one
SHORT_CLASS = 200
"""Lines. A method of a class this short is shown with the rest of it."""
CLOSE = 0.9
ALIKE, LIKELY, POSSIBLE = 0.2, 1.0, 0.5
"""Without the paper's name on it, code counts as found if it uses ALIKE of the paper's vocabulary and scores LIKELY.
In a repository that is about nothing else, or for code that its training runs, POSSIBLE is enough."""


def span_of(symbol: Symbol, role: Role) -> Span:
    return Span(file=symbol.file, line=symbol.line, end_line=symbol.end_line, symbol=symbol.name, role=role)


def symbol_of(repository: Repository, span: Span) -> Symbol:
    return repository.outline(span.file).named(span.symbol) or repository.outline(span.file).around(span.line)


def locate_by_rule(locator: Locator, name: str, candidates: Sequence[Candidate]) -> Location:
    found = [c for c in candidates[:3] if c.score >= POSSIBLE and _is_found(locator, name, c, candidates)]
    if found and _is_by_chance(locator, name, found[0].symbol):
        found = [c for c in found if c.named]
    if not found:
        return Location(innovation=name, confidence="LOW")
    best = next((c for c in found if c.named and c.score >= CLOSE * found[0].score), found[0])
    # A small helper scores well by being small. If its class is nearly as apt and says twice as much, it is the class.
    owners = (c for c in found if c.symbol.holds(best.symbol) and c.likeness >= 2 * best.likeness)
    best = next((c for c in owners if c.score >= CLOSE * best.score), best)
    close = (c.symbol for c in candidates if c.score >= CLOSE * best.score)
    rivals = [symbol for symbol in close if symbol.file == best.symbol.file]
    main = apart(_unit(locator.repository, symbol, candidates) for symbol in [best.symbol, *rivals])
    main = apart([*_completions(locator.repository, best.symbol), *main])
    main = apart([*_originals(best, candidates, name), *main])
    main.sort(key=lambda symbol: not PLAIN_LAYER.fullmatch(symbol.name))
    model = locator.training.model
    if model and not best.named and locator.paper.is_called(name) and locator.training.is_in_model(best.symbol):
        main = apart([model, *main])  # the method is an architecture, under a name that the code does not use
    spans = surroundings(locator, main[: MOST["main"]], [], candidates)
    return Location(innovation=name, spans=spans, confidence="HIGH" if best.named else "LOW")


def _is_by_chance(locator: Locator, name: str, symbol: Symbol) -> bool:
    """Long code has some of any topic's vocabulary, so it must have the words of this one's name."""
    is_long = symbol.size > SHORT_CLASS / 2 and symbol not in locator.training.layers and not locator.is_library
    is_silent = coverage(dict.fromkeys(stems(name), 1.0), locator.bag(symbol)) < 0.5
    return is_long and is_silent and not locator.paper.is_called(name)


def _is_found(locator: Locator, name: str, one: Candidate, candidates: Sequence[Candidate]) -> bool:
    if one.named or locator.is_dedicated or (locator.paper.is_called(name) and one.symbol.file in locator.home):
        return True
    if not locator.is_library and locator.training.runs(one.symbol):
        return True
    if locator.is_library and not locator.home:  # among many methods, some long class or a dozen copies have the words
        tied = any(other.symbol.file != one.symbol.file and other.score >= CLOSE * one.score for other in candidates)
        if tied or one.symbol.size > SHORT_CLASS:
            return False
    return one.likeness >= ALIKE and one.score >= LIKELY


def surroundings(
    locator: Locator, main: Sequence[Symbol], chosen: Sequence[Symbol], candidates: Sequence[Candidate]
) -> list[Span]:
    """The main symbols and what must be read with them. `chosen` are parts that are already known to matter."""
    repository = locator.repository
    scores = {candidate.symbol: candidate.score for candidate in candidates}

    def ranked(symbols: Iterable[Symbol]) -> list[Symbol]:
        return sorted(dict.fromkeys(symbols), key=lambda s: -(scores.get(s, 0) + locator.standing(s.file)))

    core = [piece for symbol in main for piece in pieces(repository, symbol)]
    callers = ranked(caller for symbol in main for caller in _callers(locator, symbol))
    callers = sorted(callers, key=lambda caller: caller.file not in locator.home)[: MOST["caller"]]
    built = [found for symbol in main for found in _constructors(repository, symbol)]
    used = [found for symbol in [*core, *built] for found in repository.references(symbol)]
    siblings = [s for symbol in callers for s in repository.references(symbol) if s.kind == "method"]
    deeper = [found for symbol in ranked(used)[: MOST["part"]] for found in repository.references(symbol)]
    parts = [*built, *ranked([*used, *siblings]), *ranked(deeper)]
    groups: dict[Role, list[Symbol]] = {
        "main": list(main),
        "variant": [s for symbol in main for s in _variants(repository, symbol) if s not in main][: MOST["variant"]],
        "part": [*chosen, *[s for s in apart(parts, main) if _computes(locator, s)][: MOST["part"]]],
        "caller": callers,
    }
    spans, taken = [], list[Symbol]()
    for role, symbols in groups.items():
        for symbol in apart((piece for whole in symbols for piece in pieces(repository, whole)), taken):
            spans.append(span_of(symbol, role))
            taken.append(symbol)
    return spans


def _originals(best: Candidate, candidates: Sequence[Candidate], title: str) -> list[Symbol]:
    """`MixerSparse` is a later variant of `Mixer`, unless the added word is what the paper is about."""
    words, wanted = stems(best.symbol.name), set(stems(title))
    rivals = (c.symbol for c in candidates if c.symbol.kind == best.symbol.kind and c.score >= best.score / 2)
    shorter = ((symbol, stems(symbol.name)) for symbol in rivals)
    return [
        symbol
        for symbol, own in shorter
        if 1 < len(own) < len(words) and own == words[: len(own)] and not wanted.intersection(words[len(own) :])
    ][:1]


def _unit(repository: Repository, symbol: Symbol, candidates: Sequence[Candidate]) -> Symbol:
    """A layer, or a class that bears the name, is read whole. In any other class one method does the work."""
    outline = repository.outline(symbol.file)
    owner = outline.named(symbol.name.rpartition(".")[0]) or symbol
    is_layer = any(outline.named(f"{owner.name}.{method}") for method in FORWARD)
    if is_layer or any(c.named for c in candidates if c.symbol == owner):
        return owner if owner.size <= SHORT_CLASS else symbol
    best = next((c.symbol for c in candidates if c.symbol.kind == "method" and symbol.holds(c.symbol)), symbol)
    return best if symbol.kind != "class" or symbol.size < min(best.size * 4, LARGEST_SPAN) else symbol


def _completions(repository: Repository, symbol: Symbol) -> list[Symbol]:
    """A base class may hold a method's parameters and leave the forward pass to a subclass: the plainest of those."""
    outline = repository.outline(symbol.file)
    base = symbol.name.rpartition(".")[0] if symbol.kind == "method" else symbol.name

    def runs(name: str) -> bool:
        return any(outline.named(f"{name}.{method}") for method in FORWARD)

    heirs = [] if runs(base) else [s for s in outline.symbols if base in s.bases and runs(s.name)]
    return sorted(heirs, key=lambda heir: not PLAIN_LAYER.fullmatch(heir.name))[:1]


def apart(symbols: Iterable[Symbol], taken: Sequence[Symbol] = ()) -> list[Symbol]:
    """Without those that overlap an earlier one."""
    kept: list[Symbol] = []
    for symbol in symbols:
        if not any(other.holds(symbol) or symbol.holds(other) for other in [*taken, *kept]):
            kept.append(symbol)
    return kept


def pieces(repository: Repository, symbol: Symbol) -> list[Symbol]:
    if symbol.kind != "class" or symbol.size <= LARGEST_SPAN:
        return [symbol]
    members = repository.outline(symbol.file).members(symbol)
    working = [member for member in members if WORKING_METHODS.fullmatch(member.short_name)]
    called = [found for method in working for found in repository.references(method) if found in members]
    return apart([*working, *called]) or members[:3] or [symbol]


def _constructors(repository: Repository, symbol: Symbol) -> list[Symbol]:
    owner = symbol.name.rpartition(".")[0]
    found = repository.outline(symbol.file).named(f"{owner}.__init__") if symbol.kind == "method" else None
    return [found] if found else []


def _variants(repository: Repository, symbol: Symbol) -> list[Symbol]:
    """Classes in the same file that extend it, or that share one of the file's own base classes with it."""
    outline = repository.outline(symbol.file)
    family = {symbol.name, *(base for base in symbol.bases if outline.named(base))}
    return [other for other in outline.symbols if other != symbol and family & set(other.bases)]


def _callers(locator: Locator, symbol: Symbol) -> list[Symbol]:
    """In its own file and the method's others. Scaling is often done by the caller."""
    repository, used = locator.repository, re.compile(rf"\b{re.escape(symbol.short_name)}\(")
    outlines = [repository.outline(path) for path in dict.fromkeys([symbol.file, *locator.own_files])]
    found = (o.around(number) for o in outlines for number, line in enumerate(o.bare, 1) if used.search(line))
    return [
        caller for caller in dict.fromkeys(found) if caller.kind != "file" and symbol in repository.references(caller)
    ]


def _computes(locator: Locator, symbol: Symbol) -> bool:
    return (
        locator.standing(symbol.file) >= 0.4
        and not PLUMBING.search(symbol.name)
        and not sets_values(locator.repository, symbol)
    )
