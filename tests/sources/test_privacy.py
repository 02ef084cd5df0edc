"""What was read in a private repo or a local file goes to no other host."""

import pytest

from assay.documents.papers import load_paper
from assay.sources import arxiv, hub, search
from assay.sources.code import check_code, open_code
from assay.sources.http import Fetcher
from assay.sources.local import folder_privacy
from assay.sources.privacy import Private, WithheldError
from tests.support.downloads import note_as_downloaded
from tests.support.web import HERON, ORGANISATION, PAPER, PREDECESSOR, RELEASE

PAGE = "https://docs.example/page"
DRAFT = Private("draft.pdf")


@pytest.mark.parametrize(
    "url",
    [
        PAGE,
        "https://raw.githubusercontent.com/acme/tern/HEAD/README.md",
        "https://export.arxiv.org/api/query?search_query=tern",
        f"https://export.arxiv.org/api/query?search_query=tern&id_list={PAPER}",
        f"https://export.arxiv.org/api/query?id_list={PAPER},tern",
        f"https://arxiv.org/pdf/{PAPER}/tern",
        "https://huggingface.co/api/models/acme/tern",
        "https://huggingface.co/api/models?author=acme",
        f"https://huggingface.co/api/models?author={ORGANISATION}&search=tern",
        "https://huggingface.co/docs/transformers/main/en/model_doc/tern",
    ],
)
def test_after_a_local_file_is_read_a_request_is_withheld_by_default(web, fetcher, url):
    fetcher.guard.hold(DRAFT)
    fetcher.guard.cite([RELEASE])
    with pytest.raises(WithheldError, match=r"^draft\.pdf is on this machine, so nothing from it is sent to"):
        fetcher.get(url)
    assert web.requests == []


def test_works_that_are_cited_by_id_are_still_fetched(fetcher):
    fetcher.guard.hold(DRAFT)
    fetcher.guard.cite([RELEASE])
    assert load_paper(fetcher, PAPER, trusted=False)[0].title == "Heron-2 Technical Report"
    assert PREDECESSOR in [listed.id for listed in hub.list_models(fetcher, author=ORGANISATION)]
    assert hub.fetch_file(fetcher, PREDECESSOR, None, "config.json").json()


def test_a_private_repo_opens_its_own_host_alone_until_a_local_file_is_read_too(web, fetcher):
    web.publish("acme/Tern", "# Tern", private=True)
    hub.repo_info(fetcher, "acme/Tern")
    assert hub.list_models(fetcher, search="Tern")
    with pytest.raises(WithheldError, match="acme/Tern is private"):
        arxiv.search(fetcher, "ti:Tern")
    fetcher.guard.hold(DRAFT)
    with pytest.raises(WithheldError):
        hub.list_models(fetcher, search="Tern")
    assert hub.fetch_file(fetcher, "acme/Tern", None, "README.md").content == b"# Tern"


def test_a_request_made_from_a_public_repo_alone_is_free(web, fetcher):
    web.serve(PAGE, "text")
    web.publish("acme/Tern", private=True)
    public, private = hub.repo_info(fetcher, RELEASE), hub.repo_info(fetcher, "acme/Tern")
    assert fetcher.about(public).get(PAGE).content == b"text"
    with pytest.raises(WithheldError):
        fetcher.about(public, private).get(PAGE)


def test_a_search_provider_and_git_pass_the_guard_too(fetcher, monkeypatch):
    monkeypatch.setattr(search, "load_litellm", lambda: pytest.fail("The provider was asked."))
    fetcher.guard.hold(DRAFT)
    with pytest.raises(WithheldError):
        open_code(fetcher, "https://git.example/lab/tern")
    fetcher.settings.mirror = None
    with pytest.raises(WithheldError):
        search.search_web(fetcher, "tern")


def test_a_local_paper_or_code_folder_is_private_once_it_is_read(web, fetcher, settings, store, tmp_path):
    web.serve(PAGE, "text")
    (code := tmp_path / "code").mkdir()
    check_code(fetcher, str(code))
    fetcher.get(PAGE)
    for read in (lambda run: open_code(run, str(code)), lambda run: load_paper(run, str(HERON / "paper-2.tex"))):
        read(run := Fetcher(settings, store))
        with pytest.raises(WithheldError):
            run.get(PAGE)


def test_a_paper_on_the_users_own_network_is_private(web, settings, store):
    web.serve("wiki.example/draft.tex", (HERON / "paper-2.tex").read_bytes())
    settings.mirror = None
    source, _ = load_paper(Fetcher(settings, store), f"{web.url}/wiki.example/draft.tex")
    assert source.privacy.site == web.url.removeprefix("http://")


def test_the_hub_is_the_own_host_of_a_download_until_it_is_edited(tmp_path):
    (tmp_path / "README.md").write_bytes(b"# Tern")
    assert folder_privacy("local/tern", tmp_path).site is None
    note_as_downloaded(tmp_path / "README.md")
    assert folder_privacy("local/tern", tmp_path).site == "huggingface.co"
    (tmp_path / "README.md").write_bytes(b"# Tern, tuned")
    assert folder_privacy("local/tern", tmp_path).site is None
