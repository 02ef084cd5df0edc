"""Which folder a report goes in. Names are for people and may coincide, so each folder records whose it is."""

import glob
import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from itertools import count
from pathlib import Path

from assay.documents.sentences import split_sentences
from assay.evidence.dossier import Holding
from assay.evidence.gates import WAIVERS
from assay.render.folder import STATE, owning, published, write_files
from assay.reports.record import read_record
from assay.store.memo import fingerprint

MOST_MARKS = 200


@dataclass(frozen=True)
class Identity:
    """What a report is about, as far as it takes to find its folder."""

    folder: Path
    """Where it goes unless that is taken."""
    marks: frozenset[str]
    """Hashes that tell it from others. Two subjects are one if they share most of them."""
    recognises: Callable[[Path], bool]
    """Whether a folder from before there were records holds its report."""
    file_patterns: Collection[str] = ("*",)
    """A folder of the user's in which one of these matches is left alone."""


def marks_of(*names: str) -> frozenset[str]:
    """For a subject that these names identify. They are hashed because folders get passed on, and one may be a path."""
    return frozenset([fingerprint(*names)[:16]])


def paper_marks(paper: Holding, *names: str) -> frozenset[str]:
    """A paper without an id is known by its text, so that a revised or moved file keeps its folder.

    Its title must be the same, or if it has none, its first sentence.
    """
    if paper.source.arxiv_id:
        return marks_of(paper.source.arxiv_id, *names)
    texts = _sentences(paper) or [paper.source.sha256]
    marks = {mark for text in texts for mark in marks_of(paper.document.title or texts[0], text, *names)}
    return frozenset(sorted(marks)[:MOST_MARKS])


def may_be_about(folder: Path, paper: Holding) -> bool:
    """For a folder that bears the paper's name. An untitled paper is named for its file, so it must be quoted there."""
    if paper.source.arxiv_id or paper.document.title:
        return True
    opening = _sentences(paper)[:1]
    for name in published(folder):
        with suppress(OSError, UnicodeError):
            text = unescape((folder / name).read_text("utf-8"))
            if any(sentence in text for sentence in opening):
                return True
    return False


def folder_for(subject: Identity) -> Path:
    """The folder that the subject has, or else the one that it would get. Nothing is written."""
    wanted = subject.folder
    namesakes = sorted(wanted.parent.glob(f"{glob.escape(wanted.name)}-*"))
    if own := next((folder for folder in [wanted, *namesakes] if _belongs_to(folder, subject)), None):
        return own
    if _is_free(wanted, subject):
        return wanted
    others = (wanted.with_name(f"{wanted.name}-{fingerprint(sorted(subject.marks), n)[:6]}") for n in count())
    return next(folder for folder in others if _is_free(folder, subject))


def claim_folder(subject: Identity) -> Path:
    """Makes the subject's folder, and records whose it is."""
    while True:
        with owning(folder := folder_for(subject)):
            if folder_for(subject) != folder:  # a namesake took it while we waited for the lock
                continue
            record = read_record(folder)
            if set(record.subject) != subject.marks:
                record.subject = sorted(subject.marks)
                write_files(folder, {}, keep=published(folder), state=record.as_state())
            return folder


def _belongs_to(folder: Path, subject: Identity) -> bool:
    if marks := read_record(folder).subject:
        return 2 * len(subject.marks.intersection(marks)) > max(len(marks), len(subject.marks))
    return bool(published(folder)) and subject.recognises(folder)


def _is_free(folder: Path, subject: Identity) -> bool:
    if not folder.is_dir():
        return not os.path.lexists(folder)
    if published(folder) or read_record(folder).subject:
        return False
    found: Iterable[Path] = (path for pattern in (".git", *subject.file_patterns) for path in folder.glob(pattern))
    return all(path.name in (STATE, WAIVERS) for path in found)


def _sentences(paper: Holding) -> list[str]:
    return [sentence for passage in paper.document.passages for sentence in split_sentences(passage.text)]
