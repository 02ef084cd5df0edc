"""Numbers that are part of how a sentence talks, and measure nothing that a source could bear out."""

import re

from assay.evidence.parser.figures import Binding
from assay.evidence.parser.names import MATH
from assay.evidence.parser.words import term_set
from assay.evidence.quantities import Quantity

PARTS_OF_A_MODEL = term_set("layer head expert epoch gpu node language")
NUMBER_FORMAT = re.compile(r"(?i)(?:fp|bf|int|float)(\d+)")


def _is_a_number_format(figure: Quantity, binding: Binding) -> bool:
    """That BF16 has 16 bits, or two bytes, needs no source."""
    widths = {float(bits) for bits in NUMBER_FORMAT.findall(binding.reading.text)}
    if figure.unit == "bytes":
        return figure.value * 8 in (widths or {4, 8, 16, 32, 64})
    if binding.counted == "bit":
        return figure.value in widths or (figure.value in (4, 8, 16, 32, 64) and not binding.named)
    return not figure.unit and not binding.counted and figure.value in widths and "bit" in binding.reading.text


def is_incidental(binding: Binding) -> bool:
    """`two ideas`, `between 0 and 1`, `$2d$`. The closer a source comes to saying otherwise, the less is let by."""
    figure, sentence = binding.figure, binding.reading.sentence
    closeness = binding.rivals[0].share if binding.rivals else 0
    is_reported = binding.reading.is_bare and binding.reading.is_stated and bool(sentence.releases)
    if _is_a_number_format(figure, binding):
        return True
    if figure.spelled and not figure.unit:
        if figure.value <= 2:
            is_a_count = is_reported and (figure.value == 2 or closeness >= 0.35)
            return not (binding.counted in PARTS_OF_A_MODEL and (closeness >= 0.5 or is_a_count))
        is_of_a_model = binding.counted in PARTS_OF_A_MODEL and bool(binding.named)
        if is_reported and closeness and binding.counted != "bit":
            return False
        return figure.value <= 12 and not is_of_a_model and closeness < 0.35
    if figure.spelled and figure.unit in ("times", "percent"):
        # `doubling the context doubles the cache` reasons; `twice as fast as its predecessor` reports
        is_plain = re.match(r"(?i)doubl|tripl|quadrupl|hal[fv]|twice", figure.text)
        is_of_a_model = bool(sentence.models or sentence.benchmarks) and not figure.text.endswith("ing")
        return bool(is_plain) and not is_of_a_model and closeness < 0.4
    if figure.unit or figure.spelled or binding.counted or sentence.benchmarks:
        return False
    formula = next((m[0] for m in MATH.finditer(sentence.text) if m.start() < figure.start < m.end()), "")
    is_algebra = bool(formula) and not re.search(rf"=\s*{re.escape(figure.text)}\s*\$", formula)
    return (abs(figure.value) in (0, 1) and closeness < (0.25 if is_reported and not formula else 0.5)) or (
        is_algebra and figure.value in (2, 3, 4, 0.5)
    )
