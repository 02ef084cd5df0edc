"""Any source's bytes to a Document."""

from collections.abc import Callable
from importlib import import_module

from assay.documents.model import Document
from assay.errors import UnreadableError
from assay.sources.source import Form, Source
from assay.store.database import Store
from assay.store.memo import code_version, derived, get_blob

MAX_TEXT_BYTES = 20 * 2**20

# Named, not imported, so that a command loads only the readers that it uses.
_READERS: dict[Form, tuple[str, str]] = {
    "latex": ("latex", "read_latex"),
    "arxiv-html": ("arxiv_html", "read_arxiv_html"),
    "pdf": ("pdf", "read_pdf"),
    "markdown": ("cards", "read_card"),
    "html": ("pages", "read_page"),
    "config": ("config", "read_config"),
    "json": ("plain", "read_json"),
    "yaml": ("plain", "read_yaml"),
    "csv": ("plain", "read_csv"),
    "text": ("plain", "read_text"),
    "code": ("plain", "read_code"),
}


def read_bytes(content: bytes, form: Form) -> Document:
    """Raises UnreadableError, naming the cause, if the bytes are not of that form or are past a limit."""
    if form not in ("pdf", "latex") and len(content) > MAX_TEXT_BYTES:
        raise UnreadableError(f"The file is larger than {MAX_TEXT_BYTES // 2**20} MB, the limit for text.")
    module, name = _READERS[form]
    reader: Callable[[bytes], Document] = getattr(import_module(f"assay.documents.{module}"), name)
    try:
        return reader(content)
    except RecursionError:
        raise UnreadableError("The file is nested too deeply to read.") from None


def read_document(store: Store, source: Source) -> Document:
    """Reads a stored source once for each version of the readers."""
    key = ("document", code_version("assay.documents"), source.form, source.sha256)
    return derived(store, key, Document, lambda: read_bytes(get_blob(store, source.sha256), source.form))
