"""Tensor names and shapes from safetensors headers, read without the weights."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from assay.errors import UnreadableError
from assay.sources.http import Fetcher
from assay.sources.hub import fetch_file
from assay.store.memo import derived
from assay.threads import in_parallel

VERSION = 1
FIRST_READ = 2**16
LARGEST_HEADER = 100 * 10**6  # the format's own limit
PARALLEL_SHARDS = 16
# In order of preference: a repo that has two of these holds the same weights twice.
STEMS = ("model", "diffusion_pytorch_model", "consolidated", "adapter_model")
EXPERT_NUMBER = re.compile(r"(?<=experts\.)\d+(?=\.)")

Read = Callable[[str, tuple[int, int] | None], bytes]
"""A file's bytes, or a range of them that includes both ends."""


class Tensors(BaseModel, frozen=True):
    """Alike tensors. The experts of one layer share an entry, with `*` for their number."""

    name: str
    dtype: str
    shape: tuple[int, ...]
    size: int
    """Bytes in each."""
    copies: int = 1


class Checkpoint(BaseModel):
    tensors: list[Tensors]


def hub_tensors(fetcher: Fetcher, model_id: str, revision: str | None, files: Collection[str]) -> list[Tensors]:
    """Empty if the repo has no safetensors. `revision` is a commit; without one, nothing is memoised."""

    def fetch() -> Checkpoint:
        found = _checkpoint(lambda path, span: fetch_file(fetcher, model_id, revision, path, span).content, files)
        return Checkpoint(tensors=found)

    if not any(name.endswith(".safetensors") for name in files):
        return []
    key = ("tensors", VERSION, model_id, revision)
    return (derived(fetcher.store, key, Checkpoint, fetch) if revision else fetch()).tensors


def folder_tensors(folder: Path) -> list[Tensors]:
    def read(path: str, span: tuple[int, int] | None) -> bytes:
        try:
            with (folder / path).open("rb") as file:
                file.seek(span[0] if span else 0)
                return file.read(span[1] - span[0] + 1 if span else -1)
        except OSError as error:
            raise UnreadableError(f"{path} cannot be read: {error.strerror}.") from None

    return _checkpoint(read, [path.relative_to(folder).as_posix() for p in ("*", "*/*") for path in folder.glob(p)])


def _checkpoint(read: Read, files: Collection[str]) -> list[Tensors]:
    pipeline = "model_index.json" in files or "modular_model_index.json" in files
    folders = sorted({name.split("/")[0] + "/" for name in files if "/" in name}) if pipeline else [""]
    shards = [(folder, shard) for folder in folders for shard in _shards(read, files, folder)]
    headers = in_parallel(lambda shard: _header(read, *shard), shards, most=PARALLEL_SHARDS, all_or_none=True)
    tally = sum(headers, Counter[Tensors]())
    return [tensors.model_copy(update={"copies": copies}) for tensors, copies in tally.items()]


def _shards(read: Read, files: Collection[str], folder: str) -> list[str]:
    for stem in STEMS:
        if (index := f"{folder}{stem}.safetensors.index.json") in files:
            try:
                names = sorted(set(json.loads(read(index, None))["weight_map"].values()))
                paths = [PurePosixPath(name) for name in names]
            except (ValueError, KeyError, TypeError, AttributeError):
                raise UnreadableError(f"{index} is not a safetensors index.") from None
            if any(path.is_absolute() or ".." in path.parts for path in paths):
                raise UnreadableError(f"{index} names a file outside its folder.")
            return names
        if f"{folder}{stem}.safetensors" in files:
            return [f"{stem}.safetensors"]
    return []


def _header(read: Read, folder: str, shard: str) -> Counter[Tensors]:
    path = folder + shard
    start = read(path, (0, FIRST_READ - 1))
    end = 8 + int.from_bytes(start[:8], "little")
    if end > LARGEST_HEADER:
        raise UnreadableError(f"{path} is not a safetensors file. It may be a Git LFS pointer.")
    if end > len(start) == FIRST_READ:
        start += read(path, (FIRST_READ, end - 1))
    try:
        entries = json.loads(start[8:end])
        entries.pop("__metadata__", None)
        tally = Counter(
            (EXPERT_NUMBER.sub("*", name), entry["dtype"], tuple(entry["shape"]), _length(*entry["data_offsets"]))
            for name, entry in entries.items()
        )
        return Counter(
            {
                Tensors(name=folder + name, dtype=dtype, shape=shape, size=size): copies
                for (name, dtype, shape, size), copies in tally.items()
            }
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UnreadableError(f"{path} has no readable safetensors header.") from None


def _length(start: int, end: int) -> int:
    return end - start
