"""Content-addressed bytes, and results that code derived from them."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from assay.errors import AssayError
from assay.store.database import Store
from assay.store.tables import BlobRow, MemoRow

Value = TypeVar("Value", bound=BaseModel)


def fingerprint(*parts: object) -> str:
    """A stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@cache
def code_version(package: str) -> str:
    """A hash of the package's files. In a key, it makes any change to them take effect on what is stored."""
    digest = hashlib.sha256()
    for path in sorted(Path(str(files(package))).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def put_blob(store: Store, content: bytes) -> str:
    sha256 = hashlib.sha256(content).hexdigest()
    store.add_if_new(BlobRow(sha256=sha256, content=content))
    return sha256


def get_blob(store: Store, sha256: str) -> bytes:
    with store.read() as session:
        row = session.get(BlobRow, sha256)
    if row is None:
        raise AssayError(f"The store does not hold the source {sha256[:12]}. Run the report again.")
    return row.content


def derived(store: Store, key: tuple[object, ...], shape: type[Value], derive: Callable[[], Value]) -> Value:
    """The stored result for `key`, which names the stage, its version and its inputs' hashes; else `derive()`."""
    if (value := recall(store, key, shape)) is None:
        value = derive()
        store.add_if_new(MemoRow(key=fingerprint(*key), value=value.model_dump_json()))
    return value


def recall(store: Store, key: tuple[object, ...], shape: type[Value]) -> Value | None:
    with store.read() as session:
        row = session.get(MemoRow, fingerprint(*key))
    return shape.model_validate_json(row.value) if row else None


def remember(store: Store, key: tuple[object, ...], value: BaseModel) -> None:
    """In place of what was stored for `key`."""
    with store.write() as session:
        session.merge(MemoRow(key=fingerprint(*key), value=value.model_dump_json()))


class _Stored(BaseModel):
    sha256: str


def derived_bytes(store: Store, key: tuple[object, ...], derive: Callable[[], bytes]) -> bytes:
    return get_blob(store, derived(store, key, _Stored, lambda: _Stored(sha256=put_blob(store, derive()))).sha256)
