"""Each stage leaves a JSON file in the report's folder. One that the user has edited stands in for its stage."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from assay.deepdive.code.repository import Repository
from assay.deepdive.model import CodeMap, FigureAnalysis, Finding, PaperClaims, Span, Specification
from assay.deepdive.paper import Paper
from assay.documents.text import decode
from assay.errors import UnreadableError
from assay.render.folder import locked, publish, safe_name
from assay.store.memo import fingerprint

Value = TypeVar("Value")
RECORD = ".stages.json"
"""Which paper the folder is for, and a hash of each stage's file as it was written."""
TITLE_WORDS = 6
CITING = ("evidence", "paper", "figure", "sections")
"""The fields that hold ids of the paper's parts."""


@dataclass(frozen=True)
class Stage(Generic[Value]):
    file: str
    shape: TypeAdapter[Value]


CLAIMS = Stage("paper_claims.json", TypeAdapter(PaperClaims))
SPECIFICATIONS = Stage("innovation_analysis.json", TypeAdapter(list[Specification]))
FIGURES = Stage("figure_analysis.json", TypeAdapter(list[FigureAnalysis]))
CODE_MAP = Stage("code_map.json", TypeAdapter(CodeMap))
FINDINGS = Stage("findings.json", TypeAdapter(list[Finding]))
FILES = [CLAIMS.file, SPECIFICATIONS.file, FIGURES.file, CODE_MAP.file, FINDINGS.file]


class StageFiles:
    def __init__(self, out: Path, paper: Paper) -> None:
        source = paper.holding.source
        self._paper = source.arxiv_id or paper.title
        self._ids = {*paper.evidence, *(section.id for section in paper.document.sections)}
        self.name = safe_name(paper.names[0] if paper.names else " ".join(paper.title.split()[:TITLE_WORDS]), 48)
        self.folder = out / self.name
        if self._record().get("paper", self._paper) != self._paper:  # two papers may share a name
            self.name += f"-{safe_name(source.arxiv_id or fingerprint(self._paper)[:8])}"
            self.folder = out / self.name

    def edited(self, stage: Stage[Value]) -> Value | None:
        """The file's content if it is not what was written. Saving it with other spacing or line ends is no edit."""
        path = self.folder / stage.file
        try:
            value = stage.shape.validate_json(decode(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UnreadableError(f"Cannot read {path}: {error.strerror}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            message = "no such field" if first["type"] == "extra_forbidden" else first["msg"]
            problem = ": ".join(filter(None, [".".join(map(str, first["loc"])), message]))
            raise UnreadableError(
                f"{path} is not valid ({problem}). Mend it, or delete it to have it made again."
            ) from None
        if self._record().get(stage.file) == _hash(stage, value):
            return None
        if stray := next((name for name in _ids_in(stage.shape.dump_python(value)) if name not in self._ids), None):
            raise UnreadableError(
                f"{path}: the paper has no part {stray!r}. Mend it, or delete it to have it made again."
            )
        return value

    def write(self, stage: Stage[Value], value: Value, *, as_edited: bool = False) -> None:
        """An edited file that must give way is kept beside the new one. `as_edited` makes the next run honour this."""
        files = {stage.file: stage.shape.dump_json(value, indent=2) + b"\n"}
        with locked(self.folder):
            if self.edited(stage) not in (None, value):
                (self.folder / stage.file).with_suffix(".edited.json").write_bytes(
                    (self.folder / stage.file).read_bytes()
                )
            record = self._record() | {"paper": self._paper, stage.file: "" if as_edited else _hash(stage, value)}
            publish(self.folder, files | {RECORD: json.dumps(record, indent=1).encode()}, keep_others=True)

    def publish_report(self, files: dict[str, bytes]) -> None:
        """Replaces the last report and its pictures, and leaves the stages' files as they are."""
        with locked(self.folder):
            kept = {name: path.read_bytes() for name in [RECORD, *FILES] if (path := self.folder / name).is_file()}
            publish(self.folder, kept | files)

    def check_lines(self, file: str, repository: Repository, places: Iterable[Span | Finding]) -> None:
        for place in places:
            if place.file is None:
                continue
            if place.file not in repository:
                problem = f"{place.file} is not a source file of {repository.codebase.name}"
            elif (
                not (place.line or 1)
                <= (place.end_line or place.line or 1)
                <= len(repository.outline(place.file).lines)
            ):
                problem = f"{place.file} has no lines {place.line} to {place.end_line}"
            else:
                continue
            raise UnreadableError(f"{self.folder / file}: {problem}. Mend it, or delete it to have it made again.")

    def _record(self) -> dict[str, str]:
        try:
            return dict(json.loads((self.folder / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}


def _ids_in(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (name for key, entry in value.items() for name in _ids_in(entry, key))
    elif isinstance(value, list):
        yield from (name for entry in value for name in _ids_in(entry, field))
    elif isinstance(value, str) and value and field in CITING:
        yield value


def _hash(stage: Stage[Value], value: Value) -> str:
    return fingerprint(stage.shape.dump_python(value, mode="json"))
