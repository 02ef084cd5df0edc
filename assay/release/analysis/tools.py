"""What the analyst and the writers can look up."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assay.errors import UsageError
from assay.evidence.dossier import Dossier, Holding
from assay.evidence.editor import Editor
from assay.evidence.model import Evidence
from assay.release.analysis import tally
from assay.reports.investigation import Found, Tool
from assay.reports.look_ups import HITS, source_tools

MOST_NAMED = 40


def reading_tools(editor: Editor) -> list[Tool]:
    """The predecessor's sources are searched apart: they use the same words, and would crowd out the release's."""
    dossier = editor.dossier
    earlier = [holding.alias for holding in dossier.about(dossier.predecessor_id)]
    others = [holding.alias for holding in dossier.holdings if holding.alias not in earlier]
    predecessor = Tool(
        "predecessor",
        "as `search`, in the predecessor's card and paper",
        lambda words: Found(evidence=editor.lookup.search(words, limit=HITS, within=earlier)),
    )
    return [*source_tools(dossier, editor.lookup, others), *([predecessor] if earlier else [])]


@dataclass
class AnalystTools:
    """Keeps what its look-ups bring in, which the dossier must gain for the findings to be checked."""

    dossier: Dossier
    code: Sequence[Holding] = ()
    tallies: dict[str, Evidence] = field(default_factory=dict)
    code_read: dict[str, Holding] = field(default_factory=dict)

    def offered(self) -> list[Tool]:
        names = list(dict.fromkeys(section.title for holding in self.code for section in holding.document.sections))
        code = f"the repo's modelling code, by a class's name or a word in it. It has {', '.join(names[:MOST_NAMED])}"
        return [Tool("tally", tally.HELP, self._tally), *([Tool("code", code, self._read_code)] if names else [])]

    def _tally(self, request: str) -> Found:
        counted = tally.tally(self.dossier, request)
        self.tallies[counted.id] = counted
        return Found(evidence=[counted])

    def _read_code(self, wanted: str) -> Found:
        word = wanted.strip("` ").casefold()
        spans = [item for holding in self.code for item in holding.evidence()] if word else []
        found = [item for item in spans if item.context.casefold() == word]
        found = found or [item for item in spans if word in item.text.casefold()]
        if not found:
            raise UsageError("The modelling code has no such name.")
        self.code_read |= {h.alias: h for h in self.code if any(item.source == h.alias for item in found)}
        return Found(evidence=found)
