import math

import pytest

from assay.documents.config import flatten, parse_config, read_config
from assay.documents.text import decode
from assay.errors import UnreadableError

WESTERN = "# Café model\n\nIt’s naïve – but fast.\n"
CHINESE = "# 模型介绍\n\n我们的模型在中文数据上训练，可以用于对话。\n"
CONFIG = (
    b'{\n "hidden_size": 64,\n "text": {\n  "layers": [{"hidden_size": 1}],\n  "act": "silu"\n },\n "head": null\n}'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_western_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert decode(WESTERN.replace("\n", line_end).encode(encoding)) == WESTERN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Müller, José and Søren Ångström", "latin-1"),
        ('{"bos": "<｜begin▁of▁sentence｜>"}', "utf-8"),
        (CHINESE, "gbk"),
        (CHINESE, "utf-16"),
        ("我們的模型在中文數據上訓練，可以用於對話。", "big5"),
        ("このモデルは日本語のデータで学習しました。", "shift_jis"),
        ("이 모델은 한국어 데이터로 학습했습니다.", "cp949"),
    ],
)
def test_other_scripts_are_told_from_their_bytes(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_one_stray_byte_does_not_garble_utf8():
    assert decode(CHINESE.encode() + b"caf\xe9") == f"{CHINESE}caf\ufffd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"%PDF-1.7", "application/pdf"), (bytes(range(32)) * 9, "binary")],
)
def test_what_is_not_text_is_named(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        decode(content)


def test_a_config_may_hold_infinity_bare_or_wrapped():
    config = parse_config(b'\xef\xbb\xbf{"a": [0, Infinity], "b": {"__float__": "-Infinity"}, "c": NaN}')
    assert config["a"] == [0, math.inf]
    assert config["b"] == -math.inf
    assert math.isnan(config["c"])


def test_each_config_key_is_a_passage_with_its_line():
    assert [(p.id, p.text, p.line) for p in read_config(CONFIG).passages] == [
        ("hidden_size", "hidden_size: 64", 2),
        ("text.layers", 'text.layers: [{"hidden_size": 1}]', 4),
        ("text.act", "text.act: silu", 5),
        ("head", "head: null", 7),
    ]
    assert flatten({"a": {}, "b": {"c": 1}}) == {"a": {}, "b.c": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b'{\n"a": 1,\n}', "line [23]"),
        (b"[1]", "JSON object"),
        (b"<!DOCTYPE html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        pytest.param(b'{"a":' * 100 + b"1" + b"}" * 100, "nested", id="deep"),
        pytest.param(b"[" * 100_000, "nested", id="bottomless"),
    ],
)
def test_a_bad_config_gets_its_cause(content, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse_config(content)
