"""What changed between two configs, once moved, renamed and merely omitted keys are set aside."""

from typing import Any, Literal

from pydantic import BaseModel

from assay.release.configs.precision import QUANTISATION
from assay.release.configs.values import same_value, value_text
from assay.release.configs.view import ConfigView, Written
from assay.release.configs.vocabulary import groups, is_bookkeeping, meaning_of, meanings

ABSENT = "absent"
ENCODERS = ("vision_config", "audio_config")
OFF_UNLESS_WRITTEN = ("rope_scaling", *QUANTISATION)
ChangeKind = Literal["changed", "added", "removed", "implied", "dormant", "restated"]


class Change(BaseModel, frozen=True):
    key: str
    """Dotted, as the new config spells it, else as the old one does."""
    name: str
    """The key's usual name."""
    kind: ChangeKind
    """`implied`: neither config writes it, but the architectures differ. `dormant`: switched off in both.
    `restated`: one config omits it, and its default is the value that the other writes."""
    old: str
    new: str
    group: str
    meaning: str = ""
    old_keys: tuple[str, ...] = ()
    new_keys: tuple[str, ...] = ()
    """The keys that each config has for it."""
    may_be_default: bool = False
    """One of two configs of one architecture omits it, and the default that it then takes is not known here."""

    @property
    def matters(self) -> bool:
        return self.kind not in ("dormant", "restated")


class ConfigDiff(BaseModel, frozen=True):
    entries: list[Change] = []
    """In the order of the groups."""
    renamed: dict[str, str] = {}
    """Old key to new key, where only the name or the nesting changed."""
    bookkeeping: list[str] = []
    """Keys that differ and say nothing about the model."""
    of_architecture: bool = True
    """False for files that do not describe the network: a pipeline's index, an adapter's config, GGUF metadata."""

    @property
    def changes(self) -> list[Change]:
        return [change for change in self.entries if change.matters]

    @property
    def identical(self) -> bool:
        return not self.changes

    @property
    def same_architecture(self) -> bool:
        """True also when only the precision differs."""
        return self.of_architecture and all(change.group == "precision" for change in self.changes)

    def by_group(self) -> dict[str, list[Change]]:
        """Only the changes that are certain."""
        grouped: dict[str, list[Change]] = {}
        for change in self.changes:
            if not change.may_be_default:
                grouped.setdefault(change.group, []).append(change)
        return grouped

    def as_metadata(self) -> dict[str, str]:
        """Every written key that differs, or nothing when no difference has an effect."""
        listed = [] if self.identical else [change for change in self.entries if change.kind != "implied"]
        return {
            change.key: f"{change.old} -> {change.new}{'' if change.matters else ' (no effect)'}" for change in listed
        }


def diff_configs(old: dict[str, Any], new: dict[str, Any]) -> ConfigDiff:
    before, after = ConfigView(old), ConfigView(new)
    whole = [name for name in ENCODERS if bool(before.part(name)) != bool(after.part(name))]
    entries = [_whole_encoder(name, before, after) for name in whole]
    renamed = {}
    for name in _names(before, after):
        if name.partition(".")[0] in whole:
            continue
        was, now = before.written.get(name), after.written.get(name)
        if change := _compare(name, before, after):
            entries.append(change)
        elif was and now and now.value is not None and not set(was.keys) & set(now.keys):
            renamed[was.keys[0]] = now.keys[0]
    order = {name: rank for rank, name in enumerate(meanings())}
    entries.sort(key=lambda change: (groups().index(change.group), order.get(change.name, len(order)), change.key))
    keys = sorted(filter(is_bookkeeping, before.leaves.keys() | after.leaves.keys()))
    differing = [key for key in keys if not same_value(before.leaves.get(key), after.leaves.get(key))]
    return ConfigDiff(
        entries=entries,
        renamed=dict(sorted(renamed.items())),
        bookkeeping=differing,
        of_architecture=_describes_network(before) and _describes_network(after),
    )


def _describes_network(view: ConfigView) -> bool:
    return view.kind == "model" and any(view.count(name) for name in view.written if meaning_of(name).group == "size")


def _effective(view: ConfigView, name: str) -> Any:
    """An unknown architecture's defaults are unknown too."""
    if view.traits or name.startswith("language_"):
        return view.get(name)
    return view.written[name].value if name in view.written else None


def _names(before: ConfigView, after: ConfigView) -> list[str]:
    traits = [name for name, meaning in meanings().items() if meaning.trait and name == meaning.name]
    return list(dict.fromkeys([*after.written, *before.written, *(traits if before.traits and after.traits else [])]))


def _compare(name: str, before: ConfigView, after: ConfigView) -> Change | None:
    was, now = before.written.get(name), after.written.get(name)
    old, new = _effective(before, name), _effective(after, name)
    in_old, in_new = (item is not None and item.value is not None for item in (was, now))
    kind: ChangeKind
    if same_value(old, new):
        if in_old == in_new or name.startswith("language_"):
            return None
        kind = "restated"
    elif before.switched_off(name) and after.switched_off(name):
        kind = "dormant"
    elif not in_old and not in_new:
        if old is None or new is None or name.startswith("language_") or not meaning_of(name).trait:
            return None
        kind = "implied"
    else:
        kind = "changed" if was and now else "added" if now else "removed"
    old_text, new_text = _side(was, old), _side(now, new)
    if old_text == new_text:
        new_text += " (entries differ)"
    old_keys, new_keys = was.keys if was else (), now.keys if now else ()
    meaning = meaning_of(name)
    return Change(
        key=next((key for key in new_keys if key in old_keys), next(iter(new_keys + old_keys), name)),
        name=name,
        kind=kind,
        old=old_text,
        new=new_text,
        group=meaning.group,
        meaning=meaning.says,
        old_keys=old_keys,
        new_keys=new_keys,
        may_be_default=(old is None or new is None)
        and kind in ("added", "removed")
        and _has_default(name, before, after),
    )


def _has_default(name: str, before: ConfigView, after: ConfigView) -> bool:
    """Libraries write out more or fewer defaults from version to version."""
    same_code = all(before.leaves.get(key) == after.leaves.get(key) for key in ("model_type", "_class_name"))
    return same_code and not name.startswith(OFF_UNLESS_WRITTEN)


def _side(written: Written | None, effective: Any) -> str:
    if written and (written.value is not None or effective is None):
        return value_text(written.value)
    return ABSENT if effective is None else f"{value_text(effective)} (implied)"


def _whole_encoder(name: str, before: ConfigView, after: ConfigView) -> Change:
    """An encoder that came or went is one change, not one for each of its keys."""
    added = bool(after.part(name))
    present = f"present ({len((after if added else before).part(name))} keys)"
    return Change(
        key=name,
        name=name,
        kind="added" if added else "removed",
        old=ABSENT if added else present,
        new=present if added else ABSENT,
        group="modality",
        meaning=meaning_of(name).says,
        old_keys=tuple(before.keys_of(name)[:4]),
        new_keys=tuple(after.keys_of(name)[:4]),
    )
