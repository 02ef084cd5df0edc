"""Model ids, as people type and paste them."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from assay.errors import UsageError

LOCAL = "local"
"""Stands for the organisation in the id of a model folder."""
_HUB_ADDRESS = re.compile(r"(?:(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)/|hf://)(?:(?:api/)?models/)?", re.I)
_PART = re.compile(r"[A-Za-z0-9_](?:[\w.-]{0,94}\w)?", re.A)
_REVISION = re.compile(r"\w[\w./+-]*", re.A)
_REVISION_IN_PATH = re.compile(r"(?:tree|blob|resolve|raw|commits?|revision)/(refs/(?:pr|convert)/[^/]+|[^/]+)")
_NOT_MODELS = {"datasets", "spaces", "collections", "papers", "docs", "blog", "organizations"}
_PATH_START = re.compile(r"[/~.\\]|[A-Za-z]:[\\/]")
_WRAPPING = " \t\r\n\"'`<>\u200b\ufeff\u00a0“”‘’"
_DASHES = str.maketrans("‐‑‒–—", "-----")
_MODEL_FILES = ("config.json", "params.json", "model_index.json", "adapter_config.json", "*.safetensors", "*.gguf")


@dataclass(frozen=True)
class ModelRef:
    id: str
    """In the letter case that was typed; the Hub gives the true one."""
    revision: str | None = None
    folder: Path | None = None


def parse_model_ref(typed: str) -> ModelRef:
    """An id, `id@revision`, a Hub address or a local model folder."""
    text = typed.strip(_WRAPPING)
    if folder := _model_folder(text):
        return ModelRef(_local_id(folder), folder=folder)
    if _PATH_START.match(text):
        raise UsageError(f"There is no folder {text!r}. Give a model folder, or an id such as organisation/model.")
    if ref := hub_ref(text.translate(_DASHES)):
        return ref
    raise UsageError(f"{typed[:100]!r} is not a model. Give organisation/model, its Hub address or a model folder.")


def hub_ref(text: str) -> ModelRef | None:
    """The model that an id or a Hub address names, if it names one."""
    address = _HUB_ADDRESS.match(text)
    path = re.split(r"[?#]", text[address.end() if address else 0 :])[0].strip("/")
    path, _, revision = path.partition("@")
    steps = path.split("/")
    name, rest = "/".join(steps[:2]).removesuffix(".git"), "/".join(steps[2:])
    if in_path := _REVISION_IN_PATH.match(rest):
        revision = in_path[1]
    elif rest and not address:
        return None
    revision = unquote(revision)
    if steps[0].lower() in _NOT_MODELS or ".." in name + revision:
        return None
    if not all(map(_PART.fullmatch, name.split("/"))) or (revision and not _REVISION.fullmatch(revision)):
        return None
    return ModelRef(name, revision or None)


def linked_model(url: str) -> str | None:
    """The id of the model that a link leads to."""
    ref = hub_ref(url) if _HUB_ADDRESS.match(url) else None
    return ref.id if ref and "/" in ref.id else None


def _model_folder(text: str) -> Path | None:
    try:
        path = Path(text).expanduser()
        if text and path.is_file() and any(map(path.match, _MODEL_FILES)):
            return path.parent.resolve()
        if not text or not path.is_dir():
            return None
        # An earlier report stands in the folder organisation/model too, and must not be taken for the model.
        holds_model = any(any(path.glob(pattern)) for pattern in _MODEL_FILES)
        return path.resolve() if holds_model or _PATH_START.match(text) or not hub_ref(text) else None
    except (OSError, RuntimeError, ValueError):
        return None


def _local_id(folder: Path) -> str:
    if folder.parent.name == "snapshots" and folder.parents[1].name.startswith("models--"):  # the Hub's own cache
        return "/".join(folder.parents[1].name.split("--", 2)[1:])
    return f"{LOCAL}/" + (re.sub(r"[^\w.-]+", "-", folder.name).strip("-.")[:96] or "model")
