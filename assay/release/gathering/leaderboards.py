"""Independent scores: the leaderboard entries that are this model or its predecessor."""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from assay.context import Context
from assay.documents.model import Document, Table
from assay.errors import UnreadableError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Score
from assay.evidence.scores import canonical_benchmark, direction_of, take_phrases
from assay.release.gathering.boards import BOARDS, Board, Entry
from assay.release.gathering.identity import DAYS_AFTER, same_release, split_remarks, stamp_fits
from assay.release.gathering.model import Gathered, absent, gather
from assay.release.repos import Repo
from assay.release.scope import Scope
from assay.sources.model_names import parse_name
from assay.sources.source import keep_source

_MODES = {
    "non-thinking": re.compile(r"\b(?:no|non)[- ]?(?:think(?:ing)?|reasoning)\b", re.I),
    "thinking": re.compile(r"\b(?:thinking|reasoner|reasoning)\b", re.I),
}
_TUNED = re.compile(r"\b(?:instruct|it)\b", re.I)
_LABEL_COLUMNS = ["Model", "Setting", "Date"]


@dataclass(frozen=True)
class _Match:
    entry: Entry
    whose: Literal["own", "predecessor"]


def leaderboards(context: Context, scope: Scope, dossier: Dossier) -> Gathered:
    return gather({f"The {board.name} leaderboard": partial(_read, context, scope, board) for board in BOARDS})


def _read(context: Context, scope: Scope, board: Board) -> Gathered:
    content = board.fetch(context.fetcher.unrestricted)
    entries = list(board.entries(content))
    if not entries:
        raise UnreadableError("it holds no entries in the form that Assay knows.")
    found = [_Match(e, "own") for entry in entries if (e := _as_entry_of(entry, scope.release, scope))]
    if scope.predecessor:
        others = [entry for entry in entries if not _as_entry_of(entry, scope.release, scope)]
        found += [_Match(e, "predecessor") for entry in others if (e := _as_entry_of(entry, scope.predecessor, scope))]
    matches = list(dict.fromkeys(found))
    missing = absent(f"The {board.name} leaderboard has no entry for {scope.release.id}.")
    if not matches:
        return missing
    title = f"{board.name} leaderboard"
    source = keep_source(context.store, content, url=board.page, form=board.form, tier=3, title=title)
    table, scores = _tabulate(board, matches)
    holding = Holding(
        alias=board.alias, role="leaderboard", source=source, document=Document(title=title, tables=[table])
    )
    return Gathered(holdings=[holding], scores=scores, notes=[] if matches[0].whose == "own" else missing.notes)


def _as_entry_of(entry: Entry, repo: Repo, scope: Scope) -> Entry | None:
    """The entry with its remarks moved into its setting, if it is this repo's."""
    name, remarks = split_remarks(entry.model)
    said = " ".join([name, *remarks, *entry.setting])
    mode = next((mode for mode, cue in _MODES.items() if cue.search(said)), "")
    bare = _without_mode(name)
    if not same_release(bare, repo.id, repo.created) and not same_release(name, repo.id, repo.created):
        return None
    if not _same_form(name, mode, repo) or _may_be_another_snapshot(entry, repo, scope):
        return None
    setting = [mode, *(_without_mode(remark) for remark in [*remarks, *entry.setting])]
    return replace(entry, model=bare if mode and parse_name(repo.id).variant != "thinking" else name,
                   setting=tuple(dict.fromkeys(filter(None, setting))), api_name="")  # fmt: skip


def _without_mode(text: str) -> str:
    for cue in _MODES.values():
        text = cue.sub("", text)
    return text.strip(" -,")


def _same_form(name: str, mode: str, repo: Repo) -> bool:
    """Boards run tuned models, so an entry that does not say which form it is cannot be a base model."""
    variant, printed = parse_name(repo.id).variant, parse_name(name).variant
    if "base" in (variant, printed):
        return variant == printed
    if variant == "thinking":
        return mode == "thinking"
    return mode != "thinking" if variant == "instruct" else not _TUNED.search(name)


def _may_be_another_snapshot(entry: Entry, repo: Repo, scope: Scope) -> bool:
    ours, called = parse_name(repo.id), parse_name(entry.api_name).update if entry.api_name else ()
    if called and called != ours.update:
        return not stamp_fits(called, repo.created)
    if entry.day is None or repo.created is None:
        return False
    if (repo.created - entry.day).days > DAYS_AFTER:
        return True
    # Once an update is out under the same name, an entry without a stamp may be either.
    stamped = called or parse_name(split_remarks(entry.model)[0]).update
    return not stamped and any(
        step.created and repo.created < step.created <= entry.day and replace(parse_name(step.id), update=()) == ours
        for step in scope.lineage.timeline
    )


def _tabulate(board: Board, matches: list[_Match]) -> tuple[Table, list[Score]]:
    columns = list(dict.fromkeys(_column(match.entry) for match in matches))
    priced = any(match.entry.cost for match in matches)
    rows, scores = [], []
    for number, match in enumerate(matches, 1):
        entry, value = match.entry, f"{match.entry.value:g}"
        values = [value if column == _column(entry) else "" for column in columns]
        rows.append([entry.model, ", ".join(entry.setting), str(entry.day or ""), *values, *[entry.cost] * priced])
        scores.append(
            Score(
                benchmark=canonical_benchmark(entry.benchmark) or entry.benchmark,
                printed_as=entry.benchmark,
                model=entry.model,
                setting=tuple(tag for remark in entry.setting for tag in _standard_tags(remark)),
                value=entry.value,
                printed_value=value,
                whose=match.whose,
                evidence=f"{board.alias}.t1.r{number}c{len(_LABEL_COLUMNS) + columns.index(_column(entry)) + 1}",
                independent=True,
                higher_is_better=direction_of(entry.benchmark),
            )
        )
    table = Table(
        id="t1",
        caption=f"Entries on the {board.name} leaderboard",
        header=[[*_LABEL_COLUMNS, *columns, *["Cost"] * priced]],
        rows=rows,
        header_columns=len(_LABEL_COLUMNS),
        notes=[board.remark],
    )
    return table, scores


def _column(entry: Entry) -> str:
    return f"{entry.benchmark} ({entry.metric})" if entry.metric else entry.benchmark


def _standard_tags(remark: str) -> list[str]:
    """Spelled as the vendor's settings are, so that like is compared with like."""
    remark = f"{remark} effort" if remark.lower() in ("low", "medium", "high") else remark
    tags, rest = take_phrases(remark.lower())
    return tags if tags and not rest.strip() else [remark]
