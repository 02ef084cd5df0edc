"""A data sheet in words, one fact a row. A fact that is not known is empty."""

from collections.abc import Callable

from assay.release.anatomy.wording import bytes_text, count_text, tokens_text
from assay.release.sheet import DataSheet
from assay.release.sizing.hardware import simplest_fit


def _parameters(sheet: DataSheet) -> str:
    total, active = sheet.parameters.total, sheet.parameters.active
    if not total:
        return ""
    return count_text(total) + (f", {count_text(active)} active" if active and active != total else "")


def _weights(sheet: DataSheet) -> str:
    weights = sheet.weights
    return (
        f"{'' if weights.measured else 'about '}{bytes_text(weights.bytes)} in {weights.precision}" if weights else ""
    )


def _cache(sheet: DataSheet) -> str:
    cache = sheet.kv_cache
    if not cache or not cache.bytes_by_length:
        return ""
    length = str(sheet.memory_context) if str(sheet.memory_context) in cache.bytes_by_length else None
    length = length or max(cache.bytes_by_length, key=int)
    whole = f"{bytes_text(cache.bytes_by_length[length])} at {tokens_text(int(length))}"
    return f"{bytes_text(cache.bytes_per_token)} a token; {whole}" if cache.bytes_per_token else whole


def _memory(sheet: DataSheet) -> str:
    if not sheet.memory_bytes:
        return ""
    room = f"with {tokens_text(sheet.memory_context)} of context" if sheet.memory_context else "for the weights alone"
    return f"{bytes_text(sheet.memory_bytes)} {room}"


def _hardware(sheet: DataSheet) -> str:
    fit = simplest_fit(sheet.gpus) if sheet.gpus else None
    return f"{fit.count} × {fit.gpu} ({fit.memory_gb} GB)" if fit else ""


def _context(sheet: DataSheet) -> str:
    config, advertised = (tokens_text(length) if length else "" for length in sheet.context.model_dump().values())
    if config and advertised and config != advertised:
        return f"{advertised} advertised; {config} in the config"
    return config or advertised


def _architecture(sheet: DataSheet) -> str:
    known = sheet.architecture or {}
    parts = [known.get("model_type"), known.get("layers") and f"{known['layers']} layers", known.get("attention")]
    if len(kinds := known.get("layer_kinds") or {}) > 1:
        parts.append(" + ".join(f"{count} {kind}" for kind, count in kinds.items()))
    if known.get("experts") and known.get("experts_per_token"):
        parts.append(f"{known['experts_per_token']} of {known['experts']} experts")
    return ", ".join(filter(None, parts))


FACTS: dict[str, Callable[[DataSheet], str]] = {
    "Repo created": lambda sheet: str(sheet.released or ""),
    "Task": lambda sheet: sheet.modality or "",
    "Licence": lambda sheet: sheet.licence_text,
    "Parameters": _parameters,
    "Architecture": _architecture,
    "Context": _context,
    "Weights": _weights,
    "KV cache": _cache,
    "Memory": _memory,
    "Fits on": _hardware,
}


def facts_of(sheet: DataSheet) -> dict[str, str]:
    return {label: text for label, describe in FACTS.items() if (text := describe(sheet))}
