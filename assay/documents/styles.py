"""The CSS that applies to each element of a page: its own `style`, and the page's `<style>` sheets."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml.html import HtmlElement
from tinycss2.color3 import RGBA, parse_color

Style = dict[str, str]
"""Values by property, in lower case."""

_PIXELS = {"px": 1.0, "pt": 4 / 3, "em": 16.0, "rem": 16.0, "in": 96.0, "cm": 38.0, "mm": 3.8, "vw": 12.0, "vh": 8.0}
_NOT_A_DESKTOP = ("print", "max-width", "prefers-", "hover")


def own_style(element: HtmlElement) -> Style:
    return _parsed(element.get("style", ""))


def sheet_styles(page: HtmlElement) -> dict[HtmlElement, Style]:
    """What the page's sheets give each element on a desktop screen. Linked sheets are not fetched."""
    matcher, sheets = cssselect2.Matcher(), [sheet.text or "" for sheet in page.iter("style")]
    if not sheets:
        return {}
    for rule in _rules(tinycss2.parse_stylesheet("\n".join(sheets))):
        with suppress(cssselect2.SelectorError):  # a browser, too, skips a rule that it does not understand
            for selector in cssselect2.compile_selector_list(rule.prelude):
                if selector.pseudo_element is None:
                    matcher.add_selector(selector, _parsed(tinycss2.serialize(rule.content)))
    return {
        node.etree_element: {name: value for *_, style in matcher.match(node) for name, value in style.items()}
        for node in cssselect2.ElementWrapper.from_html_root(page).iter_subtree()
    }


def pixels(value: str, whole: float = 1000) -> list[float]:
    """The lengths and numbers in a value, also inside a function such as `rect()`. 100% is `whole`."""
    return list(_lengths(tinycss2.parse_component_value_list(value), whole))


def colour(value: str) -> RGBA | None:
    """None for what is no plain colour: a gradient, an image, a variable."""
    found = parse_color(value)
    return found if isinstance(found, RGBA) else None


@lru_cache(maxsize=4096)
def _parsed(css: str) -> Style:
    declarations = (item for item in tinycss2.parse_blocks_contents(css) if item.type == "declaration")
    return {item.lower_name: tinycss2.serialize(item.value).strip().lower() for item in declarations}


def _rules(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if item.type == "qualified-rule":
            yield item
        elif item.type == "at-rule" and item.lower_at_keyword in ("media", "layer", "supports") and item.content:
            condition = tinycss2.serialize(item.prelude)
            if not any(word in condition for word in _NOT_A_DESKTOP):
                yield from _rules(tinycss2.parse_rule_list(item.content))


def _lengths(tokens: Iterable[Any], whole: float) -> Iterator[float]:
    for token in tokens:
        if token.type == "number":
            yield token.value
        elif token.type == "percentage":
            yield token.value * whole / 100
        elif token.type == "dimension" and token.lower_unit in _PIXELS:
            yield token.value * _PIXELS[token.lower_unit]
        elif token.type == "function" and token.lower_name not in ("calc", "var", "clamp", "min", "max"):
            yield from _lengths(token.arguments, whole)
