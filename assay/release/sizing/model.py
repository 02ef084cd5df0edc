"""What is known of one model's size."""

from typing import Literal

from pydantic import BaseModel

USUAL_LENGTHS = (8192, 32768, 131072)
Basis = Literal["tensors", "config", "stated"]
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
    stored_bytes: int | None = None
    stored_format: str | None = None
    """The number format of most of those bytes, unless they are packed."""
    keys: tuple[str, ...] = ()
    """The config keys that it rests on."""

    @property
    def total(self) -> int:
        return sum(share.count for share in self.components.values())

    def of(self, component: Component) -> int:
        return self.components[component].count if component in self.components else 0


class Cache(BaseModel, frozen=True):
    """Bytes that one sequence keeps while it is generated."""

    per_token: int
    """In layers that see the whole context."""
    windowed: dict[int, int] = {}
    """Window in tokens, to bytes a token in the layers that keep only that window."""
    fixed: int = 0
    """The state of linear-attention and state-space layers."""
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
    cache: Cache | None = None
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
    def cache_lengths(self) -> list[int]:
        usual = [length for length in USUAL_LENGTHS if not self.context or length < self.context]
        return usual + ([self.context] if self.context else [])

    def as_metadata(self) -> dict[str, int | str | None]:
        return {"total": self.total, "active": self.active, "basis": self.basis}
