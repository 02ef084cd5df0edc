"""The ledger and a comparison as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from assay.library.compare import Comparison
from assay.library.ledger import Account

Cell = str | float | bool | None
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def ledger_csv(accounts: Iterable[Account]) -> str:
    header = ["model", "benchmark", "metric", "setting", "higher_is_better", "value", "disputed", "printed_name"]
    header += ["reported_by", "reporter", "release", "evidence", "place", "cell", "link"]
    rows: list[list[Cell]] = []
    for account in accounts:
        is_disputed = account.disputed
        for entry in account.entries:
            score = entry.score
            what: list[Cell] = [
                account.model,
                account.benchmark,
                score.metric,
                score.setting_text,
                score.higher_is_better,
            ]
            who = [entry.reported_by, entry.reporter, entry.release]
            where = [score.evidence, entry.place, entry.cell, entry.link]
            rows.append([*what, score.value, is_disputed, score.model, *who, *where])
    return _csv([header, *rows])


def comparison_csv(comparison: Comparison) -> str:
    """A column for each model, and beside those, who reported each score."""
    models = comparison.models
    header = ["item", "metric", "setting", "higher_is_better", *(model.id for model in models)]
    header += [f"{model.id} reported by" for model in models]
    facts: dict[str, list[Cell]] = {
        "parameters": [model.parameters.total for model in models],
        "active parameters": [model.parameters.active for model in models],
        "weight bytes": [model.weights.bytes if model.weights else None for model in models],
        "KV cache bytes a token": [model.kv_cache.bytes_per_token if model.kv_cache else None for model in models],
        "memory bytes": [model.memory_bytes for model in models],
        "context in the config": [model.context.config for model in models],
        "context as advertised": [model.context.advertised for model in models],
        "licence": [model.licence_text or None for model in models],
        "architecture": [(model.architecture or {}).get("model_type") for model in models],
    }
    rows: list[list[Cell]] = [[name, "", "", "", *cells, *[""] * len(models)] for name, cells in facts.items()]
    for row in comparison.scores:
        values = [row.of(model.id) for model in models]
        figures = [value.value if value else None for value in values]
        reporters = [f"{value.reported_by} ({value.evidence})" if value else None for value in values]
        rows.append([row.benchmark, row.metric, ", ".join(row.setting), row.higher_is_better, *figures, *reporters])
    return _csv([header, *rows])


def _csv(rows: Iterable[Sequence[Cell]]) -> str:
    sheet = io.StringIO()
    # Quoted, text stays in its cell even where a spreadsheet parts columns at semicolons.
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return sheet.getvalue()


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula, and sources wrote this text."""
    if not isinstance(cell, str):
        return cell
    text = "".join(char if char.isprintable() else " " for char in cell).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
