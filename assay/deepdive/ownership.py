"""Whose the code is. An address settles it; failing that a model reads the README, and code checks its quotation."""

from typing import Literal

from pydantic import BaseModel, Field

from assay.deepdive.model import Span
from assay.deepdive.pairing import REPOSITORY, Pairing, is_at, offered_repositories
from assay.deepdive.study import Study
from assay.deepdive.words import squeezed
from assay.llm.messages import fitting
from assay.llm.prompts import Prompt

OWNER = Prompt("assay.deepdive", "owner", "title", "authors", "address", "readme")
PURPOSE = "read whose code it is"
MOST_TOKENS = 2_500
SHORTEST_QUOTE, LONGEST_QUOTE = 12, 300


class OwnerReply(BaseModel):
    whose: Literal["authors", "third party", "cannot tell"]
    quote: str = Field(description="The README's sentence that says so, copied exactly. Empty if you cannot tell.")


def with_owner(study: Study, pairing: Pairing) -> Pairing:
    """The pairing as it is, unless its code's owner is unknown and the README plainly says."""
    paper, readme, file = study.paper, study.repository.readme, study.repository.readme_file
    if pairing.origin != "unknown" or not (file and readme.strip()) or not study.has_model:
        return pairing
    messages = OWNER(
        title=paper.title,
        authors=", ".join(paper.holding.source.authors[:12]),
        address=pairing.code.url or pairing.code.name,
        readme="\n".join(fitting(readme.splitlines(), study.room("strong", OWNER, MOST_TOKENS))),
    )
    reading = study.ask("strong", messages, OwnerReply, PURPOSE)
    if reading is None or reading.whose == "cannot tell":
        return pairing
    quote = " ".join(reading.quote.split())
    paragraph = next((text for text in readme.split("\n\n") if quote in " ".join(text.split())), "")
    if not paragraph or not SHORTEST_QUOTE <= len(quote) <= LONGEST_QUOTE:
        return pairing
    if reading.whose == "authors" and not _may_be_the_authors(study, pairing, paragraph):
        return pairing
    first = readme.partition(paragraph)[0].count("\n") + 1
    lines = Span(file=file, line=first, end_line=first + paragraph.count("\n"))
    reason = f"Its README says: “{quote}”"
    return pairing.model_copy(update={"origin": reading.whose, "origin_reason": reason, "origin_lines": lines})


def _may_be_the_authors(study: Study, pairing: Pairing, paragraph: str) -> bool:
    """The README must name the paper, and neither may point to other code: a fork has the original's README."""
    paper, readme = study.paper, study.repository.readme
    arxiv_id = paper.holding.source.arxiv_id
    names_it = bool(arxiv_id and arxiv_id in readme) or squeezed(paper.title) in squeezed(readme)
    elsewhere = [*REPOSITORY.findall(paragraph), *(offered_repositories(paper) if pairing.code.url else ())]
    return names_it and all(is_at(url, pairing.code, readme) for url in elsewhere)
