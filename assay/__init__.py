"""Assay: reports on model releases and papers, with every figure checked against its source."""

from typing import TYPE_CHECKING, Any

from assay.errors import AssayError

if TYPE_CHECKING:
    from assay.drafts import CheckedSentence, verify

__all__ = ["AssayError", "CheckedSentence", "verify"]


def __getattr__(name: str) -> Any:
    """Loads the checker on first use, so that importing any part of Assay stays quick."""
    if name in __all__:
        from assay import drafts

        return getattr(drafts, name)
    raise AttributeError(f"module 'assay' has no attribute {name!r}")
