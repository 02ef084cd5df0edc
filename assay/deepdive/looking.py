"""Asking the strong model a question for which it may look things up, in the code and in the paper."""

from collections.abc import Sequence

from assay.deepdive.code.look_ups import CodeLookUps
from assay.deepdive.code.values import Values
from assay.deepdive.figures import figure_picture
from assay.deepdive.model import CodeMap
from assay.deepdive.study import Study
from assay.errors import ReplyError
from assay.evidence.lookup import Lookup
from assay.llm.messages import Message, with_image, with_text
from assay.llm.prompts import Prompt
from assay.reports.investigation import Investigation, Reply
from assay.reports.look_ups import figure_tool, source_tools

ROUNDS = 1
FIRST_SHARE = 0.7
"""Of a model's room. The rest is kept for the diagrams and for what it looks up."""


def opening_room(study: Study, prompt: Prompt, most: int) -> int:
    """Tokens of material to show before any look-up."""
    return int(study.room("strong", prompt, int(most / FIRST_SHARE)) * FIRST_SHARE)


def investigate(
    study: Study, code_map: CodeMap, messages: Sequence[Message], shape: type[Reply], purpose: str
) -> Reply | None:
    """None if there is no model or no usable reply."""
    if (gateway := study.context.gateway) is None:
        return None
    near = list(dict.fromkeys([*(span.file for span in code_map.spans()), *study.locator.own_files]))
    code = CodeLookUps(study.repository, Values(study.repository, code_map.setup), near)
    tools = [*code.tools(), *source_tools(study.paper.dossier, Lookup(study.paper.dossier))]
    if gateway.sees_images("strong"):
        tools.append(figure_tool(study.context.store, study.paper.dossier))
        for name in study.paper.diagrams:
            if png := figure_picture(study, name):
                messages = with_image(with_text(messages, f"The picture of [{name}]:"), png)
    try:
        return Investigation(gateway, tools, ROUNDS).ask(messages, shape, purpose)
    except ReplyError as error:
        study.note_gap(purpose, str(error))
        return None
