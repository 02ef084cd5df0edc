"""The report's links: from each `file:line` to that line, and from a note or a headline to its finding."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from assay.deepdive.code.listing import LONGEST_LINE
from assay.deepdive.code.repository import Repository
from assay.deepdive.model import Finding
from assay.evidence.report import Entry, Grid, ReportSection

LINES_NAMED = "Lines named"


class Links:
    def __init__(self, repository: Repository, findings: Sequence[Finding]) -> None:
        self._repository = repository
        told = dict.fromkeys(_key(finding) for finding in findings)
        self._labels = {key: f"#{number}" for number, key in enumerate(told, 1)}
        self.addresses = {label: f"#finding-{label[1:]}" for label in self._labels.values()}
        """For `Report.links`."""
        self._unpublished: dict[str, tuple[str, int]] = {}

    def to(self, finding: Finding) -> str:
        return f"`{label}`" if (label := self._labels.get(_key(finding))) else ""

    def target(self, finding: Finding) -> str:
        """Its label, where it is told in full."""
        return f"**{label}**" if (label := self.to(finding)) else ""

    def has(self, file: str, line: str) -> bool:
        """For a place that a user may have typed."""
        is_a_place = file in self._repository and line.isdecimal()
        return is_a_place and 0 < int(line) <= len(self._repository.outline(file).lines)

    def place(self, file: str, line: int) -> str:
        """By the file's name alone, unless another has that name too."""
        name = PurePosixPath(file).name
        text = f"{name if self._repository.file_named(name) == file else file}:{line}".replace("`", "'")
        if text not in self.addresses:
            permalink = self._repository.codebase.permalink(file, line)
            if not permalink:
                self._unpublished[text] = file, line
            self.addresses[text] = permalink or f"#line-{len(self._unpublished)}"
        return f"`{text}`"

    def appendix(self) -> list[ReportSection]:
        """Code that has no address on the web is linked to a copy of the line."""
        rows = []
        for text, (file, line) in sorted(self._unpublished.items(), key=lambda entry: entry[1]):
            code = self._repository.outline(file).lines[line - 1].strip().replace("`", "'")[:LONGEST_LINE]
            rows.append([Entry(text=f"**`{text}`**"), Entry(text=f"`{code}`" if code else "A blank line")])
        grid = Grid(caption="Each line as it was read.", header=["Where", "Line"], rows=rows)
        return [ReportSection(title=LINES_NAMED, blocks=[grid])] if rows else []


def _key(finding: Finding) -> tuple[str | None, str]:
    return finding.innovation, finding.summary
