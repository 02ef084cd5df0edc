"""A repo's weight files, with the shards of one checkpoint taken together."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from assay.evidence.report import Entry, Grid
from assay.release.anatomy.wording import bytes_text, code, plural, slug
from assay.release.kinds.study import Study

MOST_FILES = 12
# The most usual first: where one folder holds the same weights twice, that is the one a library loads.
FORMATS = (".safetensors", ".bin", ".pth", ".pt", ".ckpt", ".gguf", ".onnx", ".nemo")
_SHARD = re.compile(r"(?:-\d+-of-|\.part\d+of)(\d+)")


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
        whole, shard = _SHARD.sub("", path), _SHARD.search(path)
        if whole.endswith(FORMATS):
            grouped[whole, int(shard[1]) if shard else 1][path] = size
        elif (graph := path.partition(".onnx")[0] + ".onnx") in files:  # a large graph keeps its weights beside it
            grouped[graph, 1][path] = size
    return [Checkpoint(path, shards, len(shards) >= expected) for (path, expected), shards in grouped.items()]


def default_checkpoint(files: Mapping[str, int | None], folder: str) -> Checkpoint | None:
    """The one that loads when no variant, such as `model.fp16.safetensors`, is asked for."""
    held = [found for found in checkpoints(files) if found.file.parent.as_posix() == folder]
    return min(held, key=lambda found: (len(found.file.suffixes), FORMATS.index(found.file.suffix)), default=None)


def list_weight_files(study: Study) -> None:
    """For a release of several models and no index. Which files load together is unknown, so nothing is summed."""
    sized = sorted(((found.size, found) for found in checkpoints(study.repo.files) if found.size), key=lambda p: -p[0])
    if len(sized) < 2 or study.repo.is_pipeline or "gguf" in study.profile.kinds:
        return
    rows = [
        [Entry(text=code(found.path)), Entry(text=bytes_text(size), evidence=[state_size(study, found, size)])]
        for size, found in sized[:MOST_FILES]
    ]
    notes = ["Shards are summed. Some files may be alternatives to others."]
    notes += [f"Not shown: {plural(len(sized) - MOST_FILES, 'smaller file')}."] * (len(sized) > MOST_FILES)
    study.profile.deployment.append(Grid(caption="Weight files", header=["File", "Size"], rows=rows, notes=notes))
    largest = ", ".join(f"{code(found.path)} ({bytes_text(size)})" for size, found in sized[:2])
    text = f"{len(sized)} checkpoints, of which the largest are {largest}"
    study.row("Weight files", text, [name for row in rows[:2] for name in row[1].evidence])


def state_size(study: Study, found: Checkpoint, size: int) -> str:
    sentence = f"The weights in {found.path} of {study.repo.name} take {bytes_text(size)} ({size:,} bytes)."
    return study.state(f"file-{slug(found.path)}", sentence, formula=found.formula)
