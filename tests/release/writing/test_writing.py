from dataclasses import replace

import pytest

from assay.context import open_context
from assay.evidence.editor import Editor
from assay.evidence.prose import WrittenParagraph
from assay.llm.messages import estimate_tokens
from assay.release.analysis.model import Analysis, Finding
from assay.release.measuring import measure
from assay.release.options import Mode
from assay.release.retrieval.briefs import Fact
from assay.release.retrieval.shards import shard_reports
from assay.release.scope import core_dossier, settle_scope
from assay.release.synthesis.notes import Group, Notes, Technique
from assay.release.synthesis.techniques import techniques_by_rule
from assay.release.writing.completeness import find_gaps
from assay.release.writing.editing import edit_whole
from assay.release.writing.glossary import common_term, write_glossary
from assay.release.writing.parts import parts_for
from assay.release.writing.supplies import Supplies
from assay.release.writing.writer import write_parts, writes_alone
from tests.support import writer
from tests.support.dossiers import dossier_of, table
from tests.support.model import CutOff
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


def supplies_of(editor, measures, analysis=None):
    analysis = analysis or Analysis(notes=techniques_by_rule(measures))
    return Supplies(editor, analysis, measures, {}, parts_for(analysis, Mode.DEEP))


def parts_of(supplies, name):
    return [part for part in supplies.outline if part.writer == name]


def test_quick_mode_teaches_fewer_techniques_and_training_needs_facts():
    def keys(notes, mode):
        return [part.key for part in parts_for(Analysis(notes=notes), mode)]

    techniques = [Technique(name=f"Trick {letter}", status="invented", area="training") for letter in "abcd"]
    quick = keys(Notes(techniques=techniques), Mode.QUICK)
    assert quick == ["summary", "new-trick-a", "new-trick-b", "new-trick-c", "benchmarks"]
    assert "training" not in keys(Notes(), Mode.DEEP)
    assert "training" in keys(Notes(groups=[noted(["A fact."], "training")]), Mode.DEEP)


def test_words_follow_the_thesis_and_stay_within_the_whole():
    techniques = [Technique(name=f"Trick {c}", status="adopted", is_textbook=c == "c") for c in "abcdefgh"]
    thesis = Finding(kind="thesis", part="new-trick-b", lines=[], share=60)
    words = {
        p.key: p.words for p in parts_for(Analysis(notes=Notes(techniques=techniques), findings=[thesis]), Mode.DEEP)
    }
    assert words["new-trick-b"] > 1.5 * words["new-trick-a"] > 4 * words["new-trick-c"]
    assert 2_550 < sum(words.values()) <= 2_700
    assert sum(part.words for part in parts_for(Analysis(notes=Notes()), Mode.DEEP)) < 1_500


def test_every_writer_fits_a_small_window_however_long_the_notes(desk):
    editor, model, measures = desk(strong_window=8192)
    notes = techniques_by_rule(measures)
    texts = [f"TWA has property number {number} in training." for number in range(300)]
    notes.groups = [noted(texts, "training"), noted(texts, "architecture")]
    supplies = supplies_of(editor, measures, Analysis(notes=notes))
    for name in ("techniques", "model", "results"):
        assert all(draft.lines() for draft in write_parts(supplies, parts_of(supplies, name), may_look_up=True))
    assert max(estimate_tokens(request.prompt) for request in model.requests) < 8192


def test_writers_are_given_the_licence_and_the_equation_and_may_look_up_more(desk, monkeypatch):
    def script(request):
        if "<look_up>" in request.prompt:
            return writer.writing(request)
        return {"look_ups": [{"tool": "calculate", "argument": "37 * 41"}]}

    monkeypatch.setattr("assay.release.writing.supplies.own_evidence", lambda _: [])
    monkeypatch.setattr(Supplies, "holds_sources", lambda *_: False)
    editor, model, measures = desk(script)
    supplies = supplies_of(editor, measures)
    for name in ("model", "techniques"):
        assert write_parts(supplies, parts_of(supplies, name), may_look_up=True)[0].lines()
    deployment, answered, teaching, _ = (request.prompt for request in model.requests)
    assert "[calc.hub-licence]" in deployment and "softmax" in teaching and "1517" in answered


def test_writers_are_told_what_the_reader_marked(desk):
    editor, model, measures = desk(writer.writing)
    supplies = replace(supplies_of(editor, measures), wishes="The reader was lost on routing.")
    write_parts(supplies, parts_of(supplies, "model"), may_look_up=False)
    assert "The reader was lost on routing." in model.requests[0].prompt


def test_one_writer_with_room_gets_the_whole_sources_and_the_summary_last(desk):
    editor, model, measures = desk()
    supplies = supplies_of(editor, measures)
    assert writes_alone(editor.gateway) and not writes_alone(desk(strong_window=32_000)[0].gateway)
    assert all(draft.lines() for draft in write_parts(supplies, supplies.outline, may_look_up=True))
    (request,) = model.requests
    assert "410,000" in request.prompt and "softmax" in request.prompt and "The tools:" not in request.prompt
    assert writer.asked_for(request)[-1] == ("1", "Executive Summary")


def test_parts_too_long_for_one_reply_are_halved(desk):
    editor, _, measures = desk(lambda r: CutOff('{"sections": [') if writer.asked_for(r)[1:] else writer.writing(r))
    supplies = supplies_of(editor, measures)
    drafts = write_parts(supplies, parts_of(supplies, "results"), may_look_up=False)
    assert [draft.key for draft in drafts if draft.lines()] == ["summary", "benchmarks", "lineage", "limitations"]


def test_the_glossary_keeps_only_terms_asked_for_and_names_that_a_source_spells_out(desk):
    definition = [writer.sentence("It looks at recent tokens.", basis="explanation")]
    names = {"twa": "Temporal Weight Averaging", "PQA": "Paired Query Attention", "ZZZ": ""}
    entries = [{"term": term, "full_name": name, "definition": definition} for term, name in names.items()]
    editor, _, measures = desk(lambda r: {"entries": entries} if "entries" in r.fields else writer.review(r))
    glossary = write_glossary(editor, techniques_by_rule(measures), "TWA builds on PQA.")
    assert glossary.terms == [("TWA", ""), ("PQA", "Paired Query Attention")]


def test_an_acronym_counts_only_in_its_own_letter_case():
    assert common_term(["RoPE"]).uses("RoPE, unlike a rope, turns vectors.") == 1


def test_a_true_gap_is_kept_and_a_false_one_is_rejected(desk):
    def script(request):
        lie = {"text": writer.FALSE_SCORE, "evidence": ["card.3"], "topic": "benchmarks"}
        return {"findings": [*writer.gaps(request)["findings"], lie]}

    editor, _, _ = desk(script)
    drafts = [editor.draft("summary", [WrittenParagraph(sentences=[writer.sentence(writer.TOKENS, ["card.3"])])])]
    completion = find_gaps(editor, Notes(), shard_reports(editor.dossier, quick=False), drafts)
    assert [gap.claim.text for gap in completion.gaps] == [writer.HOURS]
    assert [row.text for row in completion.rejected] == [writer.FALSE_SCORE]


PLAIN = ["Long texts fill memory.", "A window keeps few pages.", "That saves memory.", "The rest is forgotten."]


@pytest.fixture
def edited(desk):
    """Edits a summary of one paragraph. Gives the draft, and what the reviewer was then asked about."""

    def with_sentences(*sentences):
        change = {"paragraph": 1, "action": "replace", "sentences": list(sentences)}
        editor, model, measures = desk(lambda r: {"changes": [change]} if "changes" in r.fields else writer.review(r))
        paragraph = WrittenParagraph(sentences=[writer.sentence(text, basis="explanation") for text in PLAIN])
        draft = editor.review(editor.draft("summary", [paragraph]))
        (result,) = edit_whole(supplies_of(editor, measures), [draft], [], lambda *_: [])
        return result, "".join(request.prompt.partition("<draft>")[2] for request in model.requests[2:])

    return with_sentences


def test_an_edit_is_reviewed_where_a_sentence_is_new_or_follows_another(edited):
    draft, reviewed = edited({"keep": 1}, {"keep": 3}, {"keep": 4}, writer.sentence(writer.TOKENS, ["card.2"]))
    assert [line.claim.text for line in draft.lines()] == [PLAIN[0], *PLAIN[2:], writer.TOKENS]
    assert f"(context) {PLAIN[0]}" in reviewed and f"1. {PLAIN[2]}" in reviewed and "2. Heron-2 was" in reviewed
    assert [row.text for row in draft.audit] == [PLAIN[1]]


@pytest.mark.parametrize(
    "sentences",
    [
        [{"keep": 1}, {"keep": 2}, writer.sentence("Heron-2 was pre-trained on 19.5 trillion tokens.", ["card.2"])],
        [{"keep": 1}, {"keep": 2}, writer.sentence(writer.MISLEADING, basis="inferred")],
        [{"keep": 1}],
    ],
    ids=["fails its check", "fails its review", "cuts too much"],
)
def test_a_failed_change_leaves_the_original(edited, sentences):
    draft, _ = edited(*sentences)
    assert [line.claim.text for line in draft.lines()] == PLAIN


def test_a_stock_meaning_is_not_for_a_name_that_heads_a_table_of_scores():
    term, scores = common_term(["GQA"]), table("Model|POPE|GQA↑", "Wren-2-8B|87.4|62.0", "Tern-8B|85.0|60.1")
    assert term.is_ambiguous_in(dossier_of(card=scores))
    assert not term.is_ambiguous_in(dossier_of(card="It uses GQA."))
    design = "It uses grouped query attention.\n\n" + table("Model|Layers|GQA", "Wren-2-8B|32|yes")
    assert not term.is_ambiguous_in(dossier_of(card=design))
