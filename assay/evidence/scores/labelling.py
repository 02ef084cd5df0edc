"""Asks the fast model to label tables, a batch at a call. Labels that fail a check leave their table to the rules."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial

from pydantic import BaseModel

from assay.errors import ModelError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.scores.extraction import extract_scores
from assay.evidence.scores.grounding import LabelError, TableReply, checked_labels
from assay.evidence.scores.sheets import Sheet, sheets_in
from assay.evidence.table_labels import TableLabels
from assay.fallback import raise_unless_last_try
from assay.llm.gateway import Gateway
from assay.llm.messages import estimate_tokens
from assay.llm.prompts import Prompt
from assay.threads import in_parallel

log = logging.getLogger(__name__)

LABEL = Prompt(__package__, "label", "subject", "tables")
BATCH_TOKENS = 6_000
BATCH_TABLES = 6
LONGEST_CELL = 120


class Reply(BaseModel):
    tables: list[TableReply]


class Labelling(BaseModel):
    labels: dict[str, dict[str, TableLabels]] = {}
    """By the holding's alias, then as the holding keeps them."""
    refused: dict[str, str] = {}
    """By table, why the model's labels are not used."""

    @classmethod
    def joined(cls, parts: Iterable["Labelling"]) -> "Labelling":
        whole = cls()
        for part in parts:
            whole.refused |= part.refused
            for alias, labels in part.labels.items():
                whole.labels.setdefault(alias, {}).update(labels)
        return whole


def table_batches(gateway: Gateway, dossier: Dossier) -> list[list[Sheet]]:
    return list(_batches(sheets_in(dossier), min(BATCH_TOKENS, gateway.room("fast") - LABEL.tokens)))


def label_batch(gateway: Gateway, dossier: Dossier, batch: list[Sheet]) -> Labelling:
    """A model's fault is raised only if it will be retried."""
    labelling, replies = Labelling(), _ask(gateway, dossier, batch)
    for number, sheet in enumerate(batch, 1):
        try:
            labels = checked_labels(sheet, next((reply for reply in replies if reply.table == number), None))
            labelling.labels.setdefault(sheet.holding.alias, {})[sheet.key] = labels
        except LabelError as error:
            labelling.refused[sheet.id] = str(error)
            log.info("The model's labels for %s are not used: %s", sheet.id, error)
    return labelling


def label_tables(gateway: Gateway | None, dossier: Dossier) -> Labelling:
    """For a caller that is no flow."""
    if gateway is None:
        return Labelling()
    return Labelling.joined(in_parallel(partial(label_batch, gateway, dossier), table_batches(gateway, dossier)))


def with_labels(dossier: Dossier, labelling: Labelling) -> Dossier:
    """A copy whose holdings keep the labels, so that whoever reads its tables again gets the same scores."""
    if not labelling.labels:
        return dossier
    labelled = Dossier(
        model_id=dossier.model_id,
        predecessor_id=dossier.predecessor_id,
        holdings=[_labelled(holding, labelling) for holding in dossier.holdings],
        computed=dossier.computed,
    )
    others = [score for score in dossier.scores if score.independent or score.read_from == "text"]
    return labelled.extended(scores=[*extract_scores(labelled), *others])


def _labelled(holding: Holding, labelling: Labelling) -> Holding:
    return holding.model_copy(update={"table_labels": labelling.labels.get(holding.alias, {})})


def _batches(sheets: list[Sheet], most_tokens: int) -> Iterator[list[Sheet]]:
    batch: list[Sheet] = []
    tokens = 0
    for sheet in sheets:
        size = estimate_tokens(_shown(sheet))
        if batch and (tokens + size > most_tokens or len(batch) == BATCH_TABLES):
            yield batch
            batch, tokens = [], 0
        batch.append(sheet)
        tokens += size
    if batch:
        yield batch


def _ask(gateway: Gateway, dossier: Dossier, batch: list[Sheet]) -> list[TableReply]:
    subject = f"Release: {dossier.model_id or 'none'}\nPredecessor: {dossier.predecessor_id or 'none'}"
    tables = "\n\n".join(f"Table {number}\n{_shown(sheet)}" for number, sheet in enumerate(batch, 1))
    try:
        return gateway.ask("fast", LABEL(subject=subject, tables=tables), Reply, purpose="label tables").tables
    except ModelError as error:
        raise_unless_last_try(error)
        log.info("No labels for %s: %s", ", ".join(sheet.id for sheet in batch), error)
        return []


def _shown(sheet: Sheet) -> str:
    table, holding = sheet.table, sheet.holding

    def cell(row: int, column: int) -> str:
        text, bold = table.rows[row][column][:LONGEST_CELL], table.bold_text(row, column)
        return (text.replace(bold, f"**{bold}**", 1) if bold else text).replace("|", "/")

    columns = range(len(table.rows[0]))
    lines = [f"Published in the {holding.role} of {holding.subject}" if holding.subject else "", sheet.around.text]
    lines.append(" | ".join(f"c{c + 1}: {' > '.join(table.column_headers(c))}" for c in columns))
    for index, row in enumerate(table.rows):
        if index in table.groups:
            lines.append(f"Group: {row[0]}")
        elif any(row):
            lines.append(f"r{index + 1}: {' | '.join(cell(index, column) for column in columns)}")
    return "\n".join(filter(None, lines))
