"""Targeted look-ups in a dossier's text, and evidence as prompts show it."""

import re
import sqlite3
import threading
import weakref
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
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._indexes: dict[frozenset[str] | None, str] = {}
        weakref.finalize(self, self._database.close)

    def search(self, query: str, *, limit: int = 5, within: Collection[str] | None = None) -> list[Evidence]:
        """Best first. `within` names the sources to search, by alias."""
        words = [word for word in dict.fromkeys(_WORD.findall(query.lower())) if not _FILLER.fullmatch(word)]
        if not words:
            return []
        terms = " OR ".join(f'"{term}"' for term in [*words[:30], " ".join(words[:6])])
        with self._lock:
            index = self._index(None if within is None else frozenset(within))
            ranked = self._database.execute(
                f"SELECT rowid FROM {index}(?) ORDER BY rank, rowid LIMIT ?", [terms, limit]
            )
            return [self._items[number] for (number,) in ranked]

    def _index(self, within: frozenset[str] | None) -> str:
        """One for each set of sources, so that a source outside the set cannot change a ranking, and so a prompt."""
        if within not in self._indexes:
            name = self._indexes[within] = f"parts{len(self._indexes)}"
            rows = [(n, e.text, e.context) for n, e in enumerate(self._items) if within is None or e.source in within]
            self._database.execute(f"CREATE VIRTUAL TABLE {name} USING fts5(text, context, tokenize='porter')")
            self._database.executemany(f"INSERT INTO {name}(rowid, text, context) VALUES (?, ?, ?)", rows)
        return self._indexes[within]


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
