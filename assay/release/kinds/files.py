"""A repo's weight files, with the shards of one checkpoint taken together."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

# The most usual first: where one folder holds the same weights twice, that is the one a library loads.
FORMATS = (".safetensors", ".bin", ".pth", ".pt", ".ckpt", ".gguf", ".onnx", ".nemo")
_SHARD = re.compile(r"-\d+-of-(\d+)")


@dataclass(frozen=True)
class Checkpoint:
    path: str
    """Without the shard's number."""
    shards: dict[str, int | None]
    complete: bool

    @property
    def size(self) -> int | None:
        """In bytes. None when a shard is missing, or has no listed size."""
        sizes = [size for size in self.shards.values() if size]
        return sum(sizes) if self.complete and len(sizes) == len(self.shards) else None

    @property
    def formula(self) -> str:
        return " + ".join(map(str, self.shards.values())) if len(self.shards) > 1 else ""

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.path)


def checkpoints(files: Mapping[str, int | None]) -> list[Checkpoint]:
    grouped: dict[tuple[str, int], dict[str, int | None]] = defaultdict(dict)
    for path, size in sorted(files.items()):
        if path.endswith(FORMATS):
            shard = _SHARD.search(path)
            grouped[_SHARD.sub("", path), int(shard[1]) if shard else 1][path] = size
    return [Checkpoint(path, shards, len(shards) >= expected) for (path, expected), shards in grouped.items()]


def default_checkpoint(files: Mapping[str, int | None], folder: str) -> Checkpoint | None:
    """The one that loads when no variant, such as `model.fp16.safetensors`, is asked for."""
    held = [found for found in checkpoints(files) if found.file.parent.as_posix() == folder]
    return min(held, key=lambda found: (len(found.file.suffixes), FORMATS.index(found.file.suffix)), default=None)
