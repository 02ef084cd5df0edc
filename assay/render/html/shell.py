"""The page around any report: one file that loads nothing, and runs only the scripts it was built with."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

from assay.render.charts.canvas import PALETTE
from assay.render.html.text import literal

CONTENTS = {"en": "Contents", "zh": "目录"}
PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<div class="head">{header}</div>
<nav aria-label="{contents_title}">\
<details id="contents" open><summary>{contents_title}</summary>{contents}</details></nav>
<main>
{main}
</main>
<aside id="popup" role="dialog" aria-label="Evidence" hidden></aside>
{end}
<script>{script}</script>
</body>
</html>
"""


def asset(name: str) -> str:
    return files("assay.render").joinpath("assets", name).read_text("utf-8")


def palette_css() -> str:
    light, dark = ("".join(f"--{tone}:{pair[side]};" for tone, pair in PALETTE.items()) for side in (0, 1))
    return f":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}"


def shell(
    *,
    title: str,
    language: str,
    header: str,
    contents: str,
    main: str,
    end: str = "",
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
) -> str:
    """`title` is text; the other parts are HTML. Style attributes and inline handlers in them do not work."""
    style = "\n".join([palette_css(), asset("screen.css"), *styles])
    script = "\n".join([asset("screen.js"), *scripts])
    policy = (
        f"default-src 'none'; img-src data:; style-src '{_digest(style)}'; script-src '{_digest(script)}'; "
        "base-uri 'none'; form-action 'none'"
    )
    parts = {"header": header, "contents": contents, "main": main, "end": end, "style": style, "script": script}
    parts["contents_title"] = CONTENTS.get(language, CONTENTS["en"])
    return PAGE.format(title=literal(title), language=literal(language), policy=policy, **parts)


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
