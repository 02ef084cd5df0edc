"""The ledger: each model's score on each benchmark, as its makers, its rivals and the leaderboards print it."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import BaseModel, computed_field
from sqlalchemy import ColumnElement
from sqlmodel import col, select

from assay.evidence.scores import alike, benchmark_named, is_average, is_proper_name, parse_model
from assay.evidence.scores.benchmarks import name_key
from assay.library.catalogue import stored_release
from assay.library.indexing import catch_up
from assay.library.reported import Reported, model_key
from assay.release.triangulation.noise import last_digit_apart, same_value
from assay.store.database import Store
from assay.store.tables import LedgerRow


class Account(BaseModel):
    """All that is printed of one model on one benchmark in one stated setting."""

    model: str
    """Its Hub id if the store knows which that is, else its name as printed."""
    benchmark: str
    entries: list[Reported]
    """The makers' own first."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def disputed(self) -> bool:
        """Whether two sources differ by more than rounding."""
        return any(differ(one, other) for one in self.entries for other in self.entries if one.origin != other.origin)


def read_ledger(store: Store, model: str = "", benchmark: str = "", *, only_disputed: bool = False) -> list[Account]:
    """`model` is a Hub id or a name as tables print it. With neither it nor `benchmark`, the whole ledger."""
    conditions = []
    if model:
        stored = stored_release(store, model)
        model = stored.subject if stored else model
        conditions.append(col(LedgerRow.model_key) == model_key(model))
    if benchmark:
        conditions.append(col(LedgerRow.benchmark_key) == name_key(benchmark_named(benchmark).name))
    entries = _entries(store, conditions)
    by_model = {model: [entry for entry in entries if entry.is_about(model)]} if "/" in model else _by_model(entries)
    accounts = [account for name, own in by_model.items() for account in _accounts(name, own)]
    accounts.sort(key=lambda account: (account.model.casefold(), account.benchmark.casefold()))
    return [account for account in accounts if account.disputed or not only_disputed]


def printed_with(store: Store, model_id: str) -> list[Reported]:
    """Every score in a stored release's report, whichever model it is of."""
    return _entries(store, [col(LedgerRow.release_key) == model_id.lower()])


def differ(first: Reported, second: Reported) -> bool:
    return not (same_value(first.score, second.score) or last_digit_apart(first.score, second.score))


def same_measure(first: Reported, second: Reported) -> bool:
    """Whether two scores on one benchmark state the same setting, and are on the same scale."""
    ours, theirs = first.score, second.score
    # A label such as `Overall` or `English` means one thing only within its table.
    is_named = is_proper_name(ours.benchmark) and not is_average(ours.benchmark)
    on_one_scale = is_named and (ours.value <= 1) == (theirs.value <= 1)
    return alike(ours, theirs) and (first.origin == second.origin or on_one_scale)


def _entries(store: Store, conditions: list[ColumnElement[bool]]) -> list[Reported]:
    catch_up(store)
    wanted = select(LedgerRow.value).where(*conditions).order_by(col(LedgerRow.release_key), col(LedgerRow.id))
    with store.read() as session:
        return [Reported.model_validate_json(value) for value in session.exec(wanted)]


def _by_model(entries: list[Reported]) -> dict[str, list[Reported]]:
    known: dict[str, set[str]] = defaultdict(set)
    for entry in entries:
        known[entry.model_key].update([entry.model_id] if entry.model_id else [])
    spellings: dict[object, str] = {}
    grouped = defaultdict(list)
    for entry in entries:
        if len(fitting := [name for name in known[entry.model_key] if entry.is_about(name)]) == 1:
            grouped[fitting[0]].append(entry)
        else:
            parsed = parse_model(entry.score.model)
            # A bare size or `Ours` names a model only within its own source.
            edition = (entry.model_key, parsed.sizes, parsed.tags, parsed.remarks, "" if parsed.words else entry.origin)
            printed = entry.score.model if parsed.words else f"{entry.score.model} (in {entry.reported_by})"
            grouped[spellings.setdefault(edition, printed)].append(entry)
    return grouped


def _accounts(model: str, entries: Iterable[Reported]) -> list[Account]:
    by_benchmark: dict[str, list[Account]] = defaultdict(list)
    cells = set()
    for entry in sorted(entries, key=lambda entry: (not entry.is_own, entry.reporter != "makers")):
        # The reports on two models of a family have read the same paper.
        cell = entry.origin, entry.locator, entry.score.benchmark, entry.score.value
        if cell in cells:
            continue
        cells.add(cell)
        accounts = by_benchmark[entry.score.benchmark]
        if home := next((one for one in accounts if all(same_measure(entry, other) for other in one.entries)), None):
            home.entries.append(entry)
        else:
            accounts.append(Account(model=model, benchmark=entry.score.benchmark, entries=[entry]))
    return [account for accounts in by_benchmark.values() for account in accounts]
