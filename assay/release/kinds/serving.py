"""How the makers, and vLLM's recipe, say to run a release. Commands are copied from code blocks, never retyped."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from textwrap import dedent
from typing import Any

from assay.documents.model import Document
from assay.documents.plain import parse_yaml
from assay.documents.reader import read_bytes
from assay.documents.text import decode
from assay.evidence.dossier import Holding
from assay.evidence.report import Code, Entry, Grid
from assay.release.kinds.quotes import HARDWARE, names, topics
from assay.release.kinds.study import Study
from assay.store.memo import get_blob

MOST_COMMANDS = 3
MOST_LINES = 30
MOST_NEEDS = 8
RECIPE = "vLLM's recipe"
# A line of shell that starts a server or a local runner.
_LAUNCH = re.compile(
    r"^\s*(?:\$ )?(?:\w+=\S+ +)*(?:python3? +(?:-m +)?)?"
    r"(?P<program>\S+ +serve\b|\S*(?:serve|server|llama-cli|mlx_lm\.\w+)(?= )|(?:ollama|docker) +run\b)",
    re.M,
)
_SCRIPT = re.compile(r"^\s*(?:\w+=\S+ +)*(?P<program>python3?|torchrun) .*\.py\b", re.M)


def describe_serving(study: Study) -> None:
    blocks = list(_commands(study, study.card, "card", "From the model card"))[:MOST_COMMANDS]
    if holding := study.dossier.holding("vllm"):
        recipe = _mapping(parse_yaml(decode(get_blob(study.context.store, holding.source.sha256))))
        _recipe_memory(study, holding, recipe)
        guide = read_bytes(str(recipe.get("guide") or "-").encode(), "markdown")
        blocks += list(_commands(study, guide, holding.alias, f"From {RECIPE}"))[:1]
    scripts = _commands(study, study.card, "card", "From the model card", _SCRIPT)
    study.profile.deployment += [*_stated_needs(study), *(blocks or list(islice(chain(_loading(study), scripts), 1)))]


def _commands(
    study: Study, document: Document, alias: str, caption: str, start: re.Pattern[str] = _LAUNCH
) -> Iterator[Code]:
    """One block for each program. A command that names a sibling, or no model, is left out."""
    programs = set()
    for passage in (passage for passage in document.passages if passage.kind == "code"):
        for command in passage.text.split("\n\n"):
            launch = start.search(command)
            if not launch or launch["program"] in programs or not _loads(command, study):
                continue
            # The rest of the block may set its environment, or start its other nodes.
            text = passage.text if passage.text.count("\n") < MOST_LINES else command
            cited = [f"card.{passage.id}"]
            if alias != "card":
                cited = [name for piece in text.split("\n\n") for name in _holding(study, alias, piece)]
            if cited and text.count("\n") < MOST_LINES:
                programs.add(launch["program"])
                under = "".join(f", under “{section.title}”" for section in document.trail(passage.section)[-1:])
                yield Code(text=dedent(text).strip("\n"), language="bash", caption=caption + under, evidence=cited)
                break


def _loads(command: str, study: Study) -> bool:
    """By its id, or from a folder of its name."""
    return names(command, study.repo.id) or names(command.replace("./", " ./"), f"./{study.repo.name}")


def _loading(study: Study) -> Iterator[Code]:
    """The card's example that loads this release, if it is short enough to show whole."""
    for passage in (passage for passage in study.card.passages if passage.kind == "code"):
        lines = passage.text.split("\n")
        at = next((n for n, line in enumerate(lines) if names(line, study.repo.id)), None)
        if at is None or not any(line.lstrip("> ").startswith(("import ", "from ")) for line in lines[:at]):
            continue
        if len(lines) <= MOST_LINES:
            yield Code(text=passage.text, caption="The model card's example", evidence=[f"card.{passage.id}"])


def _holding(study: Study, alias: str, text: str) -> list[str]:
    """The id of the first passage of a source that holds the text."""
    words = " ".join(text.split())
    held = (item for item in study.dossier.evidence.values() if item.source == alias)
    return [item.id for item in held if words in " ".join(item.text.split())][:1]


def _recipe_memory(study: Study, holding: Holding, recipe: dict[str, Any]) -> None:
    default = _mapping(_mapping(recipe.get("variants")).get("default"))
    memory, served = default.get("vram_minimum_gb"), default.get("model_id") or study.repo.id
    if type(memory) not in (int, float) or str(served).lower() != study.repo.id.lower():
        return
    if cited := _holding(study, holding.alias, f"vram_minimum_gb: {memory}"):
        precision = f", in {default['precision']}" if isinstance(default.get("precision"), str) else ""
        study.row(RECIPE, f"At least {memory:,} GB of GPU memory{precision}", cited)
        study.profile.recipe_memory_gb = memory


def _stated_needs(study: Study) -> Iterator[Grid]:
    """This release's rows in the card's tables of hardware, each with the words that introduce its table."""
    rows, parts = [], study.card.parts()
    for table in study.card.tables:
        before = parts[parts.index(table) - 1]
        lead = table.caption or next((p.text for p in study.card.passages if p is before and p.text.endswith(":")), "")
        titles = [lead, *(section.title for section in study.card.trail(table.section)), *chain(*table.header)]
        if any(word in title.lower() for title in titles for word in ("train", "tuning")):
            continue  # what it was made on, or takes to tune, is not what it takes to run
        for number, row in enumerate(table.rows, 1):
            cells = [cell for cell in table.cells() if cell.row == number]
            on_hardware = any(topics()[HARDWARE].cued_by(f"{' '.join(c.column_headers)} {c.text}") for c in cells)
            if on_hardware and any(names(header, study.repo.name) for header in row[: table.header_columns]):
                said = "; ".join(f"{' / '.join(table.column_headers(n))}: {text}" for n, text in enumerate(row) if text)
                rows.append([Entry(text=lead or "–"), Entry(text=said, evidence=[f"card.{c.id}" for c in cells])])
    if rows:
        yield Grid(caption="Hardware, as the card gives it", header=["Table", "Row"], rows=rows[:MOST_NEEDS])
        if HARDWARE not in study.profile.rows:
            shown = [row[1] for row in rows[:2]]
            text = ". Or: ".join(entry.text for entry in shown) + ". Deployment and Use Cases gives the conditions"
            study.profile.rows[HARDWARE] = Entry(text=text, evidence=[name for e in shown for name in e.evidence[-1:]])


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
