"""A Codebase: a folder of source files, and which version of what it is. Nothing in it is ever run."""

import os
import re
from datetime import date
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel

from assay.errors import UnreadableError

LARGEST_FILE = 4 * 2**20
WANTED = re.compile(
    r"(?:\.(?:py|pyx|ipynb|c|cc|cpp|cuh?|h|hpp|rs|go|java|js|ts|swift|lua|jl|m|r|ya?ml|json|toml|gin|cfg|sh|md|rst|cff)"
    r"|(?:^|/)(?:readme(?:\.txt)?|metadata))$",
    re.I,
)
PASSED_OVER = ("node_modules", "__pycache__", "site-packages", "wandb")


class Codebase(BaseModel, frozen=True):
    root: Path
    name: str
    url: str | None = None
    """The repository's web page."""
    revision: str | None = None
    """The commit's full hash."""
    committed: date | None = None
    version: str | None = None
    """An installed package's."""
    prefix: str = ""
    """Where the root stands in the repository, if it is not at the top: `src/`."""
    changed: tuple[str, ...] = ()
    """Files that differ from the commit."""

    def files(self) -> list[str]:
        """Relative paths of code, settings and READMEs. Links are not followed, so none leads outside."""
        found = []
        for folder, folders, names in os.walk(self.root):
            here = Path(folder)
            folders[:] = [name for name in folders if _is_own(here / name)]
            paths = (here / name for name in names if WANTED.search(name) and name.isprintable())
            found += [path.relative_to(self.root).as_posix() for path in paths if _is_plain(path)]
        return sorted(path for path in found if path.isprintable())

    def read(self, path: str) -> bytes:
        file = self.root / path
        try:
            if file.resolve().is_relative_to(self.root.resolve()) and _is_plain(file):
                return file.read_bytes()
        except (OSError, ValueError):
            pass
        raise UnreadableError(f"{path} is not a readable file of {self.name}.")

    def permalink(self, path: str, line: int | None = None, end_line: int | None = None) -> str:
        """Empty where no address is sure to show these very lines."""
        if not (self.url and self.revision) or path in self.changed:
            return ""
        address = (
            f"{self.url}/{'src' if 'bitbucket' in self.url else 'blob'}/{self.revision}/{quote(self.prefix + path)}"
        )
        if line is None or path.endswith(".ipynb"):
            return address
        return f"{address}#L{line}" + (f"-L{end_line}" if end_line and end_line != line else "")


def _is_own(folder: Path) -> bool:
    return not (folder.name.startswith(".") or folder.name in PASSED_OVER or os.path.lexists(folder / "pyvenv.cfg"))


def _is_plain(file: Path) -> bool:
    try:
        return not file.is_symlink() and file.is_file() and file.stat().st_size <= LARGEST_FILE
    except OSError:
        return False
