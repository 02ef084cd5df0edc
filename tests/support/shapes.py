"""Every class that the product asks a model to fill, found by reading its source."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel

import assay

ROOT = Path(assay.__file__).parent


@cache
def reply_shapes():
    """Those passed to `ask`, or to a function that hands a class on to it."""
    sources = {path: path.read_text("utf-8") for path in sorted(ROOT.rglob("*.py"))}
    askers, more = set(), {"ask"}
    while more:
        askers |= more
        trees = {path: ast.parse(text) for path, text in sources.items() if any(f"{name}(" in text for name in askers)}
        functions = (node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        more = {f.name for f in functions if _hands_on_a_class(f, askers)} - askers
    shapes = {}
    for path, tree in trees.items():
        for name in sorted(_names_passed(tree, askers)):
            module = import_module(
                ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
            )
            found = getattr(module, name, None)
            if isinstance(found, type) and issubclass(found, BaseModel):
                shapes[f"{found.__module__}.{found.__name__}"] = found
    return shapes


def _hands_on_a_class(function, askers):
    parameters = [*function.args.args, *function.args.kwonlyargs]
    classes = {p.arg for p in parameters if p.annotation and ast.unparse(p.annotation).startswith("type[")}
    return classes and classes & _names_passed(function, askers)


def _names_passed(tree, functions):
    names = set()
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if getattr(call.func, "attr", getattr(call.func, "id", None)) in functions:
            for argument in [*call.args, *(keyword.value for keyword in call.keywords)]:
                choices = [argument.body, argument.orelse] if isinstance(argument, ast.IfExp) else [argument]
                names |= {choice.id for choice in choices if isinstance(choice, ast.Name)}
    return names
