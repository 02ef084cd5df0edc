"""What a model is shown of the code, and what it can ask for."""

import pytest

from assay.deepdive.code.listing import numbered
from assay.deepdive.code.look_ups import CodeLookUps
from assay.deepdive.code.repository import Repository
from assay.deepdive.code.values import Values
from assay.deepdive.model import Span
from assay.errors import UsageError
from assay.sources.codebase import Codebase
from tests.support.tern import write_files

FILES = {
    "limits.py": "UNUSED = 3\nFLOOR = -1e4\n",
    "net.py": """from limits import FLOOR

class Gate:
    def __init__(self, config):
        self.heat = config.heat
        self.other = 5

    def forward(self, x):
        scale = 2
        y = x.clamp(FLOOR) / self.heat
        print(y)
        scale = 8
        return y * scale

def build(config):
    return Gate(config)
""",
    "base.yaml": "heat: 0.7\ncold: 0.1\n",
}


@pytest.fixture
def opened(tmp_path):
    repository = Repository(Codebase(root=write_files(tmp_path / "r", FILES), name="r"))
    return repository, Values(repository, [Span(file="base.yaml", line=1, end_line=2, role="settings")])


def ask(opened, tool, argument):
    return next(each for each in CodeLookUps(*opened, []).tools() if each.name == tool).run(argument).text


def test_an_excerpt_comes_with_its_constants_settings_and_later_overrides(opened):
    shown = numbered(*opened, [Span(file="net.py", line=9, end_line=10)], 1000)
    assert all(row in shown for row in ("2|FLOOR = -1e4", "self.heat = config.heat", "1|heat: 0.7", "scale = 8"))
    assert not any(word in shown for word in ("UNUSED", "self.other", "cold", "print"))


def test_what_does_not_fit_is_named(opened):
    assert "Not shown, for lack of room: net.py:" in numbered(*opened, [Span(file="net.py", line=1, end_line=16)], 50)


@pytest.mark.parametrize(
    ("tool", "argument", "expected"),
    [
        ("symbol", "Gate.forward", "13|        return y * scale"),
        ("symbol", "net.py::build", "16|    return Gate(config)"),
        ("symbol", "FLOOR", "2|FLOOR = -1e4"),
        ("lines", "net.py:11-900", "11|        print(y)"),
        ("callers", "Gate", "net.py:16 in build"),
        ("grep", "clamp(floor) /", "net.py:10|y = x.clamp(FLOOR) / self.heat"),
    ],
)
def test_each_tool_answers_with_numbered_lines(opened, tool, argument, expected):
    assert expected in ask(opened, tool, argument)


@pytest.mark.parametrize(
    ("tool", "argument", "message"),
    [
        ("symbol", "Imagined", "Nothing of that name"),
        ("lines", "../outside.py", "No one file"),
        ("lines", "net.py:90-99", "lines 1 to 16"),
        ("callers", "build", "No call"),
        ("grep", " ", "Say what"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(opened, tmp_path, tool, argument, message):
    (tmp_path / "outside.py").write_text("secret = 1")
    with pytest.raises(UsageError, match=message):
        ask(opened, tool, argument)
