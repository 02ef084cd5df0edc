"""Finds the JSON in a reply, whatever stands around it."""

import json
import re
import zlib
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from assay.llm.schemas import schema_of, with_enums_as_listed

Shape = TypeVar("Shape", bound=BaseModel)

_THINKING_ENDS = re.compile(r"</(?:think|thinking|reasoning)>|\{", re.I)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)", re.S)
# LaTeX written with one backslash is either invalid JSON or, worse, valid: `\theta` is a tab and "heta".
_LATEX_NOT_ESCAPE = re.compile(r"[bfrt][a-z]|n(?:abla|eq|u|ot|orm|ewline)(?![a-z])")
_UNSTORABLE = re.compile(r"\\u0000|(?<!\\ud[89ab]..)\\ud[c-f]..|\\ud[89ab]..(?!\\ud[c-f])", re.I)
_DECODER = json.JSONDecoder(strict=False)
TAILS = (500, 2_000)  # in bytes
LOOP_RATIO = 0.06  # prose shrinks to about half, and even a list of bare verdicts only to 8%


def parse_reply(text: str, shape: type[Shape]) -> Shape:
    """Raises ValueError with a message meant for the model."""
    text = _after_thinking(_UNSTORABLE.sub("", _ESCAPE.sub(_keep_latex, text)))
    problem = "it holds no JSON object"
    candidates = _objects(text)
    if isinstance(candidates, str):
        raise ValueError(candidates or problem)
    for rank, candidate in enumerate(candidates):
        try:
            if candidate.keys() & shape.model_fields.keys() or not candidate:
                return shape.model_validate(with_enums_as_listed(candidate, schema_of(shape)))
            found = f"it has none of the fields {', '.join(shape.model_fields)}"
        except ValidationError as error:
            found = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:6])
        problem = problem if rank else found
    raise ValueError(problem)


def is_stuck(text: str) -> bool:
    """Whether the reply ends in a loop, as a small model's often does."""
    whole = text.encode()
    return any(len(zlib.compress(whole[-size:])) < LOOP_RATIO * size for size in TAILS if size <= len(whole))


def _after_thinking(text: str) -> str:
    """A closing tag inside a JSON object is a quotation, as in a report on a reasoning model."""
    start = position = 0
    while mark := _THINKING_ENDS.search(text, position):
        position = mark.end()
        if mark[0] != "{":
            start = position
        else:
            try:
                position = _DECODER.raw_decode(text, mark.start())[1]
            except json.JSONDecodeError:
                continue
            except RecursionError:
                break
    return text[start:]


def _objects(text: str) -> list[dict[str, Any]] | str:
    """The outermost JSON objects, longest first; or the syntax error, if a broken one is longer than them all."""
    found: list[tuple[int, dict[str, Any]]] = []
    broken, error_text, position = 0, "", 0
    while (start := text.find("{", position)) >= 0:
        try:
            value, position = _DECODER.raw_decode(text, start)
            found.append((position - start, value))
        except json.JSONDecodeError as error:
            position = max(error.pos, start + 1)
            if error.pos - start > broken:
                broken, error_text = (
                    error.pos - start,
                    f"it is not valid JSON ({error.msg} near {text[error.pos - 30 : error.pos + 10]!r})",
                )
        except RecursionError:
            return "it is nested too deeply"
    found.sort(key=lambda pair: -pair[0])
    return [value for _, value in found] if found and found[0][0] > broken else error_text


def _keep_latex(escape: re.Match[str]) -> str:
    valid = len(escape[0]) == 6 or escape[0][1] in '"\\/bfnrt'
    return escape[0] if valid and not _LATEX_NOT_ESCAPE.match(escape.string, escape.start() + 1) else f"\\{escape[0]}"
