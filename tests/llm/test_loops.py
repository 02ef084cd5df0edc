import json

import pytest
from pydantic import BaseModel

from assay.errors import ReplyError, TooLongError
from tests.support.model import CutOff

VERDICTS = json.dumps([{"sentence": number, "verdict": "accept", "reason": ""} for number in range(70)], indent=2)


class Answer(BaseModel):
    value: int


@pytest.mark.parametrize(
    ("text", "is_too_long"), [("[" + '"and again", ' * 400, False), ("0." + "0" * 900, False), (VERDICTS, True)]
)
def test_a_reply_that_loops_is_unusable_and_no_reason_to_split_the_task(scripted, text, is_too_long):
    gateway, model = scripted(lambda _: CutOff(text))
    with pytest.raises(ReplyError) as raised:
        gateway.ask("strong", [{"role": "user", "content": "Count."}], Answer, purpose="counting")
    assert isinstance(raised.value, TooLongError) == is_too_long
    assert ("repeated itself" in model.requests[1].prompt) != is_too_long
