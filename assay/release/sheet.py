"""A model's data sheet: what `diff --json` and `compare --json` print, and metadata.json keeps."""

from datetime import date
from typing import Any

from pydantic import BaseModel

from assay.release.anatomy.model import Anatomy, Specimen
from assay.release.repos import Repo
from assay.release.sizing.model import Fit

_METADATA_FIELDS = {
    "released", "context", "weights", "weight_bytes_by_precision", "gpus", "memory_bytes", "memory_context",
}  # fmt: skip


class Parameters(BaseModel):
    total: int | None = None
    active: int | None = None
    basis: str | None = None
    components: dict[str, int] | None = None


class ContextLength(BaseModel):
    config: int | None = None
    advertised: int | None = None


class ReleasedWeights(BaseModel):
    bytes: int
    precision: str
    measured: bool


class CacheSize(BaseModel):
    bytes_per_token: int
    bytes_by_length: dict[str, int]


class DataSheet(BaseModel):
    """What is not known is None."""

    id: str
    license: str | None = None
    license_statement: str | None = None
    """The card's sentence on the licence, where the Hub names none."""
    modality: str | None = None
    released: date | None = None
    """When its repo was created."""
    architecture: dict[str, Any] | None = None
    parameters: Parameters = Parameters()
    context: ContextLength = ContextLength()
    weights: ReleasedWeights | None = None
    weight_bytes_by_precision: dict[str, int] | None = None
    kv_cache: CacheSize | None = None
    gpus: list[Fit] = []
    memory_bytes: int | None = None
    """What `gpus` must hold: the weights as released, and the cache for `memory_context` tokens."""
    memory_context: int | None = None
    notes: list[str] = []

    @property
    def name(self) -> str:
        return self.id.rpartition("/")[2]

    @property
    def licence_text(self) -> str:
        return f"“{self.license_statement}”" if self.license_statement else self.license or ""

    def as_metadata(self) -> dict[str, Any]:
        """The fields that metadata.json has from nowhere else."""
        own = self.model_dump(mode="json", include=_METADATA_FIELDS)
        return own | {"parameter_components": self.parameters.components, "sizing_notes": self.notes}

    @classmethod
    def from_metadata(cls, metadata: dict[str, Any]) -> "DataSheet":
        """A field may have been withheld after review, or be newer than the report."""
        known = {name: value for name, value in metadata.items() if value and name in cls.model_fields}
        parameters = {**known.get("parameters", {}), "components": metadata.get("parameter_components")}
        renamed = {"id": metadata["model_id"], "parameters": parameters, "notes": metadata.get("sizing_notes", [])}
        return cls.model_validate(known | renamed)


def sheet_of(repo: Repo, model: Specimen, anatomy: Anatomy) -> DataSheet:
    sizing, weights = model.sizing, model.sizing.weights
    advertised = sizing.stated("context")
    components = {str(name): share.count for name, share in sizing.count.components.items()} if sizing.count else None
    cache = sizing.cache.at(sizing.gpu_context) if sizing.cache and sizing.gpu_context else 0
    # For some kinds of release the weights do not tell the hardware, and the estimate has been taken out.
    is_estimated = any(item.id == model.calc("gpus") for item in anatomy.evidence)
    return DataSheet.model_validate(
        {
            "id": sizing.model_id,
            "license": repo.licence,
            "modality": repo.pipeline_tag,
            "released": repo.created,
            "architecture": model.architecture or None,
            "parameters": {**sizing.as_metadata(), "components": components},
            "context": {"config": sizing.config_context, "advertised": advertised and advertised.value},
            "weights": weights
            and {"bytes": weights.size, "precision": weights.precision, "measured": weights.measured},
            "weight_bytes_by_precision": sizing.weights_by_precision or None,
            "kv_cache": sizing.cache_as_metadata(),
            "gpus": sizing.gpus if is_estimated else [],
            "memory_bytes": weights.size + cache if weights and is_estimated else None,
            "memory_context": sizing.gpu_context if is_estimated else None,
            "notes": sizing.notes,
        }
    )
