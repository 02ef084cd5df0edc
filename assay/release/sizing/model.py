"""What is known of one model's size."""

from typing import Any, Literal

from pydantic import BaseModel

from assay.release.configs.layers import Layer

USUAL_LENGTHS = (8192, 32768, 131072)
CLOSE_MATCH = 0.02
Basis = Literal["tensors", "config", "plan", "stated"]
Component = Literal[
    "embeddings", "attention", "recurrent layers", "dense feed-forward", "routed experts", "shared experts", "routers",
    "output head", "encoders", "other",
]  # fmt: skip


class Share(BaseModel, frozen=True):
    count: int
    formula: str = ""


class Count(BaseModel, frozen=True):
    """Parameters, counted from tensor shapes or from a config."""

    components: dict[Component, Share]
    active: int | None
    active_formula: str = ""
    extra_prediction: int = 0
    """In modules that predict further tokens. Serving does not need them, so they are in no other figure."""
    stored_format: str | None = None
    """The number formats in which the linear layers are stored."""
    keys: tuple[str, ...] = ()
    """The config keys that it rests on."""

    @property
    def total(self) -> int:
        return sum(share.count for share in self.components.values())

    def of(self, component: Component) -> int:
        return self.components[component].count if component in self.components else 0

    @property
    def itemised(self) -> bool:
        return len(self.components) > 1

    def bears_out(self, statement: "Statement") -> bool:
        """Makers differ on whether embeddings, encoders and extra prediction modules count. None of that is a gap."""
        value = self.total if statement.what == "total" else self.active or 0
        table, head = self.of("embeddings"), self.of("output head")
        encoders = self.of("encoders") if statement.what == "total" else 0
        usual = (0, -table, -table - head, -encoders, self.extra_prediction)
        return any(statement.allows(value + difference) for difference in usual)


class Cache(BaseModel, frozen=True):
    """Bytes that one sequence keeps while it is generated."""

    per_token: int
    """In layers that see the whole context."""
    windowed: dict[int, int] = {}
    """Window in tokens, to bytes a token in the layers that keep only that window."""
    fixed: int = 0
    """The state of linear-attention and state-space layers."""
    state_left_out: bool = False
    """Some layers keep a fixed state whose size is not known."""
    formula: str = ""
    keys: tuple[str, ...] = ()

    def at(self, tokens: int) -> int:
        kept = sum(size * min(tokens, window) for window, size in self.windowed.items())
        return self.per_token * tokens + kept + self.fixed

    def formula_at(self, tokens: int) -> str:
        kept = [(self.per_token, tokens), *((size, min(tokens, window)) for window, size in self.windowed.items())]
        terms = [f"{size} * {length}" for size, length in kept if size]
        return " + ".join(terms + [str(self.fixed)] * bool(self.fixed))


class Statement(BaseModel, frozen=True):
    """A figure that the makers give for this very model."""

    what: Literal["total", "active", "context"]
    value: int
    printed: str
    step: float
    """What one unit of the last printed digit is worth."""
    evidence: str | None = None
    """The card's passage or cell. None: it is in the model's name."""

    def allows(self, value: int) -> bool:
        """Names cut digits off (7B for 7.6B), so they get more room than a card's figure."""
        rounding, share = (self.step / 2, 0.03) if self.evidence else (self.step, 0.1)
        if self.what == "context":
            rounding, share = 0, 0.05  # K is 1,000 to some and 1,024 to others
        return abs(value - self.value) <= max(rounding, share * self.value)

    def matches(self, value: int) -> bool:
        """Closer than `allows`: near enough to confirm a count that is in doubt."""
        gap = value - self.value
        rounded = abs(gap) <= self.step / 2 or (not self.evidence and 0 < gap < self.step)
        return abs(gap) <= CLOSE_MATCH * self.value or (rounded and self.allows(value))


class Weights(BaseModel, frozen=True):
    size: int
    precision: str
    measured: bool = False
    """Summed from the tensors, not estimated from the count."""
    formula: str = ""


class Fit(BaseModel, frozen=True):
    gpu: str
    memory_gb: int
    count: int


class Planned(BaseModel, frozen=True):
    """What follows from a model's layer plan that code has accepted."""

    layers: list[Layer]
    count: Count
    is_whole: bool
    """False if the count leaves out the model's encoders."""
    cache: Cache
    places: tuple[str, ...]
    """The passages and code that it rests on."""
    passages: tuple[str, ...] = ()
    """Those of the places that are evidence ids."""


class Sizing(BaseModel, frozen=True):
    model_id: str
    total: int | None = None
    active: int | None = None
    basis: Basis | None = None
    active_is_stated: bool = False
    count: Count | None = None
    statements: list[Statement] = []
    """The most trustworthy first."""
    config_context: int | None = None
    context_key: str | None = None
    layers: list[Layer] = []
    plan: Planned | None = None
    cache: Cache | None = None
    keeps_cache: bool | None = None
    """False for a model that generates nothing; None if that is not known."""
    weights: Weights | None = None
    """As released."""
    weights_by_precision: dict[str, int] = {}
    gpus: list[Fit] = []
    gpu_context: int | None = None
    """Tokens of cache that `gpus` leaves room for. None: the weights alone."""
    adapter: bool = False
    notes: list[str] = []
    """Why something is unknown."""

    def stated(self, what: str) -> Statement | None:
        return next((statement for statement in self.statements if statement.what == what), None)

    @property
    def context(self) -> int | None:
        """What the makers advertise, which a config may overstate or leave to an option."""
        stated = self.stated("context")
        if stated and not (self.config_context and stated.allows(self.config_context)):
            return stated.value
        return self.config_context

    @property
    def takes_memory(self) -> bool:
        return bool(self.weights or self.weights_by_precision or self.cache)

    @property
    def cache_lengths(self) -> list[int]:
        usual = [length for length in USUAL_LENGTHS if not self.context or length < self.context]
        return usual + ([self.context] if self.context else [])

    def as_metadata(self) -> dict[str, int | str | None]:
        return {"total": self.total, "active": self.active, "basis": self.basis}

    def cache_as_metadata(self) -> dict[str, Any] | None:
        if not self.cache:
            return None
        by_length = {str(length): self.cache.at(length) for length in self.cache_lengths}
        return {"bytes_per_token": self.cache.per_token, "bytes_by_length": by_length}
