"""Folders that Assay writes: names that every file system takes, and changing many files as one.

The files are first written in full to a staging folder. One rename commits them; only then are they moved into
place, and whoever next takes the lock finishes that if the process died. The folder itself is never swapped, so the
user's files, and a shell or editor that stands in it, are undisturbed. Reports go through `assay.reports.publisher`,
which decides what may be replaced.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from assay.errors import AssayError

STATE, MANIFEST = ".assay", "files.json"
EXPECTED = "expected.json"
UNSAFE = re.compile(r"[^\w.+-]+")
RESERVED = re.compile(r"(CON|PRN|AUX|NUL|COM[\d¹²³]|LPT[\d¹²³])(?=\.|$)", re.IGNORECASE)


def safe_name(text: str, limit: int = 80) -> str:
    """One path component of at most `limit` bytes. Long texts that differ keep different names."""
    name = UNSAFE.sub("_", unicodedata.normalize("NFC", text)).strip("._-") or "untitled"
    if reserved := RESERVED.match(name):
        name = f"{reserved[0]}_{name[reserved.end() :]}"
    if len(name.encode()) > limit:
        digest = sha256(text.encode(errors="replace"))[:8]
        name = f"{name.encode()[: limit - 9].decode(errors='ignore').rstrip('._-')}-{digest}"
    return name


def check_writable(folder: Path) -> None:
    """Raises unless a report could be written to `folder`, which need not exist yet. Leaves nothing behind."""
    with _writing(folder):
        nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
        with tempfile.TemporaryDirectory(dir=nearest, prefix=f"{STATE}-") as probe:
            (Path(probe) / folder.absolute().relative_to(nearest).name).mkdir(exist_ok=True)


def write_files(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    keep: Collection[str] = (),
    state: Mapping[str, bytes] | None = None,
    expected: Mapping[str, bytes] | None = None,
) -> None:
    """Writes `files`, by relative path. Our other files in the folder go, except those in `keep`.

    `state` is written to our hidden folder in the same commit. `expected` is what the caller found in the files that
    it replaces: one that has changed by the time of its move is set aside, not lost.
    """
    if strays := [name for name in files if not _inside(name)]:
        raise ValueError(f"{strays[0]!r} is not a path inside a report's folder")
    with owning(folder):
        staging = folder / STATE / "staging"
        try:
            for name, content in files.items():
                _check_target(folder, name)
                _write(staging / "files" / name, content)
            for name, content in (state or {}).items():
                _write(staging / "files" / STATE / name, content)
            hashes = {name: sha256(content) for name, content in (expected or {}).items()}
            _write(staging / EXPECTED, json.dumps(hashes).encode())
            _write(staging / MANIFEST, _manifest({*files, *keep}))
            staging.rename(folder / STATE / "committed")
        finally:
            _settle(folder)


def write_subfolder(folder: Path, name: str, files: Mapping[str, bytes], state: Mapping[str, bytes]) -> None:
    """Makes a new folder inside `folder`, as `write_files` would. It appears whole or not at all."""
    with owning(folder):
        staging = folder / STATE / "staging"
        hidden = {f"{STATE}/{file}": content for file, content in {**state, MANIFEST: _manifest(files)}.items()}
        try:
            _check_target(folder, name)
            for file, content in {**files, **hidden}.items():
                _write(staging / file, content)
            (folder / name).parent.mkdir(exist_ok=True)
            staging.rename(folder / name)
        finally:
            _settle(folder)


def published(folder: Path) -> list[str]:
    """The files in `folder` that are ours."""
    return _listed(folder / STATE / MANIFEST)


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def set_aside(path: Path) -> None:
    """Renames a file that holds someone's edits. The name follows from its content, so it displaces no other edit."""
    path.replace(path.with_stem(f"{path.stem}.edited-{sha256(path.read_bytes())[:8]}"))


@contextmanager
def owning(folder: Path) -> Iterator[None]:
    """Makes the folder and holds its lock. What the file system refuses meanwhile becomes one clear error."""
    with _writing(folder):
        (folder / STATE).mkdir(parents=True, exist_ok=True)
        with locked(folder):
            yield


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


def _settle(folder: Path) -> None:
    """Drops what was only staged, and finishes what was committed."""
    state = folder / STATE
    shutil.rmtree(state / "staging", ignore_errors=True)
    committed = state / "committed"
    if (committed / MANIFEST).exists():
        names = _listed(committed / MANIFEST)
        staged = [path for path in sorted((committed / "files").rglob("*")) if path.is_file()]
        arriving = {path.relative_to(committed / "files").as_posix(): path for path in staged}
        leaving = set(published(folder)) - set(names)
        expected = json.loads((committed / EXPECTED).read_bytes()) if (committed / EXPECTED).exists() else {}
        # After a kill, days may have passed since the commit, and the user may have worked on the old files.
        for name in expected.keys() & {*arriving, *leaving}:
            if (folder / name).is_file() and sha256((folder / name).read_bytes()) != expected[name]:
                set_aside(folder / name)
        for name, path in arriving.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(folder / name)
        for name in leaving:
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


def _manifest(names: Collection[str]) -> bytes:
    return json.dumps(sorted(names), indent=1).encode()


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
