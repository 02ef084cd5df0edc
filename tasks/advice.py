"""Errors are worded for the command line. In a run that the UI started, they name the UI's controls instead."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect.runtime import deployment

from assay.errors import AssayError
from blocks.definitions import BLOCKS

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

FIELDS = {
    "--budget": "budget",
    "--code": "code",
    "--email": "email",
    "--fresh": "fresh",
    "--language": "language",
    "--no-llm": "no_llm",
    "--paper": "papers",
}
COMMANDS = {
    "`assay runs`": "The Runs page",
    "`assay watch list`": "The artifact “watches”",
    "assay retry": "run the retry deployment for",
    "run the command again": "press Retry",
}


def in_ui_words(advice: str) -> str:
    if not deployment.id:
        return advice
    words = set(re.findall(r"[\w-]+", advice))
    fields = {option: f"“{field}”" for option, field in FIELDS.items() if option in words}
    for typed, control in (fields | COMMANDS).items():
        advice = advice.replace(typed, control)
    if fields:
        advice += f" The deployment's Custom run form has {' and '.join(fields.values())}."
    for block in BLOCKS:
        named = [name for name in block.model_fields if {name.upper(), f"ASSAY_{name.upper()}"} & words]
        if named and (place := f" In the UI: Blocks, {block.get_block_type_name()}, ") not in advice:
            advice += f"{place}{' and '.join(named)}."
    return advice


@contextmanager
def advice_for_the_ui() -> Iterator[None]:
    try:
        yield
    except AssayError as error:
        error.args = (in_ui_words(str(error)),)
        raise


def advising_the_ui(flow: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """A context manager used as a decorator could not be pickled, and a process pool pickles the flow."""

    @wraps(flow)
    def advised(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with advice_for_the_ui():
            return flow(*args, **kwargs)

    return advised
