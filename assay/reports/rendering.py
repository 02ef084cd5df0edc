"""A report is rendered once for each version of it and of the renderers."""

from collections.abc import Callable
from ctypes.util import find_library
from importlib.metadata import version

from assay.evidence.report import Report
from assay.store.database import Store
from assay.store.memo import code_version, derived_bytes

LIBRARIES = ("weasyprint", "pymupdf", "ziamath", "pygments")


def rendered_once(store: Store, report: Report, markdown: str, form: str, render: Callable[[], bytes]) -> bytes:
    """Revalidating a source moves its `fetched_at`. As far as that is printed, it is in `markdown` too."""
    content = report.model_dump_json(exclude={"sources": {"__all__": {"fetched_at"}}}, serialize_as_any=True)
    renderers = code_version("assay.render"), code_version("assay.evidence"), [*map(version, LIBRARIES)]
    key = ("rendered", form, find_library("pango-1.0"), renderers, content, markdown)
    return derived_bytes(store, key, render)
