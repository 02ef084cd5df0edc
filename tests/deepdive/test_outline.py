import json

import pytest

from assay.deepdive.code.defaults import defaults_in
from assay.deepdive.code.outline import Outline
from assay.deepdive.code.repository import Repository
from assay.errors import UnreadableError
from assay.sources.codebase import Codebase
from tests.support.tern import write_files


def shape(outline):
    return [(symbol.name, symbol.line, symbol.end_line) for symbol in outline.symbols]


def test_python_2_is_outlined_like_python_3():
    source = 'class Net(Base):\n  def step(self,\n      x\n  ):\n    """\ndef not_one():\n    """\n    print {}\n'
    source += "\ndef top():\n  pass\n"
    old, new = Outline("a.py", source.format('"hi"')), Outline("a.py", source.format('("hi")'))
    assert shape(old) == shape(new) == [("Net", 1, 8), ("Net.step", 2, 8), ("top", 10, 11)]
    assert old.symbols[0].bases == ("Base",)


def test_a_form_feed_does_not_shift_the_lines():
    outline = Outline("a.py", "x = 1\n\x0c\ndef f():\r\n    return 2\r\n")
    assert outline.text(outline.symbols[0].line, outline.symbols[0].line) == "def f():"


def test_comments_and_docstrings_are_not_code():
    outline = Outline("a.py", 'a = "#1"  # clamp(a)\n"""\nclamp(b)\n"""\nb = 2')
    assert outline.bare == ['a = "#1"', "", "", "", "b = 2"]


def test_kernels_are_outlined_by_their_braces():
    source = "#include <x.h>\n// }\n__global__ void scan(float* x)\n{\n  if (x) { x[0] = 1; }\n}\n"
    assert shape(Outline("k.cu", source)) == [("scan", 3, 6)]


def test_a_notebook_keeps_the_line_numbers_of_its_file():
    cells = [
        {"cell_type": "markdown", "source": ["def prose():\n"]},
        {"cell_type": "code", "source": ["!pip install x\n", "def loss(x):\n", '    return x["a"]']},
    ]
    saved = json.dumps({"cells": cells}, indent=1)
    ((name, line, end_line),) = shape(Outline("n.ipynb", saved))
    assert (name, end_line - line) == ("loss", 1)
    assert "def loss" in saved.splitlines()[line - 1]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.py", "def f(x, eps: float = 1e-5,\n      mode='sum'):\n    g(x, dim=1)", {"eps": "1e-5", "mode": "'sum'"}),
        ("a.py", "p.add_argument(\n    '--warm-up', type=int,\n    default=40)", {"warm_up": "40"}),
        ("a.py", "class C:\n    beta: float = field(\n        default=0.2)\n    n: int = 3", {"beta": "0.2", "n": "3"}),
        ("a.py", "flags.DEFINE_float('rate', 0.5, 'help')", {"rate": "0.5"}),
        ("a.py", "def f(n=None):\n    total = 0\n    if n is None:\n        n = 64", {"n": "64"}),
        ("a.py", "def f():\n    call(\n        size=3,\n    )", {}),
        ("a.yaml", "optim:\n  lr: 3e-4  # tuned\n", {"lr": "3e-4"}),
        ("a.sh", "python train.py \\\n  --clip 0.5 \\\n", {"clip": "0.5"}),
    ],
)
def test_defaults_are_read_wherever_they_are_set(path, source, expected):
    assert {d.name: d.value for d in defaults_in(Outline(path, source), 1, 99)} == expected


def test_names_are_followed_through_imports_and_reexports(tmp_path):
    files = {
        "pkg/__init__.py": "",
        "pkg/ops/__init__.py": "from .maths import *\n",
        "pkg/ops/maths.py": "def blend(x):\n    return x\ndef fold(x):\n    return x\n",
        "pkg/net.py": "import pkg.ops.maths as m\nfrom .ops import (\n  blend as b)\ndef run(x): b(m.fold(x))\n",
    }
    repository = Repository(Codebase(root=write_files(tmp_path / "r", files), name="r"))
    used = repository.references(repository.outline("pkg/net.py").named("run"))
    assert [symbol.name for symbol in used] == ["blend", "fold"]


def test_a_folder_without_code_is_refused(tmp_path):
    with pytest.raises(UnreadableError, match="holds no source code"):
        Repository(Codebase(root=write_files(tmp_path / "r", {"README.md": "Soon."}), name="r"))
