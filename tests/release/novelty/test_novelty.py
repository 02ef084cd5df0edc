import pytest

from assay.release.novelty import Vetoes, find_techniques
from tests.support.dossiers import MODEL, PREDECESSOR, dossier_of

DENSE = {
    "model_type": "llama",
    "hidden_size": 512,
    "num_hidden_layers": 4,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "max_position_embeddings": 8192,
}
PAPER = """
    # Wren 2
    ## Introduction
    We propose Tidal Window Attention (TWA), which moves its window with the topic of the text.
    TWA is powered by a drift router that scores each block of tokens for every query.
    We also introduce Perch Normalization (Osei et al., 2031) to keep the logits small in long runs.
    We train the model with AdamW and supervised fine-tuning.
    ## Method
    The drift router is small. The drift router is trained first.

    Following Wren-1, we use the Flock Sampling Strategy (FSS) to mix the training data.
    ## Related Work
    We propose that others try a molting loss. Speculative decoding is popular.
"""


def veto(dossier, *names):
    return Vetoes(dossier).against(*names)


def statuses(dossier):
    return {candidate.title: candidate.status for candidate in find_techniques(dossier)}


def test_a_paper_gives_invented_adopted_inherited_and_standard_techniques():
    found = statuses(dossier_of(paper=PAPER))
    assert found == {
        "Tidal Window Attention (TWA)": "invented",
        "Perch Normalization": "adopted",
        "Flock Sampling Strategy (FSS)": "inherited",
        "AdamW": "standard",
        "Supervised fine-tuning (SFT)": "standard",
    }


def test_a_candidate_carries_its_parts_and_sentence():
    dossier = dossier_of(paper=PAPER)
    attention = find_techniques(dossier)[0]
    assert (attention.parts, attention.area, attention.introduced_in) == (["Drift router"], None, MODEL)
    assert attention.sentence in dossier.evidence[attention.evidence[0]].text


def test_feature_bullets_count_and_sales_talk_does_not():
    card = """
        # Wren 2
        ## Key Features
        - **Agent Relay**: the model hands a task from one copy of itself to the next until it is done.
        - **Superior Intelligence**: it is better at everything than any model that came before it.
        - **Context Length**: 8,192
        - **Function Calling**: the model can call the tools that you describe to it in JSON.
    """
    found = statuses(dossier_of(card=card, prev_card="# Wren 1\nWren 1 supports tool calling."))
    assert found == {"Agent Relay": "adopted", "Function calling": "inherited"}


def test_features_under_a_usage_heading_are_no_techniques():
    card = """
        # Wren 2
        We also introduce our Slow Thinking Mode, which samples several answers and merges them.
        ## Quick Start
        ### Key Features
        - **Banner Placement**: The banner goes at the start of each session, before the first turn.
    """
    assert statuses(dossier_of(card=card, prev_card="# Wren 1\nA model.")) == {"Slow Thinking Mode": "invented"}


def test_a_chinese_card_announces_a_change():
    card = "# Wren 2\n模型支持代码执行。本代模型新增了思考模式。"
    found = statuses(dossier_of(card=card, prev_card="# Wren 1\n支持代码执行。"))
    assert found == {"Thinking mode": "adopted", "Code execution": "inherited"}


@pytest.mark.parametrize(
    ("card", "status"), [("A small model.", "unknown"), ("It is a mixture of experts.", "adopted")]
)
def test_a_change_in_the_config_is_new_only_if_the_makers_point_to_it(card, status):
    experts = DENSE | {"model_type": "mixtral", "num_local_experts": 8, "num_experts_per_tok": 2}
    dossier = dossier_of(card=f"# Wren 2\n{card}", config=experts, prev_config=DENSE)
    found = {candidate.acronym: candidate for candidate in find_techniques(dossier)}
    assert (found["MoE"].status, found["GQA"].status) == (status, "inherited")
    assert found["GQA"].status_evidence[0].startswith("prev-config.")


def test_a_word_that_merely_occurs_in_both_papers_is_neither_inherited_nor_new():
    paper = "# Wren\n## Method\nWe log the output of pruning to disk."
    assert statuses(dossier_of(paper=paper, prev_paper=paper)) == {"Pruning": "unknown"}


def test_to_introduce_a_common_technique_in_the_body_is_not_to_call_it_new():
    paper = "# Wren 2\n## Method\nWe introduce YaRN to reach longer texts."
    assert statuses(dossier_of(paper=paper)) == {"YaRN": "unknown"}


def test_one_thing_described_twice_is_listed_once():
    paper = "# Wren 2\n## Introduction\nWe propose a joint speech tokenizer. We design a smooth audio tokenizer."
    assert statuses(dossier_of(paper=paper)) == {"Joint speech tokenizer": "invented"}


def test_a_word_in_passing_is_not_new():
    paper = "# Wren 2\n## Introduction\nWe thank the team that kept code execution running."
    assert statuses(dossier_of(paper=paper, prev_paper="# Wren 1\nA model.")) == {"Code execution": "unknown"}


def test_a_known_technique_is_not_called_new_when_nothing_is_known_of_the_predecessor():
    found = statuses(dossier_of(card="# Wren 2\nWe tuned the model with GRPO on two million prompts."))
    assert found == {"Group Relative Policy Optimization (GRPO)": "unknown"}


@pytest.mark.parametrize(
    ("section", "sentence", "vetoed"),
    [
        ("Method", "We train with perch normalisation in every layer.", True),
        ("Method", "We use plain scaling instead of perch normalisation.", False),
        ("Method", "We plan to try perch normalisation.", False),
        ("Related Work", "We note that perch normalisation is common.", False),
        ("Method", "Osei describes perch normalisation.", False),
    ],
)
def test_the_predecessors_paper_vetoes_only_by_use(section, sentence, vetoed):
    found = veto(dossier_of(prev_paper=f"# Wren 1\n## {section}\n{sentence}"), "Perch Normalization (PN)")
    assert bool(found) is vetoed
    assert not found or (found.introduced_in, found.evidence) == (PREDECESSOR, ["prev-paper.1"])


@pytest.mark.parametrize(
    ("sentence", "source"),
    [
        ("As in Wren-1, we apply perch normalization.", PREDECESSOR),
        ("We still apply perch normalization.", PREDECESSOR),
        ("We apply perch normalization, which was introduced in Wren-0.5.", "Wren-0.5"),
        ("We keep the same training pipeline as Wren-1.\n\nIt starts with perch normalization.", PREDECESSOR),
        ("Following Wren-1 in most things, we add perch normalization.", None),
        ("Unlike Wren-1, we apply perch normalization.", None),
        ("Following Tern-1, we apply perch normalization.", None),
    ],
)
def test_the_releases_own_account_vetoes(sentence, source):
    found = veto(dossier_of(paper=f"# Wren 2\n## Method\n{sentence}"), "perch normalization")
    assert (found and found.introduced_in) == source


def test_a_broader_kind_given_as_an_alias_does_not_veto():
    dossier = dossier_of(prev_card="# Wren 1\nThe model was made by distillation.")
    assert veto(dossier, "Distillation").status == "inherited"
    assert veto(dossier, "Layered distillation", ["distillation"]) is None


def test_standard_practice_is_vetoed_without_a_predecessor():
    assert veto(dossier_of(predecessor=None), "RoPE").status == "standard"
    assert veto(dossier_of(predecessor=None), "(?)") is None


def test_a_new_benchmark_or_model_is_no_technique():
    paper = "# Wren 2\n## Introduction\nWe introduce NestQA, a new benchmark. We present FinchLM, a small model."
    assert statuses(dossier_of(paper=paper)) == {}


@pytest.mark.parametrize(("heading", "featured"), [("Knowledge Distillation for Phones", True), ("Method", False)])
def test_an_inherited_method_with_a_section_of_its_own_may_serve_a_new_purpose(heading, featured):
    paper = f"""
        # Wren 2
        ## Introduction
        We use knowledge distillation to give small models the skills of the large one.
        ## {heading}
        We use knowledge distillation on 40,000 answers of the large model.
    """
    dossier = dossier_of(paper=paper, prev_card="# Wren 1\n\nWe use knowledge distillation from a larger teacher.\n")
    (candidate,) = [found for found in find_techniques(dossier) if found.name == "Knowledge distillation"]
    assert (candidate.status, candidate.featured) == ("inherited", featured)
