"""Ids and links, as people paste them."""

import random
from contextlib import suppress

import pytest

from assay.errors import NotFoundError, UsageError
from assay.sources.addresses import web_address
from assay.sources.arxiv import arxiv_ids_in, parse_arxiv_id
from assay.sources.github import GitHubPath, parse_github_link
from assay.sources.model_ids import ModelRef, linked_model, parse_model_ref
from assay.sources.model_names import parse_name

SCRAPS = [
    *"/.@?#:%-_ \n\0[]é模v17", "..", "%2e%2e", "https://", "hf.co/", "github.com/", "arxiv.org/abs/", "2503.90002",
    "tree", "blob", "Heron", "8B", "xn--",
]  # fmt: skip


def words(seed, count=300):
    chance = random.Random(seed)

    def word():
        middle = "".join(chance.choices(["a", "Z", "7", "-x", "_y", ".5"], k=chance.randint(1, 8)))
        return f"Q{middle}"

    return [(chance, word(), word(), word()) for _ in range(count)]


def test_every_way_to_write_a_model_gives_its_id():
    for chance, owner, name, branch in words(1):
        model = f"{owner}/{name}"
        lead = chance.choice(["https://huggingface.co/", "hf.co/", "HTTP://www.HuggingFace.co/", "hf://"])
        tail, revision = chance.choice(
            [("", None), ("/", None), ("?library=x#use", None), ("/discussions/4", None), (".git", None),
             (f"/tree/{branch}", branch), (f"/blob/{branch}/config.json", branch), ("/tree/refs%2Fpr%2F3", "refs/pr/3")]
        )  # fmt: skip
        assert parse_model_ref(f" {lead}{model}{tail}\r\n") == ModelRef(model, revision)
        assert parse_model_ref(f'"{model}@{branch}"') == ModelRef(model, branch)
        assert linked_model(f"{lead}{model}{tail}") == model


def test_every_way_to_link_a_github_file_gives_the_file():
    for chance, repo, branch, folder in words(2):
        lead = chance.choice(
            [f"https://github.com/own-er/{repo}/{verb}/" for verb in ("blob", "tree", "raw", "raw/refs/heads")]
            + [f"https://raw.githubusercontent.com/own-er/{repo}/", f"github.com/own-er/{repo}/blob/"]
        )
        place = parse_github_link(f"{lead}{branch}/{folder}/a%20b.pdf{chance.choice(['', '?raw=true', '#page=2'])}")
        assert place == GitHubPath("own-er", repo, branch, f"{folder}/a b.pdf") == parse_github_link(place.url)


def test_every_way_to_write_an_arxiv_id_gives_the_id():
    for chance, *_ in words(3):
        month = f"{chance.randint(1, 12):02}"
        paper = chance.choice([f"25{month}.{chance.randrange(10**5):05}", f"12{month}.0042", f"hep-th/99{month}001"])
        version = chance.choice([None, 1, 12])
        lead = chance.choice(
            ["arXiv:", "arXiv: ", "https://arxiv.org/abs/", "www.arxiv.org/pdf/", "https://huggingface.co/papers/",
             "https://doi.org/10.48550/arXiv.", "https://ar5iv.labs.arxiv.org/html/"]
        )  # fmt: skip
        typed = f"{paper}{f'v{version}' if version else ''}{chance.choice(['', '.pdf', '/', '#S3', '?context=cs'])}"
        assert parse_arxiv_id(typed) == parse_arxiv_id(lead + typed) == (paper, version)
        assert arxiv_ids_in(f"See ({lead}{typed}). It scores 2503.12345.") == [paper]


@pytest.mark.parametrize("typed", ["2513.00001", "2503.0001", "2503.900021", "https://evil.example/2503.90002", "GQA"])
def test_what_is_not_an_arxiv_id(typed):
    assert parse_arxiv_id(typed) is None


@pytest.mark.parametrize("typed", ["", "a b/c", "a/b/c", "a/..", "hf.co/datasets/a/b", "https://a.example/b", "./none"])
def test_what_is_not_a_model(typed):
    with pytest.raises(UsageError):
        parse_model_ref(typed)


def test_an_earlier_reports_folder_is_not_taken_for_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "acme/Tern").mkdir(parents=True)
    (tmp_path / "acme/Tern/metadata.json").touch()
    assert parse_model_ref("acme/Tern") == ModelRef("acme/Tern")
    (tmp_path / "acme/Tern/config.json").touch()
    assert (
        parse_model_ref("acme/Tern").folder == parse_model_ref("acme/Tern/config.json").folder == tmp_path / "acme/Tern"
    )


def test_no_text_crashes_a_parser_or_climbs_out_of_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance = random.Random(4)
    for _ in range(3000):
        text = "".join(chance.choices(SCRAPS, k=chance.randint(1, 9)))
        parse_arxiv_id(text), arxiv_ids_in(text), parse_name(text)
        if place := parse_github_link(text):
            assert ".." not in place.url.split("/")
        with suppress(NotFoundError):
            assert web_address(text).host
        with suppress(UsageError):
            ref = parse_model_ref(text)
            assert ref.id.count("/") <= 1
            assert not {"", ".", ".."} & set(ref.id.split("/"))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("acme/Tern2.5-Coder-30B-A3B-Instruct", {"family": "tern", "version": (2, 5), "size": 30e9, "active": 3e9,
                                                 "variant": "instruct", "specialities": {"code"}, "is_copy": False}),
        ("Tern-R1-0528", {"series": "r", "version": (1,), "update": (528,)}),
        ("Tern V3.2 Exp", {"series": "", "version": (3, 2), "preview": True}),
        ("tern-8x7b-v0.1", {"size": 56e9, "version": (0, 1)}),
        ("Tern-1_5-mini-128k-it", {"version": (1, 5), "tier": "mini", "extras": ("128k",), "variant": "instruct"}),
        ("TERN.2-dev", {"family": "tern", "version": (2,)}),
        ("Tern-4.5V", {"version": (4, 5), "specialities": {"vision"}}),
        ("sea-tern-135M-08-2024", {"family": "sea-tern", "size": 135e6, "update": (8, 2024)}),
        ("Tern-3-8B-Q4_K_M-GGUF", {"is_copy": True}),
        ("Tern-3-8B-bnb-4bit", {"is_copy": True, "size": 8e9}),
        ("Tern-3-8B-BF16", {"is_copy": False}),
    ],
)  # fmt: skip
def test_a_name_is_taken_apart(name, said):
    assert {key: getattr(parse_name(name), key) for key in said} == said
