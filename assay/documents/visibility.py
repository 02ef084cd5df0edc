"""Takes out of a page what its reader would not see, and what its author struck out.

A folded `<details>` stays, because one click opens it.
"""

from dataclasses import dataclass

from lxml.html import HtmlElement
from tinycss2.color3 import RGBA

from assay.documents.styles import Style, colour, own_style, pixels, sheet_styles

SMALLEST_TYPE = 3
OFF_SCREEN = 900
"""Both in pixels."""
FAINTEST = 0.05
"""The least opacity, and the least difference from the ground in red, green or blue, that can be read."""

_BLACK, _WHITE = RGBA(0, 0, 0, 1), RGBA(1, 1, 1, 1)
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
# Classes that the common style sheets define. Those sheets are linked, so their rules are not seen here.
_STRUCK_CLASSES = frozenset({"line-through", "ltx_ulem_sout", "ltx_ulem_xout"})
_HIDING_CLASSES = frozenset({"hidden", "d-none", "invisible", "sr-only", "visually-hidden", "ltx_phantom"})
_SHOWN_WHEN_WIDE = ("sm:", "md:", "lg:", "xl:", "d-sm-", "d-md-", "d-lg-")
_OFFSETS = ("left", "right", "top", "bottom", "margin-left", "margin-top", "text-indent")


@dataclass(frozen=True)
class _Look:
    """What an element hands down to its children, any of which may set it anew, apart from `gone`."""

    gone: bool = False
    visible: bool = True
    size: float = 16
    ink: RGBA | None = _BLACK
    ground: RGBA | None = _WHITE
    """None where it is not known."""

    @property
    def is_legible(self) -> bool:
        return self.visible and not self.gone and self.size >= SMALLEST_TYPE and not self._blends_in

    @property
    def _blends_in(self) -> bool:
        if self.ink is None or self.ground is None:
            return False
        contrast = max(abs(ink - ground) for ink, ground in zip(self.ink[:3], self.ground[:3], strict=True))
        return bool(contrast * self.ink.alpha < FAINTEST)


def drop_unseen(page: HtmlElement) -> None:
    """Unseen elements are emptied, not removed, unless they take no room: a struck cell still holds its column."""
    sheets = sheet_styles(page)
    waiting = [(page, _Look())]
    while waiting:
        element, outer = waiting.pop()
        style = sheets.get(element, {}) | own_style(element)
        if element.tag in ("html", "body"):
            # A script reveals a page that starts hidden, and a page's main colour is readable on whatever it has.
            look = _Look(ink=None, ground=_ground(element, style, None if "color" in style else outer.ground))
        elif _takes_no_room(element, style):
            element.drop_tree()
            continue
        else:
            look = _look(element, style, outer)
        if not look.is_legible:
            _empty(element, look)
        waiting += [(child, look) for child in element]


def _takes_no_room(element: HtmlElement, style: Style) -> bool:
    classes = element.get("class", "").split()
    by_class = _HIDING_CLASSES.intersection(classes) and not any(name.startswith(_SHOWN_WHEN_WIDE) for name in classes)
    return style.get("display", "none" if by_class or "hidden" in element.attrib else "") == "none"


def _look(element: HtmlElement, style: Style, outer: _Look) -> _Look:
    ink = style.get("color") or style.get("--ltx-fg-color") or (element.tag == "font" and element.get("color"))
    sizes = pixels(style.get("font-size") or style.get("font", "").partition("/")[0], outer.size)
    return _Look(
        gone=outer.gone or _is_struck(element, style) or _is_out_of_sight(style),
        visible=style["visibility"] not in ("hidden", "collapse") if "visibility" in style else outer.visible,
        size=sizes[-1] if sizes else outer.size,
        ink=colour(ink) if ink else outer.ink,
        ground=_ground(element, style, outer.ground),
    )


def _ground(element: HtmlElement, style: Style, outer: RGBA | None) -> RGBA | None:
    names = ("background-image", "background-color", "background", "--ltx-bg-color")
    stated = next((style[name] for name in names if style.get(name, "none") != "none"), element.get("bgcolor"))
    if stated is None:
        return None if "bg-" in element.get("class", "") else outer
    found = colour(stated)
    if found is not None and found.alpha < FAINTEST:
        return outer
    return found if found is not None and found.alpha == 1 else None


def _is_struck(element: HtmlElement, style: Style) -> bool:
    lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    by_class = _STRUCK_CLASSES.intersection(element.get("class", "").split())
    return element.tag in _STRUCK_TAGS or "line-through" in lines or bool(by_class)


def _is_out_of_sight(style: Style) -> bool:
    """Transparent, clipped or scaled to nothing, or moved off the screen."""
    if not style:
        return False

    def lengths(*names: str, whole: float = 500) -> list[float]:
        return [length for name in names if name in style for length in pixels(style[name], whole)]

    transform, clip = style.get("transform", ""), lengths("clip")
    moves = lengths(*_OFFSETS, *["transform"] * transform.startswith("translate"))
    fades = lengths("opacity", *["transform"] * (transform.startswith("scale") and "-" not in transform), whole=1)
    cropped = style.get("overflow") in ("hidden", "clip")
    return (
        any(abs(move) >= OFF_SCREEN for move in moves)
        or ("animation" not in style and any(fade < FAINTEST for fade in fades))
        or (cropped and any(side <= 1 for side in lengths("width", "height", "max-width", "max-height")))
        or (bool(clip) and max(clip) <= 1)
        or style.get("clip-path") in ("inset(50%)", "inset(100%)", "circle(0)")
    )


def _empty(element: HtmlElement, look: _Look) -> None:
    element.text = None
    for child in element:
        child.tail = None
    element.attrib.pop("alttext", None)
    if look.gone or not look.visible:  # a picture shows whatever the size and colour of the type
        for name in ("src", "alt", "href"):
            element.attrib.pop(name, None)
