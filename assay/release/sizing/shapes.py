"""A config's dimensions as terms, and the test of whether the formulas cover it."""

import re
from typing import Any

from assay.release.configs.layers import Layer, layers_of
from assay.release.configs.view import ConfigView
from assay.release.configs.vocabulary import data_file, meaning_of, meanings
from assay.release.sizing.terms import Term, term

MOST_NAMED = 4


class UnknownShapeError(Exception):
    """The formulas do not cover this config. The message says why, as a clause."""


class Shapes:
    def __init__(self, view: ConfigView) -> None:
        self.view = view

    def __getitem__(self, name: str) -> Term:
        """A dimension that the formula cannot do without."""
        if not (value := self.view.count(name)):
            raise UnknownShapeError(f"it gives no usable `{name}`")
        return term(value)

    def maybe(self, name: str) -> Term:
        return term(self.view.count(name))

    def on(self, name: str) -> int:
        return int(bool(self.view.get(name)))


def understood_layers(view: ConfigView, *, language_only: bool = False) -> list[Layer]:
    """The layers, if the architecture is known and so is every key that could shape the weights."""
    if view.traits is None:
        kind = view.get("language_model_type") or view.get("architectures")
        raise UnknownShapeError(f"the architecture `{kind}` is not known" if kind else "it names no architecture")
    names = [name for name in view.written if not (language_only and meaning_of(name).group == "modality")]
    if strange := [view.written[name].keys[0] for name in names if _could_reshape(name, view.written[name].value)]:
        named = ", ".join(f"`{key}`" for key in strange[:MOST_NAMED])
        raise UnknownShapeError(f"no formula covers {named}{' and more' if len(strange) > MOST_NAMED else ''}")
    layers = layers_of(view)
    if not layers or any(layer.mixer == "unknown" for layer in layers):
        raise UnknownShapeError("it does not give a known kind for each layer")
    return layers


def _could_reshape(name: str, value: Any) -> bool:
    if not value:
        return False
    part = name.partition(".")[0]
    if known := meanings().get(name) or meanings().get(part):
        return known.unsized
    rules = data_file("keys")
    if re.search(rules["inert"], name, re.VERBOSE):
        return False
    return not isinstance(value, float | str) or bool(re.search(rules["structural"], name, re.VERBOSE))
