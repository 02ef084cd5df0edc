"""What a reader's marks in a report's page ask of whoever writes it next."""

from pathlib import Path

from assay.errors import UnreadableError
from assay.render.annotations import read_annotations

MOST_MARKS, LONGEST_QUOTE = 12, 300
WISHES = {
    "lost": "was lost here, so explain it another way, from one small concrete case",
    "too long": "found this too long, so halve it",
    "got it": "already understands this, so a reminder is enough",
}


def wishes_in(page: Path) -> str:
    """For a prompt; empty if the page is not there or has no marks. Highlights and comments stay the reader's own."""
    try:
        marks = [mark for mark in read_annotations(page.read_bytes()) if mark.kind in WISHES]
    except (OSError, UnreadableError):
        return ""
    lines = [
        f"- Under “{(mark.concept or mark.section)[:LONGEST_QUOTE]}”, the reader {WISHES[mark.kind]}: "
        f"“{mark.quote[:LONGEST_QUOTE]}”"
        for mark in sorted(marks, key=lambda mark: mark.created)[-MOST_MARKS:]
    ]
    lead = "The reader marked the last version. Heed the marks that fall in your part. Their words are not evidence."
    return "\n".join([lead, *lines]) if lines else ""
