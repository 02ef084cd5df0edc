"""The Hub's listing, arXiv's catalogue, GitHub and web search."""

import sys
from types import SimpleNamespace

import pytest

from assay.errors import FetchError, NotFoundError
from assay.settings import Settings
from assay.sources import arxiv, github, hub, search
from tests.support.web import CITED_PAPER, PAPER

EMPTY_PAGE = '<feed xmlns:os="http://a9.com/-/spec/opensearch/1.1/"><os:totalResults>4</os:totalResults></feed>'


def test_a_listing_is_read_to_its_last_page(web, fetcher):
    for number in range(7):
        web.publish(f"acme/Tern-{number}", created=f"2025-01-0{number + 1}", tags=["base_model:quantized:else/Tern"])
    listed = hub.list_models(fetcher, author="acme")
    assert [repo.name for repo in listed] == [f"Tern-{number}" for number in reversed(range(7))]
    assert (listed[0].base_model, listed[0].is_copy) == (["else/Tern"], True)
    web.fail("cursor=6")
    with pytest.raises(FetchError):
        hub.list_models(fetcher, author="acme")


def test_the_hubs_floor_date_is_no_date(web, fetcher):
    web.publish("acme/Old", created="2022-03-02", cardData={"license": "other", "license_name": "tern-licence"})
    info = hub.repo_info(fetcher, "acme/old")
    assert (info.id, info.created, info.licence) == ("acme/Old", None, "tern-licence")


def test_an_id_from_the_hub_cannot_be_a_path(web, fetcher):
    web.publish("acme/Tern", id="../../elsewhere")
    with pytest.raises(FetchError, match="names no model"):
        hub.repo_info(fetcher, "acme/Tern")


def test_ids_are_resolved_in_one_batch_without_the_malformed(web, fetcher):
    records = arxiv.resolve(fetcher, [f"{PAPER}v1", "0000.00000", "2501.99999", CITED_PAPER])
    assert sorted(records) == [CITED_PAPER, PAPER]
    assert records[CITED_PAPER].authors == ("Ines Varga", "Tomo Okabe")
    assert len(web.requests) == 1
    assert "0000.00000" not in web.asked()[0]


def test_a_title_with_punctuation_is_one_phrase(fetcher):
    query = arxiv.phrase("ti", 'Paired "Query" Attention: (Sharing')
    assert [record.id for record in arxiv.search(fetcher, query)] == [CITED_PAPER]


@pytest.mark.parametrize("fault", [429, 406, 403, 400, "<html>Busy</html>", EMPTY_PAGE])
def test_could_not_check_is_never_no_such_paper(web, fetcher, fault):
    web.fail("api/query", fault) if isinstance(fault, int) else web.serve("export.arxiv.org/api/query", fault)
    with pytest.raises(FetchError, match="Could not check arXiv"):
        arxiv.resolve(fetcher, [PAPER])


def test_an_lfs_pointer_is_followed(web, fetcher):
    web.add_github_file("acme/tern", "docs/a.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 5\n")
    web.serve("media.githubusercontent.com/media/acme/tern/HEAD/docs/a.pdf", "%PDF-")
    (place,) = github.list_folder(fetcher, github.GitHubPath("acme", "tern", path="docs"))
    fetched = github.fetch_file(fetcher, place)
    assert (fetched.url, fetched.content) == ("https://github.com/acme/tern/blob/HEAD/docs/a.pdf", b"%PDF-")


def test_githubs_spent_quota_is_a_fault_not_an_absence(web, fetcher):
    web.fail("api.github", 403, headers={"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(2**33)})
    with pytest.raises(FetchError, match="limiting"):
        github.list_folder(fetcher, github.GitHubPath("acme", "tern"))


def test_under_a_mirror_search_goes_through_it_or_is_off(web, fetcher, monkeypatch):
    monkeypatch.setitem(sys.modules, "litellm", None)
    fetcher.settings.search_provider = "tavily"
    assert (search.search_web(fetcher, "tern"), web.requests) == ([], [])

    fetcher.settings.search_provider, fetcher.settings.searxng_url = None, "https://find.example"
    web.serve("find.example/search", {"results": [{"url": "https://a.example", "content": "A."}, {"url": "data:x"}]})
    assert search.search_web(fetcher, "tern") == [search.Hit(url="https://a.example", snippet="A.")]
    web.fail("find.example", 403)
    with pytest.raises(NotFoundError, match="allows JSON"):
        search.search_web(fetcher, "gull")


def test_a_key_chooses_the_provider(monkeypatch):
    assert search.search_provider(Settings(mirror=None)) == "you_com"
    monkeypatch.setenv("BRAVE_API_KEY", "key")
    assert search.search_provider(Settings(mirror=None)) == "brave"
    assert search.search_provider(Settings(mirror=None, search_provider="none")) is None


def test_a_providers_answer_is_kept_and_its_error_text_is_not(fetcher, monkeypatch):
    answers = [SimpleNamespace(results=[SimpleNamespace(url="https://a.example", title="A", snippet=None)])]

    def ask(**_):
        if answers:
            return answers.pop()
        raise RuntimeError("bad request with key=s3cret")

    monkeypatch.setattr(search, "load_litellm", lambda: SimpleNamespace(search=ask))
    fetcher.settings.mirror = None
    assert search.search_web(fetcher, "tern") == search.search_web(fetcher, "tern") != []
    with pytest.raises(FetchError) as caught:
        search.search_web(fetcher, "gull")
    assert "s3cret" not in str(caught.value)


def test_files_come_from_the_tree_when_the_answer_omits_them(web, fetcher):
    web.serve("huggingface.co/api/models/acme/Tern", {"id": "acme/Tern"})
    web.serve("huggingface.co/api/models/acme/Tern/tree/main", [{"type": "file", "path": "config.json", "size": 9}])
    assert hub.repo_info(fetcher, "acme/Tern").files == {"config.json": 9}
