"""A config under one set of names, however it nests and spells its keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from assay.release.configs.vocabulary import data_file, is_bookkeeping, meaning_of, meanings, traits_of

IDENTITY = ("model_type", "architectures")
MOST_LAYERS = 4096


@dataclass(frozen=True)
class Written:
    value: Any
    keys: tuple[str, ...]
    """The dotted keys that hold it, as the file spells them. Some configs say one thing twice."""


class ConfigView:
    """Looks a key up in the config, then in its architecture's traits, then among the usual defaults."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.leaves = dict(_leaves(config))
        self.written = _aligned({key: value for key, value in self.leaves.items() if not is_bookkeeping(key)})
        self.consulted: dict[str, None] = {}
        """The written keys that have been read, in order: the inputs of whatever was worked out."""
        self.wrapper_traits = traits_of(*map(self._stated, IDENTITY))
        self.traits = self._language_traits()

    def _stated(self, name: str) -> Any:
        return self.written[name].value if name in self.written else None

    @property
    def kind(self) -> str:
        """Configs of different kinds describe different things, and cannot be compared."""
        if "peft_type" in self.leaves:
            return "adapter"
        if "architecture" in self.leaves and "hidden_size" not in self.written:
            return "gguf"
        return "pipeline" if str(self.leaves.get("_class_name")).endswith("Pipeline") else "model"

    @property
    def has_two_stacks(self) -> bool:
        """An encoder and a decoder, as in translation and speech models."""
        return bool(self._stated("is_encoder_decoder") or self._stated("decoder_layers"))

    @property
    def predicts_tokens(self) -> bool:
        """A bare `...Model` or a classifier has no head over the vocabulary, unless its repo's own code adds one."""
        name = str(next(iter(self.listed("architectures")), ""))
        if "auto_map.AutoModelForCausalLM" in self.leaves or "auto_map.AutoModelForSeq2SeqLM" in self.leaves:
            return True
        return name.endswith("LMHeadModel") or not name.endswith(("Model", "Classification"))

    @property
    def longest_input(self) -> int:
        """0 if unknown. An encoder that numbers its positions from its padding token takes fewer than it has."""
        learned = self.get("encoder_only") or self.get("position_embedding_type") == "absolute"
        return 0 if learned and self.leaves.get("pad_token_id") else self.count("max_position_embeddings")

    @property
    def encoders(self) -> list[str]:
        return [name for name in ("vision", "audio") if self.part(f"{name}_config")]

    def _language_traits(self) -> dict[str, Any] | None:
        if self.kind != "model":
            return None
        if "language_model_type" in self.written or "language_architectures" in self.written:
            return traits_of(self._stated("language_model_type"), self._stated("language_architectures"))
        if "model_type" not in self.written and {"dim", "n_layers", "n_heads"} <= self.leaves.keys():
            return traits_of("decoder")  # a params.json names no architecture
        return self.wrapper_traits

    def get(self, name: str) -> Any:
        if (value := self._stated(name)) is not None:
            self.consulted[self.written[name].keys[0]] = None
            return value
        return self.implied(name)

    def implied(self, name: str) -> Any:
        """The value that a key takes when it is not written."""
        if self.traits and name in self.traits:
            return self.traits[name]
        if name.startswith("language_"):
            return self._stated(name.removeprefix("language_"))
        if name == "num_key_value_heads":
            return 1 if self.get("multi_query") else self.get("num_attention_heads")
        if name == "head_dim" and not self.count("kv_lora_rank"):
            width, heads = self.count("hidden_size"), self.count("num_attention_heads")
            return width // heads if width and heads else None
        meaning = meanings().get(name)
        return meaning.default if meaning and (self.traits or not meaning.trait) else None

    def count(self, name: str) -> int:
        """A positive whole number, or 0. A list that repeats one number is that number."""
        value = self.get(name)
        if isinstance(value, list) and value and all(item == value[0] for item in value):
            value = value[0]
        return whole_number(value)

    def listed(self, name: str) -> list[Any]:
        value = self.get(name)
        return value if isinstance(value, list) else []

    def part(self, name: str) -> dict[str, Any]:
        """The values under a nested config such as `vision_config`, by their keys within it."""
        prefix = f"{name}."
        return {key.removeprefix(prefix): item.value for key, item in self.written.items() if key.startswith(prefix)}

    def keys_of(self, *names: str) -> list[str]:
        """Where the file writes these names, or what is nested under them."""
        return [
            item.keys[0]
            for name in names
            for key, item in self.written.items()
            if (key == name or key.startswith(f"{name}.")) and item.value is not None
        ]

    def switched_off(self, name: str) -> bool:
        switch = meaning_of(name).needs
        return switch is not None and self.get(switch) is False


def whole_number(value: object) -> int:
    """A positive whole number, or 0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 < value < 2**48 else 0


def _leaves(config: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict) and value.keys() == {"__float__"}:
            yield f"{prefix}{key}", value["__float__"]
        elif isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _lifted(key: str) -> tuple[str, bool]:
    """A key as it would stand in a text-only config, and whether it was under a wrapper."""
    wrapper = next((part for part in data_file("keys")["language_parts"] if key.startswith(f"{part}.")), None)
    name = key.removeprefix(f"{wrapper}.") if wrapper else key
    if wrapper and name in IDENTITY:
        return f"language_{name}", True
    part, dot, rest = name.partition(".")
    if part == "rope_parameters":
        part = "rope_scaling"
    elif dot and part in meanings() and meanings()[part].group == "modality":
        part = meanings()[part].name
    return f"{part}{dot}{rest}", wrapper is not None


def _aligned(leaves: dict[str, Any]) -> dict[str, Written]:
    """By usual name. The language model's value beats its wrapper's, and a trusted spelling beats a rarer one."""
    trust = {spelling: rank for rank, spelling in enumerate(meanings())}

    def rank(key: str) -> tuple[bool, int, bool]:
        spelling, nested = _lifted(key)
        return leaves[key] is None, trust.get(spelling, len(trust)), not nested

    written: dict[str, Written] = {}
    for key in sorted(leaves, key=rank):
        spelling, value = _lifted(key)[0], leaves[key]
        name = meaning_of(spelling).name
        if name not in written:
            written[name] = Written(value, (key,))
        elif written[name].value == value:
            written[name] = Written(value, (*written[name].keys, key))
        elif value is not None:
            written.setdefault(spelling, Written(value, (key,)))
    return written
