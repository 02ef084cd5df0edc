import pytest

from assay.context import open_context
from assay.evidence.editor import Editor
from assay.release.measuring import measure
from assay.release.scope import core_dossier, settle_scope
from assay.release.synthesis.techniques import Judged, judged_techniques, techniques_by_rule
from tests.support.web import PREDECESSOR, RELEASE
from tests.support.writer import sentence

TWA, PQA = "Tidal Window Attention", "Paired Query Attention"


@pytest.fixture
def measured(web, settings):
    context = open_context(settings, use_models=False)

    def of(model_id):
        scope = settle_scope(context, model_id)
        dossier = core_dossier(context, scope)
        return dossier, measure(context, scope, dossier)

    yield of
    context.store.close()


@pytest.fixture
def judge(measured, scripted):
    def judged(reply):
        dossier, measures = measured(RELEASE)
        editor = Editor(scripted(lambda _: {})[0], measures.added_to(dossier))
        return judged_techniques(editor, measures, reply)

    return judged


def verdicts(*techniques):
    common = {"area": "architecture", "summary": sentence("It saves memory.", ["card.2"], "explanation")}
    return [Judged(**common | {"status": "invented"} | technique) for technique in techniques]


def test_the_predecessors_use_overrules_the_model(judge):
    notes = judge(verdicts({"name": TWA, "acronym": "TWA", "builds_on": [PQA, "Zibbleform"]}, {"name": PQA}))
    assert [(technique.name, technique.builds_on) for technique in notes.new] == [(TWA, [PQA])]
    assert (notes.inherited[0].name, notes.inherited[0].introduced_in) == (PQA, PREDECESSOR)
    assert len(notes.summaries.paragraphs) == 1


def test_an_inherited_technique_under_a_wordier_name_is_listed_once(judge):
    notes = judge(verdicts({"name": TWA}, {"name": f"{PQA} mechanism", "status": "inherited"}))
    assert [(t.name, t.introduced_in) for t in notes.inherited if PQA in t.name] == [(f"{PQA} mechanism", PREDECESSOR)]


def test_a_technique_is_never_both_new_and_inherited(judge):
    notes = judge(verdicts({"name": TWA, "status": "inherited"}, {"name": f"{TWA}: the last 4,096 tokens"}))
    assert not notes.new and not notes.summaries.paragraphs


def test_the_rules_decide_when_the_model_gives_nothing_real(judge):
    notes = judge(verdicts({"name": "Zibbleform Routing"}))
    assert notes.new[0].name == TWA
    assert notes.remarks[0].startswith("Novelty was decided by rule")


def test_a_chinese_card_names_its_technique_in_brackets(web, measured):
    web.publish("lab/Wren-8B", f"# Wren\n\n## 模型介绍\n\n我们提出了潮汐窗口注意力（{TWA}, TWA）。\n")
    assert [technique.title for technique in techniques_by_rule(measured("lab/Wren-8B")[1]).new] == [f"{TWA} (TWA)"]
