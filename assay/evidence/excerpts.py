"""Notes and oversized evidence, as prompts show them."""

from assay.evidence.bindings import with_marks
from assay.evidence.ids import parse_id
from assay.evidence.lookup import listing
from assay.evidence.model import Claim, Evidence
from assay.llm.messages import batches, estimate_tokens

MOST_CELLS = 4


def noted(claim: Claim) -> str:
    """A fact with its bindings and ids, for a writer to repeat. Many cells give way to their table."""
    bound = {figure.place for figure in claim.figures}
    names = [name for name in claim.evidence if name not in bound]
    if len(names) > MOST_CELLS:
        names = list(dict.fromkeys(parse_id(name).whole for name in names))
    grade = f" ({claim.grade})" if claim.grade in ("inferred", "guess") else ""
    return " ".join([with_marks(claim) + grade, *(f"[{name}]" for name in names)])


def pieces(item: Evidence, room: int) -> list[Evidence]:
    """An item too large for one call, cut under the same id. A table's pieces each repeat its head."""
    if estimate_tokens(listing([item])) <= room:
        return [item]
    lines = item.text.split("\n")
    head = "\n".join(lines[:2])[: room // 4] + "\n" if item.kind == "table" else ""
    width = room // 2
    rows = [line[at : at + width] for line in lines[2 if head else 0 :] for at in range(0, len(line), width)]
    return [item.model_copy(update={"text": head + "\n".join(run)}) for run in batches(rows, width)]
