from importlib.resources import files

import pytest
import yaml

from assay.evidence.scores import benchmark_named, canonical_benchmark, find_benchmarks
from assay.evidence.scores.labels import read_benchmark, read_values


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("AIME’24", "AIME 2024"),
        ("gsm8k", "GSM8K"),
        ("τ²-Bench", "TAU2-bench"),
        ("SWE Verified", "SWE-bench Verified"),
        ("MBPP +", "MBPP+"),
        ("Massive Multitask Language Understanding", "MMLU"),
        ("MMLU-Birds", None),
    ],
)
def test_spellings_resolve(printed, name):
    assert canonical_benchmark(printed) == name


def test_a_sentence_gives_the_longest_names_and_no_ordinary_words():
    sentence = "A drop in math: MATH-500, GPQA (diamond) and DROP fell, unlike 在MMLU上 or the XMMLU set."
    found = [(m.name, sentence[m.start : m.end]) for m in find_benchmarks(sentence)]
    assert found == [("MATH-500", "MATH-500"), ("GPQA-Diamond", "GPQA (diamond)"), ("DROP", "DROP"), ("MMLU", "MMLU")]


def test_no_spelling_belongs_to_two_benchmarks_and_every_size_has_a_source():
    entries = yaml.safe_load(files("assay.evidence.scores").joinpath("benchmarks.yaml").read_text("utf-8"))[
        "benchmarks"
    ]
    for name, entry in entries.items():
        assert {canonical_benchmark(spelling) for spelling in [name, *entry.get("aliases", [])]} == {name}
        assert entry.get("part_of", name) in entries
        assert bool(benchmark_named(name).size) == bool(benchmark_named(name).size_source)


@pytest.mark.parametrize(
    ("label", "name", "metric", "tags"),
    [
        ("DROP (3-shot F1)", "DROP", "F1", ("3-shot",)),
        ("HLE w/ tools (Pass@1)", "Humanity's Last Exam", "Pass@1", ("with tools",)),
        ("RULER@128k", "RULER", "", ("128k",)),
        ("MMLU† (Lee et al., 2021)", "MMLU", "", ()),
        ("MMLU-Birds (5-shot)", "MMLU-Birds", "", ("5-shot",)),
        ("Math (0-shot, CoT)", "MATH", "", ("0-shot", "CoT")),
        ("Drop (F1)", "DROP", "F1", ()),
        ("LibriSpeech test-clean", "LibriSpeech", "", ("test-clean",)),
    ],
)
def test_a_label_is_taken_apart(label, name, metric, tags):
    read = read_benchmark(label)
    assert (read.name, read.metric, read.tags) == (name, metric, tags)


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("71.5*", [71.5]),
        ("64.2 / 61.0", [64.2, 61.0]),
        ("- / 61.0", [61.0]),
        ("2,029", [2029]),
        ("55.1 ± 0.3", [55.1]),
        ("80.2% (+1.4)", [80.2]),
        ("44.0^1", [44.0]),
        ("−3.1", [-3.1]),
        ("7B", []),
        ("4/8/2025", []),
        ("n/a", []),
    ],
)
def test_a_cell_gives_its_values(cell, numbers):
    assert [value.number for value in read_values(cell)] == numbers
