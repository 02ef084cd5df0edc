"""Fine-tunes, merges and adapters: the base model, and what was changed in it."""

from assay.release.anatomy.wording import changes_text, code
from assay.release.configs import diff_configs
from assay.release.kinds.study import Study
from assay.release.triangulation.wording import listed
from assay.sources.hub import stated_models

MOST_CHANGES = 3
MOST_MODULES = 8


def describe_base(study: Study) -> None:
    repo = study.repo
    label = "Merged from" if repo.base_relation == "merge" else "Base model"
    study.row(label, f"{listed(repo.base_model)}, as this repo declares", ["calc.hub-base"])
    if not repo.describes_model or not (base := study.base) or not base.describes_model:
        return
    # A backbone inside another architecture has a config of another shape, and a list of changes would be noise.
    if repo.config_values.get("model_type") != base.config_values.get("model_type"):
        return
    changes = diff_configs(base.config_values, repo.config_values).changes
    shown = "; ".join(f"{code(c.key)} {code(c.old)} → {code(c.new)}" for c in changes[:MOST_CHANGES])
    text = f"{changes_text(changes)}{', among them' * (len(changes) > MOST_CHANGES)}: {shown}"
    inputs = study.config.cite(*(key for change in changes[:MOST_CHANGES] for key in change.new_keys))
    compared = " against ".join(each.config.url for each in (repo, base) if each.config)
    study.row("Against the base", text if changes else "No config change", inputs, compared)


def describe_adapter(study: Study) -> None:
    config = study.config
    if not study.repo.base_model and (named := stated_models(config.values.get("base_model_name_or_path"))):
        study.row("Base model", f"{named[0]}, by the adapter's config", config.cite("base_model_name_or_path"))
    parts = [code(config.values["peft_type"])] if config.values.get("peft_type") else []
    parts += [
        f"{word} {config.count(key)}" for key, word in (("r", "rank"), ("lora_alpha", "alpha")) if config.count(key)
    ]
    targets = config.values.get("target_modules")
    if isinstance(targets, list) and 0 < len(targets) <= MOST_MODULES:
        parts.append(f"on {', '.join(sorted(map(code, targets)))}")
    if parts:
        study.row("Adapter", ", ".join(parts), config.cite("peft_type", "r", "lora_alpha", "target_modules"))
