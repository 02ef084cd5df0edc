"""Scores: read from tables, with benchmarks and models named one way and each setting made explicit."""

from assay.evidence.scores.benchmarks import (
    Benchmark,
    Mention,
    benchmark_named,
    canonical_benchmark,
    find_benchmarks,
    is_proper_name,
)
from assay.evidence.scores.conditions import alike, compatible, conditions_of, take_phrases
from assay.evidence.scores.directions import direction_of, lower_is_better
from assay.evidence.scores.extraction import extract_scores, table_of
from assay.evidence.scores.labelling import Labelling, label_tables, with_labels
from assay.evidence.scores.labels import clean_label, is_average
from assay.evidence.scores.names import ModelName, parse_model, same_model
from assay.evidence.scores.owners import Owners

__all__ = [
    "Benchmark",
    "Labelling",
    "Mention",
    "ModelName",
    "Owners",
    "alike",
    "benchmark_named",
    "canonical_benchmark",
    "clean_label",
    "compatible",
    "conditions_of",
    "direction_of",
    "extract_scores",
    "find_benchmarks",
    "is_average",
    "is_proper_name",
    "label_tables",
    "lower_is_better",
    "parse_model",
    "same_model",
    "table_of",
    "take_phrases",
    "with_labels",
]
