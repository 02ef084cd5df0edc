"""Each stage leaves a JSON file in the report's folder. One that the user has edited stands in for its stage."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from assay.deepdive.code.repository import Repository
from assay.deepdive.model import CodeMap, FigureAnalysis, Finding, PaperClaims, Span, Specification
from assay.deepdive.paper import Paper
from assay.deepdive.report.results import Results
from assay.documents.text import decode
from assay.errors import UnreadableError
from assay.render.folder import owning, published, safe_name, set_aside, write_files
from assay.reports.identity import Identity, claim_folder, may_be_about, paper_marks
from assay.reports.record import read_record
from assay.sources.codebase import Codebase
from assay.store.memo import fingerprint

Value = TypeVar("Value")
RECORD = ".stages.json"
"""Which paper the folder is for, and a hash of each stage's file as it was written."""
TITLE_WORDS = 6
CITING = ("evidence", "paper", "figure", "sections")
"""The fields that hold ids of the paper's parts."""


@dataclass(frozen=True)
class StageFile(Generic[Value]):
    file: str
    shape: TypeAdapter[Value]


CLAIMS = StageFile("paper_claims.json", TypeAdapter(PaperClaims))
SPECIFICATIONS = StageFile("innovation_analysis.json", TypeAdapter(list[Specification]))
FIGURES = StageFile("figure_analysis.json", TypeAdapter(list[FigureAnalysis]))
CODE_MAP = StageFile("code_map.json", TypeAdapter(CodeMap))
FINDINGS = StageFile("findings.json", TypeAdapter(list[Finding]))
FILES: dict[str, StageFile[Any]] = {
    "claims": CLAIMS,
    "specifications": SPECIFICATIONS,
    "figures": FIGURES,
    "code_map": CODE_MAP,
    "findings": FINDINGS,
}
"""By their fields in `Edits` and in `Results`."""


class Edits(BaseModel):
    """None for a file that the user has not edited."""

    claims: PaperClaims | None
    specifications: list[Specification] | None
    figures: list[FigureAnalysis] | None
    code_map: CodeMap | None
    findings: list[Finding] | None

    @property
    def files(self) -> list[str]:
        return [FILES[name].file for name, edit in self if edit is not None]


class StageFiles:
    """While the folder holds a report, its stages' files stay with it, and this run's wait for this run's report."""

    def __init__(self, out: Path, paper: Paper, code: Codebase) -> None:
        self._paper = paper.holding.source.arxiv_id or paper.title
        self._ids = {*paper.evidence, *(section.id for section in paper.document.sections)}
        name = safe_name(paper.names[0] if paper.names else " ".join(paper.title.split()[:TITLE_WORDS]), 48)
        marks = paper_marks(
            paper.holding, f"{code.url.lower()}/{code.prefix}" if code.url else str(code.root.resolve())
        )

        def recognises(folder: Path) -> bool:
            return _record_in(folder).get("paper") == self._paper and may_be_about(folder, paper.holding)

        self.folder = claim_folder(Identity(out / name, marks, recognises))
        self.name = self.folder.name
        self.stem = f"deepdive_{self.name}"

    def edits(self, repository: Repository) -> Edits:
        edits = Edits(**{name: self.edited(stage) for name, stage in FILES.items()})
        self._check_lines(CODE_MAP.file, repository, edits.code_map.spans() if edits.code_map else [])
        self._check_lines(FINDINGS.file, repository, edits.findings or [])
        return edits

    def edited(self, stage: StageFile[Value]) -> Value | None:
        """The file's content if it is not what was written. Saving it with other spacing or line ends is no edit."""
        path = self.folder / stage.file
        try:
            value = stage.shape.validate_json(text := decode(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UnreadableError(f"Cannot read {path}: {error.strerror}.") from None
        except ValidationError as error:
            first = error.errors()[0]
            message = "no such field" if first["type"] == "extra_forbidden" else first["msg"]
            problem = ": ".join(filter(None, [".".join(map(str, first["loc"])), message]))
            raise _to_mend(f"{path} is not valid ({problem})") from None
        # The file's own JSON counts too, since an earlier version of Assay wrote other fields.
        if _record_in(self.folder).get(stage.file) in (_hash(stage, value), fingerprint(json.loads(text))):
            return None
        if stray := next((name for name in _ids_in(stage.shape.dump_python(value)) if name not in self._ids), None):
            raise _to_mend(f"{path}: the paper has no part {stray!r}")
        return value

    def write(self, stage: StageFile[Value], value: Value, *, as_edited: bool = False) -> None:
        """An edited file that must give way is kept beside the new one. `as_edited` makes the next run honour this."""
        with owning(self.folder):
            gives_way = self.edited(stage) not in (None, value)
            if read_record(self.folder).editions and not (as_edited or gives_way):
                return
            if gives_way:
                _keep_edit(self.folder / stage.file)
            record = self._record({stage.file: "" if as_edited else _hash(stage, value)})
            write_files(self.folder, {stage.file: _content(stage, value), RECORD: record}, keep=published(self.folder))

    def contents(self, results: Results) -> dict[str, bytes]:
        """The files to publish with a report: the user's edits as they are, and this run's for the rest."""
        contents, hashes = {}, {}
        for name, stage in FILES.items():
            if self.edited(stage) is None:
                value = getattr(results, name)
                contents[stage.file], hashes[stage.file] = _content(stage, value), _hash(stage, value)
            else:
                contents[stage.file] = (self.folder / stage.file).read_bytes()
        return contents | {RECORD: self._record(hashes)}

    def _check_lines(self, file: str, repository: Repository, places: Iterable[Span | Finding]) -> None:
        for place, name in ((place, place.file) for place in places if place.file is not None):
            if name not in repository:
                raise _to_mend(f"{self.folder / file}: {name} is not a source file of {repository.codebase.name}")
            if not (place.line or 1) <= (place.end_line or place.line or 1) <= len(repository.outline(name).lines):
                raise _to_mend(f"{self.folder / file}: {name} has no lines {place.line} to {place.end_line}")

    def _record(self, hashes: dict[str, str]) -> bytes:
        return json.dumps(_record_in(self.folder) | {"paper": self._paper} | hashes, indent=1).encode()


def _to_mend(problem: str) -> UnreadableError:
    return UnreadableError(f"{problem}. Mend it, or delete it to have it made again.")


def _record_in(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _keep_edit(path: Path) -> None:
    if (kept := path.with_suffix(".edited.json")).exists():
        set_aside(path)
    else:
        path.rename(kept)


def _ids_in(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (name for key, entry in value.items() for name in _ids_in(entry, key))
    elif isinstance(value, list):
        yield from (name for entry in value for name in _ids_in(entry, field))
    elif isinstance(value, str) and value and field in CITING:
        yield value


def _content(stage: StageFile[Value], value: Value) -> bytes:
    return stage.shape.dump_json(value, indent=2) + b"\n"


def _hash(stage: StageFile[Value], value: Value) -> str:
    return fingerprint(stage.shape.dump_python(value, mode="json"))
