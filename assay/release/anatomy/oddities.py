"""Where what the makers advertise differs from what was counted."""

from collections.abc import Iterator

from assay.evidence.model import Claim, Evidence, computed
from assay.release.anatomy.findings import origin
from assay.release.anatomy.model import Specimen
from assay.release.anatomy.wording import count_text


def oddities_of(model: Specimen) -> list[tuple[Claim, Evidence]]:
    """Each as a sentence for the report, and the evidence that it cites."""
    found = []
    for name, text, inputs in _gaps(model):
        item = computed(f"gap-{name}", text, inputs=inputs)
        found.append((Claim(text=text, evidence=[item.id], grade="computed"), item))
    return found


def _gaps(model: Specimen) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    sizing, count = model.sizing, model.sizing.count
    # A total that is not itemised cannot be set against a figure that may leave parts out.
    if count and count.itemised and not sizing.adapter:
        for what, name, noun, value in (
            ("total", "parameters", "parameters", count.total),
            ("active", "active-parameters", "active parameters", count.active),
        ):
            stated = [statement for statement in sizing.statements if statement.what == what]
            # A name is only a label: it is judged when the card gives no figure of its own.
            judged = [statement for statement in stated if statement.evidence] or stated
            if value and (odd := next((s for s in judged if not count.bears_out(s)), None)):
                basis = "its tensors hold" if sizing.basis == "tensors" else "its config gives"
                claimed = f"{model.name} has {odd.printed} {noun} according to {origin(odd)}"
                text = f"{claimed}, but {basis} {count_text(value)}."
                yield name, text, (model.calc(name), *filter(None, [odd.evidence]))
    advertised, allowed = sizing.stated("context"), sizing.config_context
    if advertised and allowed and not advertised.allows(allowed):
        limit = f"allows {allowed:,}" if allowed > advertised.value else f"stops at {allowed:,}"
        text = (
            f"The card of {model.name} gives a context length of {advertised.printed} tokens, but its config {limit}."
        )
        yield "context", text, (model.calc("context"),)
