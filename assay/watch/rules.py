"""What is watched."""

import re
from fnmatch import fnmatchcase

from pydantic import BaseModel
from sqlmodel import select

from assay.errors import UsageError
from assay.release.options import Mode
from assay.store.database import Store
from assay.store.tables import WatchRow

_HUB_ADDRESS = re.compile(r"^(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/", re.I)
_PATTERN = re.compile(r"[\w.*?-]+(?:/[\w.*?-]+)?", re.ASCII)
_WILDCARD = re.compile(r"[*?]")
_SIZE = re.compile(r"(\d+(?:\.\d+)?)\s*([mbt]?)", re.I)
_SCALE = {"m": 1e6, "b": 1e9, "": 1e9, "t": 1e12}


class Rule(BaseModel):
    pattern: str
    """`organisation`, or `organisation/name` with `*` and `?`."""
    tasks: list[str] = []
    min_size: float | None = None
    max_size: float | None = None
    min_likes: int = 0
    mode: Mode = Mode.ULTRADEEP
    email: str = ""
    out: str = ""
    """Empty for the reports folder."""

    @property
    def key(self) -> str:
        return self.pattern.lower()

    @property
    def organisation(self) -> str | None:
        owner = self.pattern.partition("/")[0]
        return None if _WILDCARD.search(owner) else owner

    @property
    def search_term(self) -> str:
        """The longest stretch without a wildcard, for a pattern that names no one organisation."""
        return max(re.split(r"[*?/]", self.pattern), key=len)

    def names(self, model_id: str) -> bool:
        return fnmatchcase(model_id.lower(), self.key if "/" in self.key else f"{self.key}/*")

    def filters(self) -> str:
        said = [
            " or ".join(self.tasks),
            self.min_size and f"from {size_text(self.min_size)}",
            self.max_size and f"up to {size_text(self.max_size)}",
            self.min_likes and f"{self.min_likes}+ likes",
        ]
        return ", ".join(str(part) for part in said if part)

    def terms(self) -> str:
        return "; ".join(filter(None, [self.filters(), self.mode, self.email and f"mailed to {self.email}", self.out]))


def parse_pattern(typed: str) -> str:
    """A pattern with a wildcard and no slash is a model's name, in any organisation."""
    pattern = _HUB_ADDRESS.sub("", typed.strip()).strip("/")
    if not _PATTERN.fullmatch(pattern):
        raise UsageError(f"{typed!r} is not an organisation or a pattern. Write ORG, or ORG/NAME with * and ?.")
    return f"*/{pattern}" if "/" not in pattern and _WILDCARD.search(pattern) else pattern.removesuffix("/*")


def parse_size(typed: str) -> float | None:
    if not typed.strip():
        return None
    if not (size := _SIZE.fullmatch(typed.strip())) or (not size[2] and float(size[1]) >= 1e5):
        raise UsageError(f"{typed!r} is not a size. Write it like 500M, 7B or 1T.")
    return float(size[1]) * _SCALE[size[2].lower()]


def size_text(size: float) -> str:
    unit = "t" if size >= 1e12 else "b" if size >= 1e9 else "m"
    return f"{size / _SCALE[unit]:.4g}{unit.upper()}"


def watch_rows(store: Store) -> list[WatchRow]:
    with store.read() as session:
        return list(session.exec(select(WatchRow).order_by(WatchRow.key)))
