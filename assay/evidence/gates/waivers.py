"""The user's `validation_waivers.md`."""

import re
from pathlib import Path

from assay.documents.text import decode
from assay.errors import UnreadableError

WAIVERS = "validation_waivers.md"
_FIELD = r"[-*+\s]*[*_]*{}[*_]*\s*:[*_]*\s*"
GATE = re.compile(rf"(?:#*{_FIELD.format('gate')}|##+\s+)[`*]*(?P<name>.+?)[`*:#\s]*", re.IGNORECASE)
JUSTIFICATION = re.compile(rf"{_FIELD.format('justification')}(?P<text>.*)", re.IGNORECASE)
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


def read_waivers(folder: Path) -> dict[str, str]:
    """Justifications by gate. One that is empty waives nothing."""
    path = folder / WAIVERS
    try:
        return parse_waivers(decode(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise UnreadableError(f"Cannot read {path}: {error.strerror}. Mend or remove it.") from None
    except UnreadableError as error:
        raise UnreadableError(f"Cannot read {path}. {error}") from None


def parse_waivers(text: str) -> dict[str, str]:
    waivers: dict[str, str] = {}
    gate, justifying = "", False
    for line in COMMENT.sub("", text).splitlines():
        if named := GATE.fullmatch(line):
            gate, justifying = re.sub(r"[\s_]+", "-", named["name"].lower()), False
            waivers.setdefault(gate, "")
        elif gate and ((stated := JUSTIFICATION.fullmatch(line)) or justifying):
            waivers[gate] = f"{waivers[gate]} {(stated['text'] if stated else line).strip()}".strip()
            justifying = bool(line.strip()) or not waivers[gate]  # it runs to the end of its paragraph
    return waivers
