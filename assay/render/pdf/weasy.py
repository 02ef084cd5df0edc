"""Typesetting by WeasyPrint."""

import threading
from string import Template
from typing import Any

import weasyprint
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from assay.evidence.inline import plain
from assay.evidence.report import Picture
from assay.render import math
from assay.render.charts.canvas import LIGHT
from assay.render.citations import Citations
from assay.render.html.body import data_url
from assay.render.html.shell import asset
from assay.render.html.text import Typesetter, literal
from assay.render.pdf.body import PrintBody
from assay.render.pdf.fonts import Face, faces_for

WEASYPRINT_LOCK = threading.Lock()  # Pango's font maps are not safe across threads
RUNNING_TITLE = 60


class Offline(URLFetcher):  # type: ignore[misc]
    """Gives our fonts and `data:` addresses, and refuses files and the network."""

    def __init__(self, faces: list[Face]) -> None:
        super().__init__(allowed_protocols={"data"})
        self._faces = {f"font:{face.name}": face for face in faces}

    def fetch(self, url: str, headers: Any = None) -> Any:
        if face := self._faces.get(url):
            return URLFetcherResponse(url, face.content())
        return super().fetch(url, headers)


class PaperTypesetter(Typesetter):
    def drawn(self, drawing: math.Drawing, latex: str, size: str) -> str:
        svg = drawing.svg(LIGHT["ink"])
        return f'<img class="drawn {size}" src="{data_url("image/svg+xml", svg.encode())}" alt="{literal(latex)}">'


def typeset(citations: Citations) -> bytes:
    report, typesetter = citations.report, PaperTypesetter()
    body = PrintBody(citations, typesetter).document()
    drawn = [block.svg for section in report.sections for block in section.blocks if isinstance(block, Picture)]
    faces = faces_for("".join([body, *drawn]))
    fonts = "".join(face.rule(f"font:{face.name}") for face in faces)
    style = fonts + Template(asset("print.css")).substitute(LIGHT) + typesetter.css
    title = plain(report.title)
    running = literal(title[:RUNNING_TITLE] + "…" * (len(title) > RUNNING_TITLE))
    page = (
        f'<!doctype html><html lang="{literal(report.language)}"><meta charset="utf-8"><title>{literal(title)}</title>'
        f'<meta name="generator" content="Assay"><style>{style}</style>'
        f'<body data-title="{running}">{body}</body></html>'
    )
    with WEASYPRINT_LOCK:
        document = weasyprint.HTML(string=page, url_fetcher=Offline(faces))
        return bytes(document.write_pdf(font_config=FontConfiguration(), presentational_hints=True))
