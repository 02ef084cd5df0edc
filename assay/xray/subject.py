"""What is to be explained: one paper, or the papers of a topic, with what code has measured in them."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from assay.context import Context
from assay.deepdive.summary import CodeFindings, code_findings
from assay.documents.papers import load_paper
from assay.documents.text import decode
from assay.errors import UsageError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.model import Check, Claim
from assay.evidence.report import Block, claim_groups
from assay.render.folder import safe_name
from assay.reports.equations import with_transcripts
from assay.sources.arxiv import parse_arxiv_id
from assay.sources.local import local_path, sniff_form
from assay.xray.sheet import Sheet, measure
from assay.xray.words import Words

_MEANT_AS_A_PAPER = re.compile(
    r"^(?:\w+://|[.~]*/|arxiv:|[\d.]+(?:v\d+)?$|(?:[a-z0-9-]+\.)+[a-z]{2,}/)|\.(?:pdf|tex|md|txt|html?|gz|zip)$", re.I
)
SHORTEST_TEXT, LONGEST_TOPIC, TITLE_WORDS = 300, 200, 14


@dataclass
class Subject:
    title: str
    name: str
    """The stem of its folder and files."""
    holdings: list[Holding]
    sheet: Sheet | None = None
    """A topic has none."""
    parts: dict[str, list[str]] = field(default_factory=dict)
    """For a topic, the aliases of each part's papers."""
    code_blocks: list[Block] = field(default_factory=list)
    code_checks: dict[str, Check] = field(default_factory=dict)
    """The verdict on each of their sentences."""

    @cached_property
    def dossier(self) -> Dossier:
        return Dossier(holdings=self.holdings, computed=self.sheet.evidence() if self.sheet else [])

    @property
    def papers(self) -> list[Holding]:
        """Those that are read in full."""
        return [holding for holding in self.holdings if holding.role == "paper"]

    @property
    def code_claims(self) -> list[Claim]:
        return [claim for block in self.code_blocks for group in claim_groups(block) for claim in group]


def is_topic(typed: str) -> bool:
    """A mistyped path or id is not a topic: it gets its error instead of a search."""
    text = typed.strip().strip("\"'<>")
    return not (local_path(text) or parse_arxiv_id(text) or _MEANT_AS_A_PAPER.search(text))


def checked_request(typed: str, code: str, language: str) -> None:
    """Raises what is wrong with a request before anything is fetched."""
    Words(language)
    if not re.search(r"\w", typed):
        raise UsageError("Give a paper or a topic.")
    if is_topic(typed) and len(typed) > LONGEST_TOPIC:
        raise UsageError(f"A topic has {LONGEST_TOPIC} characters at most. Give a paper's text on stdin, with -.")
    if is_topic(typed) and code:
        raise UsageError(f"--code goes with one paper, and {typed!r} is a topic.")


def keep_pasted(content: bytes, folder: Path) -> Path:
    """As a file named for its first words, which stand in for a title if it has none."""
    if len(content.strip()) < SHORTEST_TEXT:
        raise UsageError(f"Stdin held under {SHORTEST_TEXT} characters. Paste a whole paper, or name one or a topic.")
    suffix = {"text": ".md", "latex": ".tex", "pdf": ".pdf"}.get(sniff_form(content), ".html")
    opening = decode(content).strip().partition("\n")[0] if suffix == ".md" else "pasted"
    path = folder / f"{safe_name(' '.join(opening.split()[:TITLE_WORDS]), 120)}{suffix}"
    path.write_bytes(content)
    return path


def transcribed(context: Context, subject: Subject) -> Subject:
    """Raises ModelError."""
    if context.gateway is None:
        return subject
    holdings = [with_transcripts(context.gateway, context.store, holding) for holding in subject.holdings]
    return replace(subject, holdings=holdings)


def open_paper(context: Context, typed: str, code: str = "") -> Subject:
    source, document = load_paper(context.fetcher.unrestricted, typed)
    title = source.title or Path(source.url.removeprefix("file:")).stem.replace("_", " ")
    source = source.model_copy(update={"title": title})
    paper = Holding(alias=source.arxiv_id or "paper", role="paper", source=source, document=document)
    found = code_findings(context, paper, code) if code else CodeFindings()
    name, holdings = safe_name(source.arxiv_id or title, 60), [paper, *found.holdings]
    return Subject(title, name, holdings, measure(paper), code_blocks=found.blocks, code_checks=found.checks)
