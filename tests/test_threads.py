import threading
from pathlib import Path

import pytest

from assay.threads import in_parallel

ROOT = Path(__file__).parents[1]


def test_the_manual_lists_every_module_that_uses_threads():
    manual = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    table = manual.partition("| What overlaps |")[2].partition("\n\n")[0]
    listed = {name for name in table.split("`")[1::2] if name.endswith(".py")}
    modules = (path for path in (ROOT / "assay").rglob("*.py") if "from assay.threads " in path.read_text("utf-8"))
    assert listed == {path.relative_to(ROOT / "assay").as_posix() for path in modules}


def test_after_a_failure_the_rest_still_finish():
    done, failed = [], threading.Event()

    def work(number):
        if number == 0:
            failed.set()
            raise ValueError("first")
        failed.wait()
        done.append(number)

    with pytest.raises(ValueError, match="first"):
        in_parallel(work, range(5), most=2)
    assert sorted(done) == [1, 2, 3, 4]
