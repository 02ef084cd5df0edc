"""What has changed since a report was written, if it is worth writing the report again."""

import re
from collections import Counter

from assay.documents.model import Document
from assay.release.papers.hunt import PaperHunt, same_paper
from assay.release.repos import Repo, pin_repo
from assay.release.scope import Scope
from assay.sources.http import Fetcher
from assay.sources.model_ids import ModelRef

MANY_WORDS = 100
MOST_NAMED = 4
_FIGURE = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*(?:%|[KMBT]\b)?")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_ADDRESS = re.compile(r"https?://\S+")
_BOOKKEEPING = re.compile(r"^_|_version$|_token_id$|^(?:auto_map|use_cache)$")


def changes_since(fetcher: Fetcher, scope: Scope) -> tuple[str | None, list[str]]:
    """The present revision, and a sentence for each change. Badges, links, code samples and typos give none."""
    old, new = scope.release, pin_repo(fetcher, ModelRef(scope.release.id))
    changes = _new_papers(fetcher, scope, new) if not scope.papers or new.revision != old.revision else []
    if new.revision != old.revision:
        changes += card_changes(old.read_card(fetcher.store), new.read_card(fetcher.store))
        changes += _config_changes(old, new)
        if new.licence and new.licence != old.licence:
            changes.append(f"The licence is now {new.licence}" + f", not {old.licence}" * bool(old.licence) + ".")
    return new.revision, changes


def card_changes(old: Document, new: Document) -> list[str]:
    changes = []
    before, after = _cells(old), _cells(new)
    if revised := [f"{place[0]} from {before[place]} to {after[place]}" for place in _revised(before, after)]:
        changes.append(f"The card revised {_some(revised)}.")
    if added := (Counter(after.values()) - Counter(before.values())).total() - len(revised):
        changes += [f"The card's tables have {added} new figure{'s' * (added > 1)}."] * (added > 0)
    gained, lost = _words(new) - _words(old), _words(old) - _words(new)
    if max(gained.total(), lost.total()) >= MANY_WORDS:
        titles = {section.title for section in old.sections}
        sections = [f"“{section.title}”" for section in new.sections if section.title not in titles]
        under = f", with new sections {_some(sections)}" if sections else ""
        changes.append(f"The card's text gained {gained.total()} words and lost {lost.total()}{under}.")
    elif corrected := _corrected_figures(old, new):
        changes.append(f"The card's text now gives {_some(corrected)}.")
    return changes


def _new_papers(fetcher: Fetcher, scope: Scope, repo: Repo) -> list[str]:
    known = [*scope.papers, *scope.predecessor_papers]
    found = [p for p in PaperHunt(fetcher, repo, []).run().papers if not any(same_paper(p, other) for other in known)]
    return [f"Its paper has appeared: “{paper.title or paper.link}”." for paper in found]


def _config_changes(old: Repo, new: Repo) -> list[str]:
    if old.config is None:
        return ["Its config has appeared."] if new.config else []
    before, after = old.config_values, new.config_values
    keys = [key for key in sorted({*before, *after}) if repr(before.get(key)) != repr(after.get(key))]
    keys = [f"`{key}`" for key in keys if not _BOOKKEEPING.search(key)]
    return [f"Its config changed in {_some(keys)}."] if keys and new.config else []


def _cells(card: Document) -> dict[tuple[str, int], str]:
    """The figures in its tables, by their labels and how often those came before."""
    cells: dict[tuple[str, int], str] = {}
    seen: Counter[str] = Counter()
    for cell in (cell for table in card.tables for cell in table.cells()):
        if figure := _FIGURE.match(cell.text):
            label = f"{' '.join(cell.row_headers)} ({' '.join(cell.column_headers)})"
            cells[label, seen[label]] = figure[0]
            seen[label] += 1
    return cells


def _revised(before: dict[tuple[str, int], str], after: dict[tuple[str, int], str]) -> list[tuple[str, int]]:
    """Tables that only moved revise nothing."""
    gone = Counter(before.values()) - Counter(after.values())
    return [place for place in after if before.get(place) in gone and before[place] != after[place]]


def _prose(card: Document) -> list[str]:
    return [_ADDRESS.sub("", passage.text) for passage in card.passages if passage.kind != "code"]


def _words(card: Document) -> Counter[str]:
    return Counter(word.lower() for text in _prose(card) for word in _WORD.findall(text))


def _corrected_figures(old: Document, new: Document) -> list[str]:
    """Figures that changed in a passage whose words did not."""
    before = {_FIGURE.sub("#", text): _FIGURE.findall(text) for text in _prose(old)}
    kept = set(_prose(old))
    return [
        f"{figure} in place of {was}"
        for text in _prose(new)
        if text not in kept
        for was, figure in zip(before.get(_FIGURE.sub("#", text), []), _FIGURE.findall(text), strict=False)
        if was != figure
    ]


def _some(items: list[str]) -> str:
    return ", ".join(items[:MOST_NAMED]) + f" and {len(items) - MOST_NAMED} more" * (len(items) > MOST_NAMED)
