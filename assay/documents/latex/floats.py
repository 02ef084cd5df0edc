"""Sorts what a figure or table environment holds: which pictures and tabulars belong to which caption."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assay.documents.latex.tree import Node, descendants, parse

CAPTIONS = frozenset({"\\caption", "\\captionof", "\\subcaption"})
IMAGES = frozenset({"\\includegraphics", "\\includesvg"})
_PANELS = frozenset({"subtable", "subfigure", "\\subfloat", "\\subfigure", "\\subtable"})


@dataclass
class Float:
    """One caption and what it describes."""

    caption: Node | None = None
    labels: list[str] = field(default_factory=list)
    tabulars: list[Node] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    panels: list["Float"] = field(default_factory=list)
    rest: list[Node] = field(default_factory=list)
    drawn: bool = False

    @property
    def has_content(self) -> bool:
        return bool(self.tabulars or self.images or self.panels or self.drawn)


def split_floats(nodes: Sequence[Node]) -> list[Float]:
    """Captions stand either all above or all below their content, and the first one tells which."""
    floats = [Float()]
    captions_lead: bool | None = None
    boxed = sum(node.name in CAPTIONS for node in descendants(nodes)) > 1
    pieces = list(_pieces(nodes, boxed))
    last_caption = max((index for index, node in enumerate(pieces) if node.name in CAPTIONS), default=0)
    for index, node in enumerate(pieces):
        current = floats[-1]
        if node.name in CAPTIONS:
            if captions_lead is None:
                captions_lead = not current.has_content
            if current.caption:
                floats.append(current := Float())
            current.caption = node
            current.labels += [inner.word() for inner in descendants([node]) if inner.name == "\\label"]
        elif node.name == "\\label":
            current.labels.append(node.word())
        elif node.name == "minipage":
            floats += [*split_floats(node.children), Float()]
            captions_lead = None
        elif _is_content(node):
            if current.caption and not captions_lead and index < last_caption:
                floats.append(current := Float())
            _add(current, node)
        else:
            current.rest.append(node)
    return floats


def _pieces(nodes: Sequence[Node], boxed: bool) -> Iterator[Node]:
    """Opens the boxes and groups that only arrange the pieces. If `boxed`, those with captions stay shut."""
    for node in nodes:
        if boxed and node.name == "minipage" and any(inner.name in CAPTIONS for inner in descendants(node.children)):
            subcaptioned = any(inner.name == "\\subcaption" for inner in descendants(node.children))
            yield Node("environment", node.token, "subfigure", node.children) if subcaptioned else node
        elif node.role == "tabular":
            inside = list(descendants(node.children))
            if any(inner.name in IMAGES | _PANELS or inner.role == "drawing" for inner in inside) and len(inside) < 200:
                yield from _pieces(node.children, boxed)
            else:
                yield from (inner for inner in node.children if inner.name in ("\\caption", "\\label"))
                yield node
        elif node.name in CAPTIONS or _is_content(node):
            yield node
        elif node.name == "minipage" or any(map(_is_piece, descendants(node.children))):
            yield from _pieces(node.children, boxed)
        else:
            yield node


def _is_content(node: Node) -> bool:
    return node.name in IMAGES or node.name in _PANELS or node.role in ("tabular", "drawing")


def _is_piece(node: Node) -> bool:
    return node.name in CAPTIONS or node.name == "\\label" or _is_content(node)


def _add(current: Float, node: Node) -> None:
    if node.name in IMAGES:
        current.images.append(node.word())
    elif node.role == "tabular":
        current.tabulars.append(node)
    elif node.role == "drawing":
        current.drawn = True
    else:
        panels = split_floats(node.children)
        if node.kind == "command" and node.options:
            panels[0].caption = Node("group", node.token, children=parse(node.options[-1]))
            panels[0].labels += [inner.word() for inner in panels[0].caption.children if inner.name == "\\label"]
        current.panels += panels
