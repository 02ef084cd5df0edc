import pytest

from assay.context import open_context
from assay.evidence.editor import Editor
from assay.evidence.prose import WrittenParagraph
from assay.llm.messages import estimate_tokens
from assay.release.measuring import measure
from assay.release.options import Mode
from assay.release.retrieval.briefs import Fact
from assay.release.scope import core_dossier, settle_scope
from assay.release.synthesis.notes import Group, Notes, Technique
from assay.release.synthesis.techniques import techniques_by_rule
from assay.release.writing.completeness import find_gaps, triage_gaps
from assay.release.writing.glossary import common_term, write_glossary
from assay.release.writing.parts import parts_for
from assay.release.writing.writer import write_part
from tests.support import writer
from tests.support.web import RELEASE


@pytest.fixture
def desk(web, settings, scripted):
    """Gives an editor, the model behind it, and the release's measures."""
    context = open_context(settings, use_models=False)
    scope = settle_scope(context, RELEASE)
    dossier = core_dossier(context, scope)
    measures = measure(context, scope, dossier)
    context.store.close()

    def with_script(script=writer.heron_writer, **overrides):
        gateway, model = scripted(script, **overrides)
        return Editor(gateway, measures.added_to(dossier)), model, measures

    return with_script


def noted(texts, topic):
    facts = [Fact.model_validate({"claim": {"text": text, "evidence": ["card.3"]}, "topic": topic}) for text in texts]
    return Group(topic=topic, heading="Facts", facts=facts)


def test_quick_mode_teaches_fewer_techniques_and_training_needs_facts():
    techniques = [Technique(name=f"Trick {letter}", status="invented", area="training") for letter in "abcd"]
    quick = [part.key for part in parts_for(Notes(techniques=techniques), Mode.QUICK)]
    assert quick == ["summary", "new-trick-a", "new-trick-b", "new-trick-c", "benchmarks"]
    assert "training" not in [part.key for part in parts_for(Notes(), Mode.DEEP)]
    assert "training" in [part.key for part in parts_for(Notes(groups=[noted(["A fact."], "training")]), Mode.DEEP)]


def test_every_writer_fits_a_small_window_however_long_the_notes(desk):
    editor, model, measures = desk(strong_window=8192)
    notes = techniques_by_rule(measures)
    texts = [f"TWA has property number {number} in training." for number in range(900)]
    notes.groups = [noted(texts, "training"), noted(texts, "architecture")]
    parts = parts_for(notes, Mode.DEEP)
    assert [write_part(editor, part, parts, notes, measures, {}).failure for part in parts] == [""] * len(parts)
    assert max(estimate_tokens(request.prompt) for request in model.requests) < 8192


def test_the_glossary_keeps_only_terms_asked_for_and_names_that_a_source_spells_out(desk):
    definition = [writer.sentence("It looks at recent tokens.", basis="explanation")]
    names = {"twa": "Temporal Weight Averaging", "PQA": "Paired Query Attention", "ZZZ": ""}
    entries = [{"term": term, "full_name": name, "definition": definition} for term, name in names.items()]
    editor, _, measures = desk(lambda _: {"entries": entries})
    glossary = write_glossary(editor, techniques_by_rule(measures), "TWA builds on PQA.")
    assert glossary.terms == [("TWA", ""), ("PQA", "Paired Query Attention")]


def test_an_acronym_counts_only_in_its_own_letter_case():
    assert common_term(["RoPE"]).uses("RoPE, unlike a rope, turns vectors.") == 1


def test_a_true_gap_closes_a_section_and_a_false_one_is_rejected(desk):
    def script(request):
        if "decisions" in request.fields:
            return writer.triage(request)
        lie = {"text": writer.FALSE_SCORE, "evidence": ["card.3"], "topic": "benchmarks"}
        return {"findings": [*writer.gaps(request)["findings"], lie]}

    editor, _, _ = desk(script)
    drafts = [editor.draft("summary", [WrittenParagraph(sentences=[writer.sentence(writer.TOKENS, ["card.3"])])])]
    completion = triage_gaps(editor, find_gaps(editor, Notes(), drafts), drafts)
    assert [(gap.fact.claim.text, gap.outcome) for gap in completion.gaps] == [(writer.HOURS, "report")]
    assert [row.text for row in completion.rejected] == [writer.FALSE_SCORE]
    assert completion.parts == ["summary"]
