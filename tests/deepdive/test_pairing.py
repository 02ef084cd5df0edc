import pytest

from assay.deepdive.pairing import pair
from assay.errors import NotFoundError
from assay.settings import Settings
from assay.sources.http import Fetcher
from tests.support import tern
from tests.support.web import FakeWeb

COMMIT = "c0ffee" + "0" * 34


@pytest.fixture
def fetcher(monkeypatch, store):
    with FakeWeb(stocked=False) as web:
        web.configure(monkeypatch)
        web.add_paper(tern.ARXIV_ID, tern.TITLE, published="2025-01-10", latex=tern.PAPER)
        web.add_paper("2501.90011", "Quiet", latex=tern.PAPER.replace("Our code is available at", "%"))
        commit = {"sha": COMMIT, "commit": {"committer": {"date": "2026-01-20T10:00:00Z"}}}
        for repo, readme in (("tern-lab/tern", tern.CODE["README.md"]), ("fan/tern", "Tern in JAX.")):
            web.serve(f"api.github.com/repos/{repo}/commits/HEAD", commit)
            web.serve(f"github.com/{repo}/archive/{COMMIT}.tar.gz", tern.archive(tern.CODE | {"README.md": readme}))
        yield Fetcher(Settings(), store)


def test_the_papers_own_repository_is_found_pinned_and_dated(fetcher):
    pairing = pair(fetcher, tern.ARXIV_ID, None)
    assert (pairing.code.url, pairing.code.revision) == ("https://github.com/tern-lab/tern", COMMIT)
    assert pairing.origin == "authors"
    assert "12 months after the paper" in pairing.mismatch


def test_a_repository_that_the_paper_merely_uses_is_not_taken(fetcher):
    with pytest.raises(NotFoundError, match="links no code of its own"):
        pair(fetcher, "2501.90011", None)


def test_code_at_another_address_is_of_unknown_origin(fetcher):
    pairing = pair(fetcher, tern.ARXIV_ID, "github.com/fan/tern")
    assert pairing.origin == "unknown"
    assert "github.com/tern-lab/tern" in pairing.origin_reason


def test_the_paper_is_the_one_that_the_readme_asks_to_be_cited(fetcher, tmp_path):
    readme = f"Unlike arxiv.org/abs/2501.90011...\n\n@article{{t,\n journal={{arXiv:{tern.ARXIV_ID}}}\n}}"
    root = tern.write_files(tmp_path / "code", tern.CODE | {"README.md": readme})
    pairing = pair(fetcher, None, str(root))
    assert (pairing.paper.source.arxiv_id, pairing.origin) == (tern.ARXIV_ID, "unknown")


def test_an_installed_package_is_known_by_its_home_page(fetcher, tmp_path):
    files = {"m.py": "x = 1", "tern-1.2.dist-info/METADATA": "Name: tern\nHome-page: http://github.com/tern-lab/tern\n"}
    pairing = pair(fetcher, tern.ARXIV_ID, str(tern.write_files(tmp_path / "site", files)))
    assert (pairing.origin, pairing.code.name, pairing.code.version) == ("authors", "tern", "1.2")


def test_code_that_names_no_paper_asks_for_one(fetcher):
    with pytest.raises(NotFoundError, match="Name the paper too"):
        pair(fetcher, None, "https://github.com/fan/tern")
