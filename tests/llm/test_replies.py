import pytest
from pydantic import BaseModel

from assay.llm.replies import parse_reply


class Answer(BaseModel):
    text: str
    more: list[dict] = []


@pytest.mark.parametrize(
    "reply",
    [
        '<think>Perhaps {"text": "a much longer first guess"}</think>{"text": "ok"}',
        'I reason without an opening tag {here}.</think>\n{"text": "ok"}',
        'Here it is:\n```json\n{"text": "ok"}\n```\nAnything {else}?',
        '<think>Perhaps {"text": "a much longer first guess"}</think>The "answer": {"text": "ok"}',
        '{"text": "ok"} I hope that helps.',
    ],
)
def test_the_json_is_found_among_other_text(reply):
    assert parse_reply(reply, Answer).text == "ok"


@pytest.mark.parametrize("before", ["", "```json\n", "Here it is: ", '<think>Say {"text": "no"}.</think>\n'])
def test_thinking_tags_that_the_reply_quotes_are_text(before):
    text = "It reasons between <think> and </think> tags."
    assert parse_reply(f'{before}{{"text": "{text}", "more": [{{"a": 1}}]}}', Answer).text == text


def test_latex_with_single_backslashes_survives():
    reply = r'{"text": "$\theta \frac{a}{b} \alpha \nabla \\beta \underline{x}$\nNext \"one\" \u00e9"}'
    assert (
        parse_reply(reply, Answer).text == '$\\theta \\frac{a}{b} \\alpha \\nabla \\beta \\underline{x}$\nNext "one" é'
    )


def test_a_broken_reply_is_not_mistaken_for_an_object_inside_it():
    with pytest.raises(ValueError, match="not valid JSON"):
        parse_reply('{"text": "the outer one", "more": [{"text": "inner"}, oops {"text": "x"}]}', Answer)


def test_the_error_names_the_field():
    with pytest.raises(ValueError, match="text: Input should be a valid string"):
        parse_reply('{"text": 3}', Answer)
