"""Stage 3: where each innovation is implemented. Search proposes; a model, if there is one, chooses."""

from collections.abc import Iterable, Mapping, Sequence

from pydantic import BaseModel

from assay.deepdive.code.locate import Candidate
from assay.deepdive.code.outline import Symbol
from assay.deepdive.code.reach import MOST, locate_by_rule, surroundings, symbol_of
from assay.deepdive.code.training_setup import setup_spans
from assay.deepdive.innovations import is_named
from assay.deepdive.model import CodeMap, Innovation, Location, PaperClaims
from assay.deepdive.study import Study
from assay.llm.messages import estimate_tokens, fitting
from assay.llm.prompts import Prompt

CHOOSE = Prompt("assay.deepdive", "choose", "title", "topics", "symbols")
MOST_TOKENS = 12_000
CANDIDATES_SHOWN = 10
MOST_PARTS = 5
MOST_NEARBY = 40


class Choice(BaseModel):
    topic: str
    main: list[str]
    parts: list[str] = []
    is_mechanism: bool = True


class Choices(BaseModel):
    choices: list[Choice]
    setup: list[str] = []


def map_code(study: Study, claims: PaperClaims, *, by_rule: bool = False) -> CodeMap:
    topics = [*claims.innovations, *claims.others]
    candidates = {topic.name: study.locator.candidates(topic) for topic in topics}
    located = [locate_by_rule(study.locator, topic.name, candidates[topic.name]) for topic in topics]
    deep, setup = len(claims.innovations), list[Symbol]()
    if study.has_model and not by_rule and (choices := _ask(study, topics, candidates, located[:deep])):
        for index, topic in enumerate(topics):
            if choice := next((choice for choice in choices.choices if is_named(choice.topic, topic)), None):
                located[index] = _as_chosen(study, topic, choice, candidates[topic.name]) or located[index]
        setup = _resolved(study, choices.setup)
    return CodeMap(
        innovations=located[:deep], others=located[deep:], setup=setup_spans(study.locator, located[:deep], setup)
    )


def _ask(
    study: Study, topics: Sequence[Innovation], candidates: Mapping[str, list[Candidate]], located: Sequence[Location]
) -> Choices | None:
    room, listed, blocks = study.room("fast", CHOOSE, MOST_TOKENS), set[Symbol](), []
    for topic in topics:
        symbols = [candidate.symbol for candidate in candidates[topic.name][:CANDIDATES_SHOWN]]
        lines = [_address(symbol) if symbol in listed else _introduced(study, symbol) for symbol in symbols]
        heading = f"## {topic.name}\n{topic.benefit.text if topic.benefit else ''}".strip()
        blocks.append("\n".join(fitting([heading, *lines], int(0.7 * room / len(topics)))))
        listed.update(symbols)
    spans = [*setup_spans(study.locator, located), *(span for found in located for span in found.spans)]
    near = [symbol_of(study.repository, span) for span in spans]
    at_home = [s for path in study.locator.home for s in study.repository.outline(path).symbols if s.kind != "method"]
    near += [*study.locator.training.layers[:MOST_NEARBY], *at_home[:MOST_NEARBY]]
    shown = "\n\n".join(blocks)
    others = fitting(
        (_introduced(study, s) for s in dict.fromkeys(near) if s not in listed), room - estimate_tokens(shown)
    )
    messages = CHOOSE(title=study.paper.title, topics=shown, symbols="\n".join(others))
    return study.ask("fast", messages, Choices, "choose among the search's results")


def _address(symbol: Symbol) -> str:
    return f"{symbol.file}::{symbol.name}"


def _introduced(study: Study, symbol: Symbol) -> str:
    """A symbol's address, its length, and the first thing that its comments say or else the names it sets."""
    outline = study.repository.outline(symbol.file)
    pairs = zip(outline.lines[symbol.line - 1 : symbol.end_line], outline.bare[symbol.line - 1 :], strict=False)
    remark = next((words for line, code in pairs if not code and len(words := line.strip(" \t#\"'/*")) > 8), "")
    own = [name.removeprefix("self.") for name in outline.names_in(symbol) if name.count(".") == 1 and "self." in name]
    return f"{_address(symbol)} ({symbol.size} lines) {remark[:90]} {' '.join(own[:8])}".strip()


def _resolved(study: Study, addresses: Iterable[str]) -> list[Symbol]:
    found = []
    for path, _, name in (address.partition(" (")[0].partition("::") for address in addresses):
        if file := study.repository.file_named(path):
            outline = study.repository.outline(file)
            found.append(outline.whole if name in ("", outline.whole.name) else outline.named(name.strip()))
    return list(dict.fromkeys(filter(None, found)))


def _as_chosen(study: Study, topic: Innovation, choice: Choice, candidates: Sequence[Candidate]) -> Location | None:
    if not choice.main:  # a list of settings, or a result, is not something that code could lack
        sections = [section for section in study.paper.document.sections if section.id in topic.sections]
        is_recipe = sections and all(s.appendix and study.paper.is_about(s, "setup") for s in sections)
        return Location(innovation=topic.name, confidence="MEDIUM" if choice.is_mechanism and not is_recipe else "LOW")
    if main := _resolved(study, choice.main)[: MOST["main"]]:
        spans = surroundings(study.locator, main, _resolved(study, choice.parts)[:MOST_PARTS], candidates)
        return Location(innovation=topic.name, spans=spans)
    return None
