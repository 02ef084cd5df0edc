import pytest

from assay.release.papers.hunt import PaperHunt
from assay.release.papers.ownership import naming
from assay.release.repos import pin_repo
from assay.sources.model_ids import ModelRef
from tests.support.reports import report_latex, report_pdf

MODEL = "acme/Tern-V3.2-Exp"
OWN, CITED, OLDER, LATER, STUDY = "2506.90010", "2505.90011", "2411.90012", "2509.90013", "2506.90014"


@pytest.fixture
def hunt(web, fetcher):
    for arxiv_id, title, author, day in (
        (CITED, "Gated Recurrences Are Enough", "Ines Varga", "2025-05-20"),
        (OLDER, "Tern-V3 Technical Report", "Acme AI", "2024-11-05"),
        (LATER, "Tern-V3.2: The Finished Model", "Acme AI", "2025-09-01"),
        (STUDY, "Tern-V3.2-Exp: A Clinical Evaluation", "Tomo Okabe", "2025-06-20"),
    ):
        web.add_paper(arxiv_id, title, [author], day, latex=report_latex([title * 40]))

    def run(card, **more):
        web.publish(MODEL, card, created="2025-06-01", **more)
        return PaperHunt(fetcher, pin_repo(fetcher, ModelRef(MODEL)), []).run()

    return run


def found(hunt):
    return [paper.arxiv_id or paper.url for paper in hunt.papers]


def bibtex(title, arxiv_id=""):
    return f"```\n@misc{{key,\n  title = {{{title}}},\n  eprint = {{{arxiv_id}}}\n}}\n```\n"


def test_cited_work_relatives_and_third_party_studies_are_not_its_own(hunt):
    card = f"It uses [gating](https://arxiv.org/abs/{CITED}).\n\n{bibtex('Tern-V3 Technical Report', OLDER)}"
    result = hunt(card)
    assert (result.papers, result.failure) == ([], None)
    assert result.notes[0].startswith("No paper that was looked at")


def test_its_own_may_stand_only_in_bibtex_and_need_not_bear_its_name(web, hunt):
    web.add_paper(
        OWN, "Sparse Is All It Takes", ["Ada Lind"], "2025-06-02", "We release Tern-V3.2.", latex=report_latex()
    )
    assert found(hunt(f"It uses [gating](https://arxiv.org/abs/{CITED}).\n\n{bibtex('Sparse Is All', OWN)}")) == [OWN]


def test_a_mistyped_id_does_not_bring_in_the_paper_it_happens_to_name(hunt):
    result = hunt(f"[Paper](https://arxiv.org/abs/{CITED})\n\n{bibtex('Tern-V3.2-Exp: Sparser Attention', CITED)}")
    assert found(result) == []
    assert "another paper's title" in result.notes[0]


def test_arxiv_search_finds_a_report_that_the_card_omits(web, hunt):
    web.add_paper(OWN, "Tern-V3.2-Exp: Sparser Attention", ["Acme-AI"], "2025-07-15", latex=report_latex())
    assert found(hunt("A model.")) == [OWN]


def test_the_cards_own_titles_serve_when_the_catalogue_is_down(web, hunt):
    web.add_paper(OWN, "Tern-V3.2-Exp: Sparser Attention", latex=report_latex())
    web.fail("api/query", 429)
    result = hunt(bibtex("{Tern-V3.2-Exp}: Sparser Attention", OWN) + bibtex("Tern-V3 Technical Report", OLDER))
    assert (found(result), result.failure) == ([OWN], None)
    assert "Could not check" in hunt("A model.").failure


def test_a_pdf_among_the_repos_files(hunt):
    files = {"tech_report.pdf": report_pdf("Tern-V3.2-Exp Report"), "figures/loss.pdf": b"not opened"}
    result = hunt("The [loss curve](figures/loss.pdf) is smooth.", files=files)
    assert ([url.rpartition("/")[2] for url in found(result)], result.notes) == (["tech_report.pdf"], [])


@pytest.mark.parametrize("card", ["A model.", "[Full Report](./Tern_V3_2.pdf)"])
def test_a_pdf_in_the_github_repo_of_the_same_name(web, hunt, card):
    web.add_github_file("acme/Tern-V3.2-Exp", "Tern_V3_2.pdf", report_pdf("Tern-V3.2-Exp: Sparser Attention"))
    assert found(hunt(card)) == ["https://github.com/acme/Tern-V3.2-Exp/blob/HEAD/Tern_V3_2.pdf"]


def test_a_linked_pdf_is_judged_by_its_own_title(web, hunt):
    web.serve("acme.example/report.pdf", report_pdf("Tern-V2 Technical Report"))
    assert found(hunt("[Paper](https://acme.example/report.pdf)")) == []


def test_a_card_cannot_point_at_private_addresses_or_local_files(web, hunt, tmp_path):
    (tmp_path / "report.pdf").write_bytes(report_pdf("Tern-V3.2-Exp Report"))
    links = [f"{web.url}/private/report.pdf", f"file://{tmp_path}/report.pdf", f"{tmp_path}/report.pdf"]
    assert found(hunt("\n\n".join(f'<a href="{link}">Paper</a>' for link in links))) == []
    assert web.asked("private") == []


def test_web_search_is_the_last_resort_and_may_fail(web, hunt, fetcher):
    fetcher.settings.searxng_url = "https://find.example"
    web.fail("find.example")
    result = hunt("A model.")
    assert (result.failure, result.notes[0][:28]) == (None, "Web search was not available")
    web.heal()
    url = "https://github.com/acme/papers/blob/main/tern-report.pdf"
    web.add_github_file("acme/papers", "tern-report.pdf", report_pdf("Tern-V3.2-Exp Report"))
    web.serve("find.example/search", {"results": [{"url": f"https://arxiv.org/abs/{STUDY}"}, {"url": url}]})
    assert found(hunt("A model.")) == [url]


@pytest.mark.parametrize(
    ("title", "model", "verdict"),
    [
        ("Tern3 Technical Report", "Tern3-8B-Instruct", "exact"),
        ("Tern 3: A Model", "tern-3.0-8b", "exact"),
        ("Tern 3 Nano: A Model", "ACME-Tern-3-Nano-30B", "exact"),
        ("tern-120b & tern-20b Model Card", "tern-20b", "exact"),
        ("Seabirds: From Tern-1 to Tern-4", "tern-4-9b", "within"),
        ("The Tern 3 Flock of Models", "Tern-3.1-8B", "family"),
        ("Tern3 Technical Report", "Tern3-Embedding-1B", "family"),
        ("Tern-4-Mini Technical Report", "Tern-4", "sibling"),
        ("Tern2.5 Technical Report", "Tern3-8B", "relative"),
        ("Tern-R1: Reasoning", "Tern-V1", "relative"),
        ("Attention Without Tears", "Tern3-8B", "none"),
    ],
)
def test_how_a_title_names_a_model(title, model, verdict):
    assert naming(title, f"acme/{model}") == verdict
