"""Report folders: names that every file system takes, and replacing one report by another.

A report is first written in full to a staging folder. One rename commits it; only then are its files moved into
place, and whoever next takes the lock finishes that if the process died. The folder itself is never swapped, so the
user's files, and a shell or editor that stands in it, are undisturbed.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from assay.errors import AssayError
from assay.render.annotations import carried_over

STATE, MANIFEST = ".assay", "files.json"
UNSAFE = re.compile(r"[^\w.+-]+")
RESERVED = re.compile(r"(CON|PRN|AUX|NUL|COM[\d¹²³]|LPT[\d¹²³])(?=\.|$)", re.IGNORECASE)


def safe_name(text: str, limit: int = 80) -> str:
    """One path component of at most `limit` bytes. Long texts that differ keep different names."""
    name = UNSAFE.sub("_", unicodedata.normalize("NFC", text)).strip("._-") or "untitled"
    if reserved := RESERVED.match(name):
        name = f"{reserved[0]}_{name[reserved.end() :]}"
    if len(name.encode()) > limit:
        digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
        name = f"{name.encode()[: limit - 9].decode(errors='ignore').rstrip('._-')}-{digest}"
    return name


def check_writable(folder: Path) -> None:
    """Raises unless a report could be written to `folder`, which need not exist yet. Leaves nothing behind."""
    with _writing(folder):
        nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
        with tempfile.TemporaryDirectory(dir=nearest, prefix=f"{STATE}-") as probe:
            (Path(probe) / folder.absolute().relative_to(nearest).name).mkdir(exist_ok=True)


def publish(folder: Path, files: Mapping[str, bytes], *, keep_others: bool = False) -> None:
    """Writes `files`, by relative path. Those of the last report that are not among them go, unless `keep_others`."""
    if strays := [name for name in files if not _inside(name)]:
        raise ValueError(f"{strays[0]!r} is not a path inside a report's folder")
    with _writing(folder):
        (folder / STATE).mkdir(parents=True, exist_ok=True)
        with locked(folder):
            staging = folder / STATE / "staging"
            names = {*files, *(published(folder) if keep_others else ())}
            try:
                for name, content in files.items():
                    _check_target(folder, name)
                    _write(staging / "files" / name, _with_notes(folder / name, content))
                _write(staging / MANIFEST, json.dumps(sorted(names), indent=1).encode())
                staging.rename(folder / STATE / "committed")
            finally:
                _settle(folder)


def published(folder: Path) -> list[str]:
    """The files in `folder` that are ours."""
    return _listed(folder / STATE / MANIFEST)


def withdraw(folder: Path) -> None:
    """Removes our files, and the folder too if none of the user's is in it."""
    publish(folder, {})
    shutil.rmtree(folder / STATE, ignore_errors=True)
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out. A folder that we could not write to, or never have, is read without a lock."""
    if not os.access(folder / STATE, os.W_OK):
        yield
        return
    with _lock((folder / STATE / "lock").resolve()):
        _settle(folder)
        yield


@cache
def _lock(path: Path) -> FileLock:
    return FileLock(path)  # one object a path, so that a thread can take it again


def _with_notes(path: Path, content: bytes) -> bytes:
    """A page that replaces another takes over its reader's annotations."""
    return carried_over(path.read_bytes(), content) if path.suffix == ".html" and path.is_file() else content


def _settle(folder: Path) -> None:
    """Drops what was only staged, and finishes what was committed."""
    state = folder / STATE
    shutil.rmtree(state / "staging", ignore_errors=True)
    committed = state / "committed"
    if (committed / MANIFEST).exists():
        names = _listed(committed / MANIFEST)
        for name in names:
            if (committed / "files" / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (committed / "files" / name).replace(folder / name)
        for name in set(published(folder)) - set(names):
            _remove(folder, name, names)
        (committed / MANIFEST).replace(state / MANIFEST)
    shutil.rmtree(committed, ignore_errors=True)


def _remove(folder: Path, name: str, kept: list[str]) -> None:
    path = folder / name
    twins = (folder / other for other in kept if other.casefold() == name.casefold())
    with suppress(OSError):
        # Where case does not count, a stale name may be the new file's.
        if path.parent.resolve().is_relative_to(folder.resolve()) and not any(map(path.samefile, twins)):
            path.unlink()
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _check_target(folder: Path, name: str) -> None:
    """Finds what would stop a file's move before anything has been moved."""
    path = folder / name
    nearest = next(parent for parent in path.parents if os.path.lexists(parent))
    if path.is_dir() or not nearest.is_dir():
        raise AssayError(f"Cannot write {path}: {path if path.is_dir() else nearest} is in the way. Move it.")
    if not os.access(nearest, os.W_OK):
        raise AssayError(f"Cannot write {path}: {nearest} is read-only. Change its permissions.")


def _listed(manifest: Path) -> list[str]:
    try:
        return [name for name in json.loads(manifest.read_bytes()) if isinstance(name, str) and _inside(name)]
    except (OSError, ValueError, TypeError):
        return []


def _inside(name: str) -> bool:
    path = Path(name)
    return bool(path.parts) and not path.anchor and ".." not in path.parts and path.parts[0] != STATE


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise AssayError(f"Cannot write to {folder}: {cause}. Mend that, or choose another folder.") from None
