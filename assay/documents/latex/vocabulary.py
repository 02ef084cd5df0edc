"""The tables in commands.toml, keyed for lookup. Command names carry their backslash."""

import tomllib
from functools import cache
from importlib.resources import files

_DATA = tomllib.loads(files(__package__).joinpath("commands.toml").read_text("utf-8"))

STRUCTURAL: frozenset[str] = frozenset(_DATA["structural"].split())
ACCENTS: dict[str, str] = {f"\\{name}": mark for name, mark in _DATA["accents"].items()}
SIGNATURES: dict[str, str] = dict.fromkeys(ACCENTS, "t") | {
    f"\\{name}": signature for signature, names in _DATA["commands"].items() for name in names.split()
}
ENVIRONMENTS: dict[str, str] = {
    name: signature for signature, names in _DATA["environments"].items() for name in names.split()
}
ROLES: dict[str, str] = {name: role for role, names in _DATA["roles"].items() for name in names.split()}
REVISIONS: dict[str, str] = {
    f"\\{name}": signature for signature, names in _DATA["revisions"].items() for name in names.split()
}
DINGBATS: dict[str, str] = _DATA["dingbats"]


@cache
def symbols() -> dict[str, str]:
    """What each command without arguments prints."""
    from pylatexenc.latex2text import get_default_latex_context_db

    known = {
        spec.macroname: spec.simplify_repl
        for spec in get_default_latex_context_db().iter_macro_specs()
        if isinstance(spec.simplify_repl, str) and len(spec.simplify_repl) == 1
    }
    return {f"\\{name}": text for name, text in (known | _DATA["symbols"]).items()}
