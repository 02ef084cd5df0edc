"""The PDF's fonts. They come with Python packages, so the page is the same on every machine."""

import re
from dataclasses import dataclass

from assay.documents.pdf import PDF_LOCK


@dataclass(frozen=True)
class Face:
    family: str
    name: str
    """In pymupdf-fonts, but for `cjk`, which is in PyMuPDF."""
    weight: str = "normal"
    style: str = "normal"
    needed_for: str = "."
    """A pattern. A face that no text matches is not loaded."""

    def content(self) -> bytes:
        import pymupdf

        with PDF_LOCK:
            return bytes(pymupdf.Font(self.name).buffer)

    def rule(self, url: str) -> str:
        description = f"font-family:'{self.family}';font-weight:{self.weight};font-style:{self.style}"
        return f"@font-face{{{description};src:url({url})}}"


FACES = (
    Face("Assay Sans", "figo"),
    Face("Assay Sans", "figbo", weight="bold"),
    Face("Assay Sans", "figit", style="italic", needed_for="<i>"),
    Face("Assay Mono", "fimo"),
    Face("Assay Math", "math", needed_for="[\u2100-\u2bff\U0001d400-\U0001d7ff]"),
    Face("Assay Symbols", "symbol2", needed_for="[\u2300-\u2bff\U0001f300-\U0001faff]"),
    Face("Assay CJK", "cjk", needed_for="[\u1100-\u11ff\u2460-\u24ff\u2e80-\ud7af\uf900-\ufaff\ufe30-\uffef]"),
)


def faces_for(text: str) -> list[Face]:
    return [face for face in FACES if re.search(face.needed_for, text)]
