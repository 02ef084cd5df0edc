"""Locating a method in a library of many."""

import json

import pytest

from assay.deepdive.code.mentions import citing_setting, families
from assay.deepdive.innovations import by_rule
from assay.errors import UnreadableError
from tests.support import tern

LIBRARY = {f"lib/other{n}/ops.py": f"def unrelated_{n}(a):\n    return a + {n}\n" for n in range(40)}
BODY = "    gate = sigmoid(x @ w)\n    return gate * x + (1 - gate) * x.mean(1)\n"
LAYER = "class {}:\n    def forward(self, x, w):\n" + BODY.replace("    ", "        ")


def located(run_dive, files, **inputs):
    return [span.symbol for span in run_dive(code=LIBRARY | files, **inputs).code_map.innovations[0].main]


def test_the_reference_version_comes_before_gradients_and_kernels(run_dive):
    names = ["gtm_bwd", "gtm_kernel", "fused_gtm", "naive_gtm"]
    code = "".join(f"def {name}(x, w):\n{BODY}\n\n" for name in names)
    assert located(run_dive, {"lib/gtm/ops.py": code})[0] == "naive_gtm"


def test_a_method_that_is_only_a_choice_in_shared_code_is_found(run_dive):
    code = f'def combine(x, w, kind):\n    if kind == "gtm":\n        x = x * w\n{BODY}'
    assert located(run_dive, {"lib/shared/ops.py": code}) == ["combine"]


def test_a_base_class_is_shown_with_the_subclass_that_runs_it(run_dive):
    base = "class GatedTokenMixer:\n    def build(self, w):\n        self.gate = w * 2\n\n\n"
    code = base + "class Linear(GatedTokenMixer):\n    def forward(self, x):\n        return x\n"
    assert located(run_dive, {"lib/tern/layer.py": code}) == ["Linear", "GatedTokenMixer"]


def test_words_that_many_models_share_locate_nothing(run_dive):
    many = {f"lib/more{n}/ops.py": "" for n in range(300)}
    copies = {f"lib/{name}/model.py": LAYER.format(f"{name}Gate") for name in ("Auk", "Crow")}
    assert located(run_dive, many | copies) == []


def test_a_folder_named_for_the_models_family_is_home(open_dive):
    paper = tern.PAPER.replace("Tern", "Tern-2")
    study = open_dive(code=LIBRARY | {"lib/tern/modeling_tern.py": LAYER.format("Block")}, paper=paper).study
    assert study.locator.home == ["lib/tern/modeling_tern.py"]
    assert by_rule(study.paper)[0].name == "Gated Token Mixer"


@pytest.mark.parametrize(
    ("name", "cut"), [("Tern-2 7B", ["tern2", "tern"]), ("Tern2.5", ["tern2", "tern"]), ("T5", [])]
)
def test_families(name, cut):
    assert list(families([name])) == [{family} for family in cut]


def test_the_setting_that_cites_a_paper(open_dive):
    docstring = f'''"""
    Args:
        hidden_size (int):
            The width.
        num_gates (int):
            How many gates to use, as in
            arXiv:{tern.ARXIV_ID}.
    """'''
    repository = open_dive(code={"config.py": f"class Config:\n    {docstring}\n"}).study.repository
    assert citing_setting(repository, tern.ARXIV_ID) == "num_gates"
    assert citing_setting(repository, "2501.90011") is None


def test_an_acronym_is_spelled_out_from_lower_case(open_dive):
    paper = tern.PAPER.replace("\\end{abstract}", "It uses slow key decay (SKD).\\end{abstract}")
    assert open_dive(paper=paper).study.paper.other_name("SKD") == "Slow key decay"


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebook_whose_cells_are_single_strings_is_read(run_dive, indent):
    cells = [{"cell_type": "markdown", "source": "# Demo"}, {"cell_type": "code", "source": tern.CODE["tern/mixer.py"]}]
    dive = run_dive(code={"demo.ipynb": json.dumps({"cells": cells}, indent=indent)})
    assert dive.code_map.innovations[0].main[0].symbol == "GatedTokenMixer"


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 4])
def test_files_with_no_code_in_them_are_an_error_not_a_finding(open_dive, content):
    with pytest.raises(UnreadableError, match="holds no source code"):
        open_dive(code={"model.py": content})


EQUATION = "\n\\begin{equation}\nz = \\mathrm{clip}(u)\n\\end{equation}\n"


def with_method(text, abstract=""):
    paper = tern.PAPER.replace("\\section{Experiments}", f"{text}\n\\section{{Experiments}}")
    return paper.replace("\\end{abstract}", f"{abstract}\\end{{abstract}}")


@pytest.mark.parametrize(
    ("text", "abstract", "name"),
    [
        ("\\subsection{Slow Key Regularization}\nKeys decay:", "", "Slow Key Regularization"),
        ("\n\\textbf{Slow key decay.} Each key is shrunk:", "", "Slow key decay"),
        ("\nEach key passes a slow decay cell:", "We design a slow decay cell for keys.", "Slow decay cell"),
    ],
)
def test_a_mechanism_is_named_by_a_subheading_a_run_in_heading_or_a_term(open_dive, text, abstract, name):
    def names(paper):
        return [found.name for found in by_rule(open_dive(paper=paper).study.paper)]

    assert name in names(with_method(text + EQUATION, abstract))
    assert name not in names(with_method(text, abstract))


def test_the_name_that_a_section_coins_is_an_alias(open_dive):
    paper = with_method(f"\\subsection{{Slow Key Decay}}\nWe use a slow key decay named Ebb,{EQUATION}")
    aliases = {found.name: found.aliases for found in by_rule(open_dive(paper=paper).study.paper)}
    assert aliases["Slow Key Decay"] == ["Ebb"]


def test_the_place_is_the_method_that_does_the_work_unless_the_class_is_a_layer(run_dive):
    code = "class Agent:\n    def save(self):\n        pass\n\n" + LAYER.partition("\n")[2].replace("forward", "learn")
    assert [span.symbol for span in run_dive(code={"agent.py": code}).code_map.innovations[0].main] == ["Agent.learn"]


def test_long_code_that_lacks_a_topics_name_is_not_its_place(run_dive):
    code = "def run(q):\n" + "    reservoir = fft(q) * frequencies[epochs]\n" * 110
    assert not run_dive(focus=["Spectral Replay"], code={"run.py": code}).code_map.innovations[0].spans
    short = "\n".join(code.splitlines()[:5])
    assert run_dive(focus=["Spectral Replay"], code={"run.py": short}).code_map.innovations[0].spans
