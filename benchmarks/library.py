"""CPU time to list, search and compare, in a store of a few real reports and in one grown to many.

The store is copied, and the copy is grown by filing its reports, sources and scores again under new names. So each
word is as common in the large store as in the small one. Exits with 1 if anything takes three times as long.
"""

import argparse
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from assay.context import Context, open_context
from assay.library.catalogue import Filters, filter_choices, list_reports
from assay.library.compare import compare_models
from assay.library.indexing import catch_up
from assay.settings import Settings
from assay.store.search import search

REPEATS, MOST_SLOWER = 15, 3
QUERIES = ["sliding window attention", "model", "speculative decoding unheardof"]
RENAMED = {
    "runs": {"id", "subject"},
    "reports": {"run_id", "subject", "folder"},
    "catalogue": {"folder", "run_id", "subject", "subject_key"},
    "holdings": {"folder", "sha256"},
    "ledger": {"release_key"},
    "passages": {"owner"},
}


def grow(path: Path, times: int) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        for table, renamed in RENAMED.items():
            columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            columns = [name for name in columns if name != "id" or name in renamed]
            values = ", ".join(f"{name} || :copy" if name in renamed else name for name in columns)
            (last,) = database.execute(f"SELECT max(rowid) FROM {table}").fetchone()
            copying = f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM {table} WHERE rowid <= :last"
            database.executemany(copying, ({"copy": f"-{number}", "last": last} for number in range(1, times)))


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return statistics.median(times)


def measure(context: Context, models: list[str]) -> dict[str, float]:
    store = context.store
    return {
        "list": seconds(lambda: (list_reports(store), filter_choices(store))),
        "list what fits 24 GB": seconds(lambda: (list_reports(store, Filters(gpu_gb=24)), filter_choices(store))),
        **{f"search: {query}": seconds(lambda query=query: search(store, query)) for query in QUERIES},
        "compare three": seconds(lambda: compare_models(context, models)),
    }


def main(home: Path, reports: int) -> bool:
    with TemporaryDirectory() as folder:
        copy = Path(folder) / "assay.db"
        with closing(sqlite3.connect(home / "assay.db")) as original, closing(sqlite3.connect(copy)) as target:
            original.backup(target)
        context = open_context(Settings(home=Path(folder), database_url=None), use_models=False)
        with closing(context.store) as store:
            catch_up(store)
            few = list_reports(store, Filters(kind="research"))
            models = [listing.subject for listing in few.listings[:3]]
            small = measure(context, models)
            grow(copy, reports // few.total)
            large, many = measure(context, models), list_reports(store).total
    print(f"{'':44}{few.total:>10,}{many:>10,} reports")
    for name in small:
        print(f"{name:44}{small[name] * 1000:7.1f} ms{large[name] * 1000:7.1f} ms  ×{large[name] / small[name]:.1f}")
    return all(large[name] < MOST_SLOWER * small[name] for name in small)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="an ASSAY_HOME whose SQLite store holds about ten releases")
    parser.add_argument("--reports", type=int, default=1000)
    arguments = parser.parse_args()
    sys.exit(not main(arguments.home, arguments.reports))
