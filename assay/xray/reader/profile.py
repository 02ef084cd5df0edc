"""The reader's profile and log of marks, kept as two JSON files in `ASSAY_HOME/reader`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from assay.errors import UnreadableError
from assay.render.annotations import Annotation, read_annotations
from assay.render.folder import locked, published, write_files

VERSION = 1
PROFILE, LOG = "profile.json", "log.json"
MARKS = ("lost", "too long", "got it")

Format = Literal["md", "html"]
Maths = Literal["school", "university", "research"]
Practice = Literal["none", "user", "builder"]


class Stored(BaseModel, extra="allow"):
    version: int = VERSION


class Profile(Stored):
    format: Format | None = None
    maths: Maths | None = None
    practice: Practice | None = None
    asked: bool = False
    """Whether the questions on background have been put."""


class Log(Stored):
    pages: dict[str, list[Annotation]] = {}
    """By path, the marks last seen in each page."""
    orphans: list[Annotation] = []
    """The marks of pages that have gone. A new page at the same path does not undo them."""
    since: datetime | None = None
    """When the reader last reset it. Older marks stay in their pages and are not learnt from."""

    def marks(self) -> list[Annotation]:
        """Oldest first. A mark in two copies of a page counts once."""
        unique = {mark.id: mark for marks in (self.orphans, *self.pages.values()) for mark in marks}
        return sorted(unique.values(), key=lambda mark: (mark.created, mark.id))


Shape = TypeVar("Shape", bound=Stored)


class Reader:
    def __init__(self, home: Path) -> None:
        self.folder = home / "reader"

    def profile(self) -> Profile:
        return self._read(PROFILE, Profile)

    def update(self, **answers: object) -> None:
        with self._editing(PROFILE, Profile) as profile:
            for name, answer in answers.items():
                setattr(profile, name, answer)

    def learn(self, *pages: Path) -> Log:
        """Reads the saved marks of these pages, and again those of every page it knows."""
        with self._editing(LOG, Log) as log:
            for path in dict.fromkeys([*log.pages, *(str(page.absolute()) for page in pages)]):
                try:
                    saved = read_annotations(Path(path).read_bytes())
                except FileNotFoundError:
                    if path in log.pages:
                        log.orphans += log.pages[path]
                        log.pages[path] = []
                    continue
                except (OSError, UnreadableError):
                    continue
                log.pages[path] = [a for a in saved if a.kind in MARKS and not (log.since and a.created <= log.since)]
            housed = {mark.id for marks in log.pages.values() for mark in marks}
            log.orphans = [mark for mark in log.orphans if mark.id not in housed]
        return log

    def reset(self) -> None:
        self._write({PROFILE: Profile(), LOG: Log(since=datetime.now(UTC))})

    @contextmanager
    def _editing(self, name: str, shape: type[Shape]) -> Iterator[Shape]:
        with locked(self.folder):
            stored = self._read(name, shape)
            yield stored
            self._write({name: stored})

    def _read(self, name: str, shape: type[Shape]) -> Shape:
        path = self.folder / name
        try:
            stored = shape.model_validate_json(path.read_text("utf-8-sig"))
        except FileNotFoundError:
            return shape()
        except (OSError, ValidationError, UnicodeError):
            raise UnreadableError(f"Cannot read {path}. Mend it, or run `assay reader reset`.") from None
        if stored.version > VERSION:
            raise UnreadableError(f"{path} was written by a later version of Assay. Upgrade Assay.")
        return stored

    def _write(self, files: dict[str, Stored]) -> None:
        texts = {name: stored.model_dump_json(indent=2).encode() for name, stored in files.items()}
        write_files(self.folder, texts, keep=published(self.folder))
