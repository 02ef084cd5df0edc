"""Targeted look-ups in a dossier's text, and evidence as prompts show it."""

import re
import sqlite3
import threading
from collections.abc import Collection, Iterable

from assay.evidence.dossier import Dossier
from assay.evidence.model import Evidence
from assay.llm.messages import estimate_tokens

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_FILLER = re.compile(
    r"an?|and|are|as|at|be|by|did|do|does|for|from|how|i[nst]|its|o[fnr]|th(?:e|at|is)|to|was|were|wh\w+|with"
)


class Lookup:
    """Ranks passages, tables, equations and captions with BM25. Safe to share between threads."""

    def __init__(self, dossier: Dossier) -> None:
        self._items = [item for item in dossier.evidence.values() if item.kind not in ("cell", "config")]
        self._lock = threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE parts USING fts5(text, context, tokenize='porter')")
        rows = ((number, item.text, item.context) for number, item in enumerate(self._items))
        self._index.executemany("INSERT INTO parts(rowid, text, context) VALUES (?, ?, ?)", rows)

    def __del__(self) -> None:
        self._index.close()

    def search(self, query: str, *, limit: int = 5, within: Collection[str] | None = None) -> list[Evidence]:
        """Best first. `within` names the sources to search, by alias."""
        words = [word for word in dict.fromkeys(_WORD.findall(query.lower())) if not _FILLER.fullmatch(word)]
        if not words:
            return []
        terms = " OR ".join(f'"{term}"' for term in [*words[:30], " ".join(words[:6])])
        with self._lock:
            ranked = self._index.execute("SELECT rowid FROM parts(?) ORDER BY rank, rowid", [terms]).fetchall()
        found = (self._items[number] for (number,) in ranked)
        return [item for item in found if within is None or item.source in within][:limit]


def shown(item: Evidence) -> str:
    """One piece of evidence, under the id by which a model cites it."""
    return f"[{item.id}] {'Equation: ' if item.kind == 'equation' else ''}{item.text}"


def listing(items: Iterable[Evidence]) -> str:
    """Evidence for a prompt. Section titles are given once for each run of items that share them."""
    lines, heading = [], None
    for item in items:
        if (item.source, item.context) != heading:
            heading = (item.source, item.context)
            lines.append(f"\n# {': '.join(filter(None, [item.source or 'computed by code', item.context[:300]]))}")
        lines.append(shown(item))
    return "\n".join(lines).strip()


def selected(dossier: Dossier, names: Iterable[str], tokens: int) -> list[Evidence]:
    """The named evidence that fits in `tokens`, in reading order. Give the most wanted first."""
    kept, headings = set(), set()
    for item in (dossier.evidence[name] for name in dict.fromkeys(names) if name in dossier.evidence):
        heading = (item.source, item.context)
        size = estimate_tokens(shown(item) if heading in headings else listing([item]))
        if size <= tokens:
            kept.add(item.id)
            headings.add(heading)
            tokens -= size
    return [item for item in dossier.evidence.values() if item.id in kept]
