"""A config's dimensions as terms."""

from assay.release.configs.view import ConfigView
from assay.release.sizing.terms import Term, term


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
