"""Diffusion pipelines: each component's config and size, and what changed in it since the predecessor."""

from collections.abc import Iterator
from dataclasses import dataclass

from assay.evidence.inline import plain
from assay.evidence.model import Evidence, computed
from assay.evidence.report import Entry, Grid
from assay.release.anatomy.wording import bytes_text, changes_text, code, slug
from assay.release.configs import Change, ConfigDiff, diff_configs
from assay.release.kinds.files import Checkpoint, default_checkpoint, state_size
from assay.release.kinds.study import ConfigFile, Study
from assay.release.repos import Repo
from assay.release.triangulation.wording import listed

MOST_COMPONENTS = 16
MOST_SETTINGS = 5
# Keys that give a component's shape, the most telling first.
SHAPE_KEYS = (
    "num_layers", "num_single_layers", "num_hidden_layers", "text_config.num_hidden_layers", "n_layers", "hidden_size",
    "text_config.hidden_size", "d_model", "dim", "num_attention_heads", "attention_head_dim", "cross_attention_dim",
    "joint_attention_dim", "latent_channels", "z_dim", "in_channels", "num_train_timesteps",
)  # fmt: skip


@dataclass(frozen=True)
class Component:
    name: str
    class_name: str
    config: ConfigFile | None
    weights: Checkpoint | None


def describe_pipeline(study: Study) -> None:
    components = _components(study, study.repo)
    if not components:
        return
    text = "; ".join(f"{part.name}: {code(part.class_name)}" for part in components)
    study.row("Components", text, study.config.cite(*(part.name for part in components)))
    rows = [_table_row(study, part) for part in components]
    notes = ["Tokenizers and processors are left out. Weights are the files' bytes, in the precision that is stored."]
    header = ["Component", "Class", "From its config", "Weights"]
    study.profile.architecture.append(Grid(caption="The pipeline's components", header=header, rows=rows, notes=notes))
    _size(study, components)
    if (before := study.scope.predecessor) and before.is_pipeline:
        _compare(study, before, components, _components(study, before))


def _components(study: Study, repo: Repo) -> list[Component]:
    found: list[Component] = []
    for name, entry in repo.config_values.items() if repo.is_pipeline else ():
        # An entry is [library, class]. Nulls mark a slot that this pipeline leaves empty.
        if not (isinstance(entry, list) and len(entry) > 1 and isinstance(entry[1], str)):
            continue
        if any(word in entry[1] for word in ("Tokenizer", "Processor", "FeatureExtractor")):
            continue
        if len(found) < MOST_COMPONENTS:
            path = f"{name}/scheduler_config.json" if "Scheduler" in entry[1] else f"{name}/config.json"
            config = study.read_config(path, previous=repo is not study.repo)
            found.append(Component(name, entry[1], config, default_checkpoint(repo.files, name)))
    return found


def _table_row(study: Study, part: Component) -> list[Entry]:
    shape = Entry(text="Not read")
    if config := part.config:
        written = [key for key in SHAPE_KEYS if config.count(key)]
        keys = [key for key in written if f"text_config.{key}" not in written][:MOST_SETTINGS]
        text = ", ".join(f"{code(key)} {config.count(key):,}" for key in keys)
        shape = Entry(text=text or "–", evidence=config.cite(*keys))
        if keys:
            sentence = f"The {part.name} of {study.repo.name}, a {part.class_name}, has {plain(text)}."
            study.state(f"shape-{slug(part.name)}", sentence, shape.evidence)
    weights = Entry(text="–" if "Scheduler" in part.class_name else "Unknown")
    if part.weights and (size := part.weights.size):
        weights = Entry(text=bytes_text(size), evidence=[state_size(study, part.weights, size)])
    named = Entry(text=code(part.class_name), evidence=study.config.cite(part.name))
    return [Entry(text=part.name), named, shape, weights]


def _size(study: Study, components: list[Component]) -> None:
    models = [part for part in components if "Scheduler" not in part.class_name]
    sized = [(part.weights.size, part.name, part.weights) for part in models if part.weights and part.weights.size]
    if not sized:
        return
    sized.sort(key=lambda item: -item[0])
    text = ", ".join(f"{name} {bytes_text(size)}" for size, name, _ in sized)
    inputs = [f"calc.file-{slug(found.path)}" for _, _, found in sized]
    if len(sized) < len(models):
        study.row("Weights", f"{text}; the size of the rest is unknown", inputs)
        return
    sizes = [size for size, _, _ in sized]
    study.row("Weights", f"{bytes_text(sum(sizes))} as stored: {text}", inputs, " + ".join(map(str, sizes)))


def _compare(study: Study, before: Repo, ours: list[Component], theirs: list[Component]) -> None:
    """Puts the components' diff in the anatomy, where a single model's config diff would be."""
    old, new = {part.name: part for part in theirs}, {part.name: part for part in ours}
    between = f"From {before.name} to {study.repo.name}"
    changes: list[Change] = []
    evidence: list[Evidence] = []
    same, unread = [], []
    for name in new | old:
        was, now = old.get(name), new.get(name)
        found = list(_changes(name, was, now))
        for change, inputs in found:
            sentence = f"{between}, {change.key} went from {change.old} to {change.new}."
            item = computed(f"change-{slug(change.key)}", sentence, inputs=tuple(inputs))
            changes.append(change)
            evidence.append(item.model_copy(update={"context": change.key}))
        if was and now and not (was.config and now.config):
            unread.append(name)
        elif not found:
            same.append(name)
    clauses = []
    if len(changes) == 1:
        clauses.append(f"{code(changes[0].key)} went from {code(changes[0].old)} to {code(changes[0].new)}")
    elif changes:
        changed = list(dict.fromkeys(change.group for change in changes))
        clauses.append(f"{changes_text(changes)}, in {listed(changed)}")
    clauses += [f"{listed(same)}: no config change"] if same else []
    clauses += [f"{listed(unread)}: not compared, for want of a config"] if unread else []
    text = "; ".join(clauses)
    stated = study.state("config-diff", f"{between}: {plain(text)}.", [item.id for item in evidence])
    study.profile.rows["What changed"] = Entry(text=text, evidence=[stated])
    if changes:
        update = {"diff": ConfigDiff(entries=changes), "evidence": [*study.anatomy.evidence, *evidence]}
        study.anatomy = study.anatomy.model_copy(update=update)


def _changes(name: str, was: Component | None, now: Component | None) -> Iterator[tuple[Change, list[str]]]:
    """Each change in one component, with the config keys that show it."""
    old_class, new_class = (part.class_name if part else "absent" for part in (was, now))
    if old_class != new_class:
        change = Change(key=name, name=name, kind="changed", old=old_class, new=new_class, group=name)
        yield change, [f"config.{name}"] * bool(now) + [f"prev-config.{name}"] * bool(was)
    if was and now and was.config and now.config:
        for change in diff_configs(was.config.values, now.config.values).changes:
            if change.key.endswith("dtype") and change.kind != "changed":
                continue  # libraries rename and move this key between versions
            # The meanings that keys are given are those they have in a language model.
            own = change.model_copy(update={"key": f"{name}/{change.key}", "group": name, "meaning": ""})
            yield own, now.config.cite(*change.new_keys) + was.config.cite(*change.old_keys)
