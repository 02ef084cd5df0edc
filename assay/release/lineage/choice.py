"""The pick among the ranked candidates, and the words that explain it."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import create_model

from assay.errors import ModelError
from assay.fallback import raise_unless_last_try
from assay.llm.gateway import Gateway
from assay.llm.prompts import Prompt
from assay.release.lineage.mentions import Mentions
from assay.release.lineage.model import Candidate, Lineage
from assay.sources.hub import Listed

SHORTLIST = 5
_STANDING = {
    "predecessor": "{chosen} is taken as the predecessor of {release}.",
    "base": "{release} is compared with its base model, {chosen}, which is no earlier release of its own line.",
    "relative": "{release} is compared with {chosen}, a related model that is no earlier release of its own line.",
}
_PROMPT = Prompt("assay.release", "predecessor", "release", "candidates")


def model_choice(gateway: Gateway, release: Listed, ranked: Sequence[Candidate], mentions: Mentions) -> str | None:
    """One of the best few ids, or None if the call fails. The model writes nothing else, so nothing needs checking."""
    shortlist = ranked[:SHORTLIST]
    literal: Any = Literal
    shape = create_model("PredecessorChoice", predecessor=(literal[tuple(c.id for c in shortlist)], ...))
    messages = _PROMPT(
        release=f"{release.id}, created {release.created or 'at an unknown date'}, task {release.pipeline_tag}",
        candidates="\n\n".join(_described(candidate, mentions) for candidate in shortlist),
    )
    try:
        return str(gateway.ask("strong", messages, shape, purpose="choose the predecessor").model_dump()["predecessor"])
    except ModelError as error:
        raise_unless_last_try(error)
        return None


def explain(release_id: str, lineage: Lineage) -> str:
    if lineage.chosen is None:
        return (
            f"No predecessor of {release_id} was found among the repos that were looked at. "
            "Its sources may still name an earlier model."
        )
    by_id = {candidate.id: candidate for candidate in lineage.candidates}
    chosen = by_id.get(lineage.chosen)
    if lineage.decided_by == "user" or chosen is None:
        sentences = [f"{lineage.chosen} is the predecessor of {release_id} because it was named for this run."]
    else:
        sentences = [_STANDING[lineage.relation].format(chosen=lineage.chosen, release=release_id)]
        sentences += [f"It {_listed(part)}." for part in (chosen.reasons[:2], chosen.reasons[2:4]) if part]
        if chosen.doubts:
            sentences.append(f"The match is not exact: it {_listed(chosen.doubts)}.")
        if chosen is not lineage.candidates[0]:
            sentences.append("A language model preferred it to the candidate that the rules ranked first.")
    if runner_up := by_id.get(lineage.runner_up or ""):
        doubts = [doubt for doubt in runner_up.doubts if not chosen or doubt not in chosen.doubts]
        sentences.append(f"The runner-up is {runner_up.id}{f', which {_listed(doubts)}' if doubts else ''}.")
    elif lineage.decided_by != "user":
        sentences.append("There was no other candidate.")
    return " ".join(sentences)


def _described(candidate: Candidate, mentions: Mentions) -> str:
    lines = [f"{candidate.id}, created {candidate.created or 'at an unknown date'}"]
    lines += [f"- It {words}." for words in [*candidate.reasons, *candidate.doubts]]
    return "\n".join(lines + [f"- The makers write: {text}" for text in mentions.sentences(candidate.id)])


def _listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"
