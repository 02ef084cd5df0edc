"""Checks anyone's draft against a release's sources, or against any others."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from assay.context import Context, open_context
from assay.documents.draft import DraftSentence, DraftText, Paragraph, read_draft
from assay.documents.papers import load_paper
from assay.documents.reader import read_document
from assay.drafts.binding import check_with_model
from assay.errors import UnreadableError, UsageError
from assay.evidence.checker.sentence import without_numbering
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Check, Claim, Verdict
from assay.evidence.scores import extract_scores, label_tables, with_labels
from assay.evidence.strict import StrictReader
from assay.release.anatomy import examine
from assay.release.scope import core_dossier, settle_scope
from assay.release.triangulation import triangulate
from assay.settings import Settings, load_settings
from assay.sources.local import keep_file, local_path, read_file, read_with_includes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckedSentence:
    """The verdict on one sentence of a draft."""

    text: str
    line: int
    """Where it starts, counted from 1. In a PDF, the page."""
    verdict: Verdict
    """`supported`, `unchecked` (nothing in it to check), `unsupported` or `contradicted`."""
    reason: str
    evidence: tuple[str, ...]
    """Ids of the cells and passages that decided it."""
    correction: str | None
    """The right value, when contradicted."""

    @property
    def holds(self) -> bool:
        return self.verdict in ("supported", "unchecked")


def verify(
    draft: str | PathLike[str],
    *,
    model: str | None = None,
    sources: Sequence[str | PathLike[str]] = (),
    llm: bool = True,
) -> list[CheckedSentence]:
    """Checks each sentence of a draft.

    `draft` is the text itself as a `str`, or the `Path` of its file. `model` is a Hugging Face
    model id, and `sources` are files, URLs or arXiv ids; give either or both. If a language model is configured it
    binds and reviews the sentences, unless `llm` is false. Raises AssayError if the draft or a source cannot be read.
    """
    return check_draft(draft, model, sources, llm=llm, settings=load_settings())[0]


def check_draft(
    draft: str | PathLike[str],
    model: str | None,
    sources: Sequence[str | PathLike[str]],
    *,
    llm: bool,
    settings: Settings,
) -> tuple[list[CheckedSentence], Dossier]:
    """The verdicts, and the dossier in which their evidence stands."""
    typed = [fspath(source) for source in ([sources] if isinstance(sources, str | PathLike) else sources)]
    if not model and not typed:
        raise UsageError("There is nothing to check the draft against. Give a model (--model) or a source (--source).")
    text = _read(draft)
    context = open_context(settings, use_models=llm)
    try:
        dossier = _gather(context, model, typed)
        checks = _check(context, dossier, text.paragraphs)
    finally:
        context.store.close()
    for holding in dossier.holdings:
        for warning in holding.document.warnings:
            log.warning("%s: %s", holding.source.title or holding.source.url, warning)
    rows = [pair for both in zip(text.paragraphs, checks, strict=True) for pair in zip(*both, strict=True)]
    rows = [(sentence, check) for sentence, check in rows if not (sentence.is_heading and check.verdict == "unchecked")]
    rows += [(gap, Check(verdict="unsupported", reason="A part of the draft was not read.")) for gap in text.unread]
    return [_checked(*row) for row in rows], dossier


def _checked(sentence: DraftSentence, check: Check) -> CheckedSentence:
    reason = f"In {sentence.file}: {check.reason}" if sentence.file else check.reason
    return CheckedSentence(sentence.text, sentence.line, check.verdict, reason, tuple(check.evidence), check.correction)


def _read(draft: str | PathLike[str]) -> DraftText:
    if isinstance(draft, str):
        if "\n" not in draft and Path(draft).suffix and local_path(draft):
            raise UsageError(f"A str is taken as the draft's text. To check the file, pass Path({draft!r}).")
        name, text = "The draft", read_draft(draft.encode(errors="replace"), "draft.md")
    else:
        path = Path(draft)
        name, text = path.name, read_draft(read_with_includes(path), path.name)
    if not text.paragraphs:
        raise UnreadableError(f"{name} has no sentences to check.")
    if text.pictures:
        log.warning("%s has pictures. Their captions were checked, and what they show was not.", name)
    return text


def _gather(context: Context, model: str | None, sources: list[str]) -> Dossier:
    scope = settle_scope(context, model) if model else None  # first, since a private source would limit its search
    holdings = [_hold(context, typed, number) for number, typed in enumerate(sources, 1)]
    if scope is None:
        dossier = Dossier().extended(holdings)
        return with_labels(dossier.extended(scores=extract_scores(dossier)), label_tables(context.gateway, dossier))
    for what, failure in scope.failures.items():
        log.warning("The %s could not be read, so a true claim may show as unsupported. %s", what, failure)
    dossier = core_dossier(context, scope).extended(holdings)
    dossier = with_labels(dossier, label_tables(context.gateway, dossier))
    compared = triangulate(dossier)
    return dossier.extended(computed=[*compared.evidence, *examine(context, scope).evidence], scores=compared.scores)


def _hold(context: Context, typed: str, number: int) -> Holding:
    path = local_path(typed)
    if path and path.suffix.lower() == ".json" and read_file(path).lstrip().startswith(b"{"):
        source = keep_file(context.store, path).model_copy(update={"form": "config"})
        context.fetcher.guard.hold(source.privacy)
        document = read_document(context.store, source)
        return Holding(alias=f"source{number}", role="config", source=source, document=document)
    source, document = load_paper(context.fetcher.unrestricted, typed)
    return Holding(alias=source.arxiv_id or f"source{number}", role="paper", source=source, document=document)


def _check(context: Context, dossier: Dossier, paragraphs: list[Paragraph]) -> list[list[Check]]:
    texts = [[without_numbering(s.text) if s.is_heading else s.text for s in paragraph] for paragraph in paragraphs]
    if context.gateway:
        return check_with_model(context.gateway, dossier, texts)
    reader = StrictReader(dossier)
    return [
        [reader.check_heading(text) for text in row]
        if any(sentence.is_heading for sentence in paragraph)
        else reader.check_paragraph([Claim(text=text) for text in row])
        for paragraph, row in zip(paragraphs, texts, strict=True)
    ]
