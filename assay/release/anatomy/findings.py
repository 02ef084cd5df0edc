"""Every computed value as evidence: a sentence that stands alone, with its formula and inputs."""

from collections import Counter
from collections.abc import Callable, Iterator

from assay.evidence.model import Evidence, computed
from assay.release.anatomy.model import Specimen
from assay.release.anatomy.wording import bytes_text, changes_text, code, count_text, plural, slug, tokens_text
from assay.release.configs import ConfigDiff
from assay.release.sizing import Sizing, Statement
from assay.release.sizing.hardware import assumptions

BASES = {
    "tensors": "counted from its tensor shapes",
    "config": "worked out from its config",
    "plan": "worked out from a model's reading of its config",
}
EFFECTS = {
    "implied": " Neither config writes it; the architectures imply it.",
    "dormant": " It is switched off in both, so this has no effect.",
    "restated": " The value is the default, so this has no effect.",
}


def _parameters(count: int) -> str:
    return f"{count_text(count)} parameters ({count:,})"


def _bytes(size: int) -> str:
    return f"{bytes_text(size)} ({size:,} bytes)"


def _tokens(tokens: int) -> str:
    short = tokens_text(tokens)
    return f"{short} tokens" if short == f"{tokens:,}" else f"{short} tokens ({tokens:,})"


def origin(statement: Statement) -> str:
    return "its card" if statement.evidence else "its name"


def fit_verb(sizing: Sizing) -> str:
    """With a recurrent state of unknown size, a count of GPUs is only a lower bound."""
    return "needs at least" if sizing.cache and sizing.cache.state_left_out else "fits on"


def specimen_evidence(model: Specimen) -> Iterator[Evidence]:
    if plan := model.sizing.plan:
        code_read = [code(place) for place in plan.places if place not in plan.passages]
        text = f"A language model read the layers of {model.name} from its config"
        text += f" and its code, from {', '.join(code_read)} on" if code_read else ""
        text += ". The parameters that follow from that reading match its tensors or its makers' figure."
        inputs = model.config_ids(plan.count.keys) + plan.passages
        yield computed(f"{model.prefix}layer-plan", text, formula=plan.count.components["other"].formula, inputs=inputs)
    for name, aspect in model.outline.items():
        planned = (model.calc("layer-plan"),) if plan and name in ("layers", "recurrent") else ()
        text = f"{aspect.label} of {model.name}{', by its config' if aspect.keys else ''}: {aspect.text}."
        yield computed(
            f"{model.prefix}shape-{name}", text, inputs=model.config_ids(aspect.keys) + aspect.passages + planned
        )
    for part in (_counts, _context, _cache, _memory):
        for name, text, formula, inputs in part(model, model.sizing):
            yield computed(model.prefix + name, text, formula=formula, inputs=inputs)


Found = Iterator[tuple[str, str, str, tuple[str, ...]]]
"""Name, sentence, formula and inputs."""


def _cited(statement: Statement) -> tuple[str, ...]:
    return (statement.evidence,) if statement.evidence else ()


def _counts(model: Specimen, sizing: Sizing) -> Found:
    count, name = sizing.count, f"The adapter {model.name}" if sizing.adapter else model.name
    if count:
        keys, basis = model.config_ids(count.keys), BASES[str(sizing.basis)]
        shares = count.components.values()
        formula = " + ".join(str(share.count) if count.itemised else share.formula for share in shares)
        keys += (model.calc("layer-plan"),) if sizing.basis == "plan" else ()
        yield "parameters", f"{name} has {_parameters(count.total)} in total, {basis}.", formula, keys
        for component, share in count.components.items() if count.itemised else ():
            text = f"{name} has {_parameters(share.count)} in its {component_noun(component)}"
            inputs = keys if share.formula else ()
            yield (
                f"parameters-{slug(component)}",
                f"{text}, {share.count / count.total:.1%} of its total.",
                share.formula,
                inputs,
            )
        if count.extra_prediction:
            whole = count.total + count.extra_prediction
            text = (
                f"The checkpoint of {name} also holds {_parameters(count.extra_prediction)} for multi-token prediction"
            )
            formula = f"{count.total} + {count.extra_prediction}"
            yield "parameters-extra", f"{text}, which makes {_parameters(whole)}.", formula, (model.calc("parameters"),)
    elif stated := sizing.stated("total") if sizing.total else None:
        text = f"The size of {name} is {stated.printed} parameters, according to {origin(stated)}. They were not "
        text += "counted, and a stated size may leave out parts such as the embeddings."
        yield "parameters", text, "", _cited(stated)
    if count and count.active:
        text = f"{name} has {count_text(count.active)} active parameters ({count.active:,}) for each token"
        how = "; it is dense" if count.active == count.total else ", embeddings included"
        yield "active-parameters", f"{text}{how}.", count.active_formula, (model.calc("parameters"),)
    elif stated := sizing.stated("active"):
        text = f"{name} has {stated.printed} active parameters for each token, according to {origin(stated)}."
        yield "active-parameters", text, "", _cited(stated)


def component_noun(component: str) -> str:
    return {
        "other": "norms and other weights",
        "attention": "attention layers",
        "recurrent layers": "fixed-state layers",
        "dense feed-forward": "dense feed-forward blocks",
    }.get(component, component)


def _context(model: Specimen, sizing: Sizing) -> Found:
    stated, clauses = sizing.stated("context"), []
    if stated:
        clauses.append(f"{stated.printed} tokens according to its card")
    if sizing.config_context:
        clauses.append(f"{_tokens(sizing.config_context)} according to its config")
    if clauses:
        inputs = model.config_ids((sizing.context_key,) if sizing.context_key else ()) + (
            _cited(stated) if stated else ()
        )
        yield "context", f"The context length of {model.name} is {', and '.join(clauses)}.", "", inputs


def _cache(model: Specimen, sizing: Sizing) -> Found:
    if not (cache := sizing.cache):
        return
    text = f"The KV cache of {model.name} grows by {_bytes(cache.per_token)} for each token, at 16 bits a value"
    for window, size in cache.windowed.items():
        text += f", plus {_bytes(size)} for each of the last {window:,} tokens"
    if cache.fixed:
        text += f", plus a fixed state of {_bytes(cache.fixed)}"
    aside = ", not counting the fixed state that some layers keep" if cache.state_left_out else ""
    layers = (model.calc("shape-layers"),) if "layers" in model.outline else ()
    inputs = model.config_ids(cache.keys) + layers
    yield "kv-per-token", f"{text}{aside}.", cache.formula, inputs
    for length in sizing.cache_lengths:
        text = f"The KV cache of {model.name} takes {_bytes(cache.at(length))} for one sequence of {_tokens(length)}"
        yield f"kv-{length}", f"{text}{aside}.", cache.formula_at(length), (model.calc("kv-per-token"),)


def _memory(model: Specimen, sizing: Sizing) -> Found:
    total = (model.calc("parameters"),)
    for precision, size in sizing.weights_by_precision.items():
        text = f"With every parameter in {precision}, the weights of {model.name} would take {_bytes(size)}."
        yield (
            f"weights-{slug(precision)}",
            text,
            f"{sizing.total} * {assumptions()['precisions'][precision]} / 8",
            total,
        )
    if not (weights := sizing.weights):
        return
    how = "summed from its files" if weights.measured else "estimated from its parameter count"
    text = f"The weights of {model.name} take {_bytes(weights.size)} in {weights.precision}, {how}."
    yield "weights", text, weights.formula, () if weights.measured else total
    cached = sizing.cache.at(sizing.gpu_context) if sizing.cache and sizing.gpu_context else 0
    load = f"with a KV cache of {_tokens(sizing.gpu_context)}" if sizing.gpu_context else "for its weights alone"
    fits = " or ".join(f"{plural(fit.count, f'{fit.gpu} GPU')} ({fit.memory_gb} GB)" for fit in sizing.gpus)
    share = assumptions()["usable_share"]
    needs = f"{model.name} needs {_bytes(weights.size + cached)} {load}"
    text = f"{needs}, so at {share:.0%} of their memory it {fit_verb(sizing)} {fits}."
    inputs = (model.calc("weights"), *([model.calc(f"kv-{sizing.gpu_context}")] if cached else []))
    yield "gpus", text, f"{weights.size} + {cached}", inputs


def ratio_evidence(new: Specimen, old: Specimen) -> Iterator[Evidence]:
    measures: dict[str, tuple[str, Callable[[Sizing], int | None], Callable[[int], str]]] = {
        "parameters": ("parameter count", lambda sizing: sizing.total, count_text),
        "active-parameters": ("active parameter count", lambda sizing: sizing.active, count_text),
        "context": ("context length", lambda sizing: sizing.context, lambda tokens: f"{tokens_text(tokens)} tokens"),
        "weights": ("weight memory", lambda sizing: sizing.weights.size if sizing.weights else None, bytes_text),
        "kv-per-token": ("KV cache for each token", lambda s: s.cache.per_token if s.cache else None, bytes_text),
    }
    if shared := [length for length in new.sizing.cache_lengths if length in old.sizing.cache_lengths]:
        noun = f"KV cache at {tokens_text(shared[-1])} tokens"
        measures[f"kv-{shared[-1]}"] = (noun, lambda s: s.cache.at(shared[-1]) if s.cache else None, bytes_text)
    for name, (noun, measure, show) in measures.items():
        if (now := measure(new.sizing)) and (was := measure(old.sizing)):
            text = f"The {noun} of {new.name} is the same as that of {old.name}: {show(now)}."
            if now != was:
                step = f"{abs(now / was - 1):.1%} {'more' if now > was else 'less'}"
                digits = 4 if abs(now / was - 1) < 0.01 else 3
                ratio = f"{now / was:.{digits}g} times that of {old.name}, {show(was)}"
                text = f"The {noun} of {new.name}, {show(now)}, is {ratio}: {step}."
            yield computed(f"ratio-{name}", text, formula=f"{now} / {was}", inputs=(new.calc(name), old.calc(name)))


def diff_evidence(diff: ConfigDiff, new: Specimen, old: Specimen) -> Iterator[Evidence]:
    """Each change's evidence has its key as `context`."""
    between = f"{old.name} to {new.name}"
    if diff.identical:
        text = (
            f"The config of {new.name} is identical in effect to that of {old.name}: the architecture did not change."
        )
    else:
        tally = ", ".join(
            f"{len(changes)} in {group.replace('identity', 'its name')}" for group, changes in diff.by_group().items()
        )
        text = f"From {between}, the config has {changes_text(diff.changes, 'change')}."
        text += f" The changes: {tally}." * bool(tally)
    sides = [(model, model.outline["layers"].keys) for model in (new, old) if "layers" in model.outline]
    yield computed("config-diff", text, inputs=tuple(name for model, keys in sides for name in model.config_ids(keys)))
    seen: Counter[str] = Counter()
    for change in diff.entries:
        name = f"change-{slug(change.name)}"
        seen[name] += 1
        meaning = f" ({change.meaning})" if change.meaning else ""
        text = f"From {between}, {change.key}{meaning} went from {change.old} to {change.new}."
        text += " The config that omits it may have that value by default." * change.may_be_default
        inputs = new.config_ids(change.new_keys) + old.config_ids(change.old_keys)
        item = computed(name + f"-{seen[name]}" * (seen[name] > 1), text + EFFECTS.get(change.kind, ""), inputs=inputs)
        yield item.model_copy(update={"context": change.key})
