"""The HTTP cache's rows."""

from assay.store.database import Store
from assay.store.memo import get_blob, put_blob
from assay.store.tables import FetchRow


def recall_fetch(store: Store, key: str) -> tuple[FetchRow, bytes] | None:
    with store.read() as session:
        row = session.get(FetchRow, key)
    return None if row is None else (row, get_blob(store, row.sha256))


def keep_fetch(store: Store, key: str, url: str, content: bytes, headers: dict[str, str]) -> None:
    row = FetchRow(key=key, url=url, sha256=put_blob(store, content), headers=headers)
    with store.write() as session:
        session.merge(row)
