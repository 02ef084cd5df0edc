"""Plain text, code, and data files, whose nested keys become readable passages."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from assay.documents.builder import DocumentBuilder
from assay.documents.model import Document
from assay.documents.tables import build_table
from assay.documents.text import decode
from assay.errors import UnreadableError

MAX_VALUES = 200_000
_PARAGRAPH = re.compile(r"^.*\S.*(?:\n.*\S.*)*", re.M)
_LONGEST_ENTRY = 500


def read_text(content: bytes) -> Document:
    builder = DocumentBuilder()
    for builder.line, paragraph in _paragraphs(decode(content)):
        builder.passage(paragraph)
    return builder.document


def read_code(content: bytes) -> Document:
    builder = DocumentBuilder()
    for builder.line, paragraph in _paragraphs(decode(content)):
        builder.passage(paragraph, "code")
    return builder.document


def read_csv(content: bytes) -> Document:
    """One table, under a header row. Its separator is whichever the header holds most of."""
    text = decode(content).strip("\n")
    separator = max(",\t;", key=text.partition("\n")[0].count)
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    except csv.Error as error:
        raise UnreadableError(f"The file is not valid CSV: {error}.") from None
    builder = DocumentBuilder()
    builder.line = 1
    builder.table(build_table(rows, header_rows=1))
    return builder.document


def read_json(content: bytes) -> Document:
    return _data_document(parse_json(content))


def read_yaml(content: bytes) -> Document:
    return _data_document(parse_yaml(decode(content)))


def parse_json(content: bytes) -> Any:
    try:
        return json.loads(decode(content), strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"The file is not valid JSON: {error}.") from None


def parse_yaml(text: str) -> Any:
    try:
        value = yaml.load(text, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise UnreadableError(f"It is not valid YAML{f' at line {mark.line + 1}' if mark else ''}: {cause}.") from None
    # Aliases let a few lines stand for billions of values, or for a loop.
    waiting, seen = [value], 0
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict | list | tuple):
            waiting.extend(item.values() if isinstance(item, dict) else item)
            if (seen := seen + len(item)) > MAX_VALUES:
                raise UnreadableError(f"The YAML expands to more than {MAX_VALUES:,} values.")
    return value


def _paragraphs(text: str, line: int = 1) -> Iterator[tuple[int, str]]:
    seen = 0
    for match in _PARAGRAPH.finditer(text):
        line, seen = line + text.count("\n", seen, match.start()), match.start()
        yield line, match[0]


def _data_document(value: Any) -> Document:
    builder = DocumentBuilder()
    for key, item in value.items() if isinstance(value, dict) else [("", value)]:
        if key:
            builder.section(str(key), 1)
        for path, entry in _entries(str(key), item):
            if isinstance(entry, str) and "\n" in entry.strip():
                _prose(builder, entry)
            else:
                builder.passage(f"{path}: {_one_line(entry)}" if path else _one_line(entry))
    return builder.document


def _entries(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Splits a value until each piece is short enough to read as one passage."""
    if isinstance(value, dict) and len(_one_line(value)) > _LONGEST_ENTRY:
        for key, item in value.items():
            yield from _entries(f"{path}.{key}".lstrip("."), item)
    elif isinstance(value, list) and len(_one_line(value)) > _LONGEST_ENTRY:
        if any(isinstance(item, dict | list) for item in value):
            for number, item in enumerate(value, 1):
                yield from _entries(f"{path}[{number}]", item)
        else:
            yield path, value
    elif value not in (None, "", [], {}):
        yield path, value


def _one_line(value: Any, nested: bool = False) -> str:
    if isinstance(value, dict):
        text = "; ".join(f"{key}: {_one_line(v, True)}" for key, v in value.items() if v not in (None, "", [], {}))
        return f"({text})" if nested else text
    if isinstance(value, list):
        flags = bool(value) and str(value[0]).startswith("--")
        return (" " if flags else ", ").join(_one_line(item, True) for item in value)
    return json.dumps(value) if isinstance(value, bool) or value is None else str(value)


def _prose(builder: DocumentBuilder, text: str) -> None:
    for _, paragraph in _paragraphs(text):
        builder.passage(paragraph)
