from datetime import date

import pytest

from assay.errors import FetchError
from assay.evidence.dossier import Dossier, Holding
from assay.release.gathering import prior_work
from assay.release.gathering.prior_work import MOST_SEARCHES
from assay.sources.source import Source
from tests.support.latex import paper
from tests.support.web import CITED_PAPER

PAIRED = "Paired Query Attention: Sharing Keys Between Heads"


def dossier(body="Nothing is cited.", **entries):
    items = "".join(rf"\bibitem{{{key}}} " + r" \newblock ".join(blocks) for key, blocks in entries.items())
    document = paper(rf"{body} \begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}")
    source = Source(url="file:ms.tex", sha256="0", form="latex", published=date(2025, 3, 1))
    return Dossier(holdings=[Holding(alias="paper", role="paper", source=source, document=document)])


def test_the_citation_after_a_name_gives_its_paper_in_one_request(web, context):
    web.add_paper("2201.90010", "Cheaper Steps", ("Ann Lee",), "2022-01-05", "We propose a new optimizer, Lope.")
    web.add_paper("2202.90011", "Longer Steps", ("Ann Lee",), "2022-02-05")
    ours = dossier(
        r"We use the Lope optimizer~\citep{b}, Stride~\citep{a}, and Gated Lope~\citep{a}. Heads: \citet{c}.",
        a=["Ann Lee.", "Longer steps.", "arXiv:2202.90011, 2022a."],
        b=["Ann Lee.", "Cheaper steps.", "arXiv:2201.90010, 2022b."],
        c=["Ines Varga.", PAIRED, f"arXiv:{CITED_PAPER}, 2023."],
    )
    found = prior_work(context, ours, ["Lope", "Paired Query Attention (PQA)"])
    assert found.origins == {"Lope": "ref-2201.90010", "Paired Query Attention (PQA)": f"ref-{CITED_PAPER}"}
    assert [(passage.kind, passage.text) for passage in found.holdings[0].document.passages] == [
        ("text", "“Cheaper Steps” by Ann Lee (2022), arXiv:2201.90010."),
        ("abstract", "We propose a new optimizer, Lope."),
    ]
    assert len(web.asked("api/query")) == 1


@pytest.mark.parametrize("venue", ["In Proceedings, 2023.", "arXiv:2404.90001, 2023."], ids=["no id", "wrong id"])
def test_an_entry_without_its_true_id_is_found_by_title(context, venue):
    ours = dossier(r"We use PQA~\citep{c}.", c=["Ines Varga.", PAIRED, venue])
    assert prior_work(context, ours, ["PQA"]).origins == {"PQA": f"ref-{CITED_PAPER}"}


def test_a_namesake_a_follower_and_a_later_paper_are_not_the_origin(web, context):
    web.add_paper("1902.90020", "PQA: Questions About Pictures", published="2019-02-01", abstract="A data set.")
    web.add_paper("2401.90021", "Faster Paired Query Attention", published="2024-01-01", abstract="We speed it up.")
    web.add_paper("2509.90022", "Tern: A Later Idea", published="2025-09-01")
    assert prior_work(context, dossier(), ["PQA", "Tern"]).origins == {}
    defined = dossier("We use Paired Query Attention (PQA).")
    assert prior_work(context, defined, ["PQA"]).origins == {"PQA": f"ref-{CITED_PAPER}"}


@pytest.mark.parametrize(
    "abstract",
    ["We introduce Lark, a strong Routed Experts (RE) language model.", "It adopts Routed Experts.", "A model."],
)
def test_a_cited_user_of_a_technique_is_not_its_origin(web, context, abstract):
    title = "Lark: A Strong Routed Experts Language Model"
    web.add_paper("2405.90030", title, published="2024-05-01", abstract=abstract)
    ours = dossier(r"We use Routed Experts (RE)~\citep{a}.", a=["Ann Lee.", title, "arXiv:2405.90030, 2024."])
    assert prior_work(context, ours, ["Routed Experts (RE)"]).origins == {}


def test_searches_are_capped_and_the_rest_named(web, context):
    found = prior_work(context, dossier(), [f"Idea{number}" for number in range(MOST_SEARCHES + 1)])
    assert len(web.asked("search_query")) == MOST_SEARCHES
    assert found.notes[-1] == f"arXiv was not searched for: Idea{MOST_SEARCHES}."


def test_a_fault_is_never_read_as_no_such_paper(web, context):
    web.fail("api/query", 503, headers={"Retry-After": "0"})
    with pytest.raises(FetchError, match="Could not check arXiv"):
        prior_work(context, dossier(), ["PQA"])
