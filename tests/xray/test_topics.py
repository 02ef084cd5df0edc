import pytest

from assay.context import Context
from assay.deepdive.confirmation import Answer, Topic
from assay.errors import NotFoundError
from assay.xray import topics
from tests.support import plover

FULL, ABSTRACT = "2403.00011", "2403.00012"
CHOICE = {"text": "Sanderling tunes only the biases.", "evidence": [f"{ABSTRACT}.2"]}
OUTLINE = {"insight": [], "sections": [{"key": "s", "title": "Tuning less", "role": "step", "brief": ""}]}
STEP = {
    "paragraphs": [{"sentences": [plover.said("Most weights can stay as they are.")]}],
    "choices": [{"system": name, "choice": [CHOICE], "experiment": []} for name in ("Sanderling", "Blorptron")],
}


def librarian(request):
    if "titles" in request.fields:
        return {"titles": ["Sanderling: Bias Tuning", "A Paper That Was Never Written"], "phrases": []}
    if request.fields == {"parts"}:
        parts = {"tuning less": [ABSTRACT, FULL], "an invented part": ["2403.09999"]}
        return {"parts": [{"name": name, "papers": papers} for name, papers in parts.items()]}
    return plover.explainer(request, {"Tuning less": STEP}, OUTLINE)


@pytest.fixture
def context(web, settings, store, fetcher, scripted):
    web.add_paper(FULL, "Plover: Thin Updates for Wide Layers", abstract="We propose thin updates.", latex=plover.PAPER)
    web.add_paper(ABSTRACT, "Sanderling: Bias Tuning", abstract="Sanderling tunes only the biases.")
    return Context(settings, store, fetcher, scripted(librarian)[0])


def test_a_topic_rests_on_papers_that_exist_and_its_steps_open_from_the_overview(context, publish):
    parts = topics.propose(context, "thin updates")
    assert parts == [topics.Part(name="tuning less", papers=[ABSTRACT, FULL])]

    subject = topics.open_topic(context, "thin updates", parts)
    assert {holding.alias: holding.role for holding in subject.holdings} == {ABSTRACT: "record", FULL: "paper"}

    page = publish(plover.explained(plover.xray_of(context, subject)), "html").read_text("utf-8")
    assert page.index("The map</h2>") < page.index('<details class="step">') < page.index("<dt>Sanderling</dt>")
    assert "Blorptron" not in page


def test_a_part_that_the_user_adds_is_searched_for(context):
    parts = topics.answered([], Answer(topics=[Topic(name="bias tuning")]))
    assert topics.open_topic(context, "thin updates", parts).parts == {"bias tuning": [ABSTRACT]}


def test_a_topic_without_papers_says_so(context):
    with pytest.raises(NotFoundError, match="no papers"):
        topics.propose(Context(context.settings, context.store, context.fetcher, None), "medieval falconry")
