import pytest
from lxml import etree

from assay.context import open_context
from assay.evidence.report import cited_by
from assay.release import anatomy as parts
from assay.release.anatomy import Anatomy, examine
from assay.release.anatomy.wording import bytes_text, count_text, tokens_text
from assay.release.scope import core_dossier, settle_scope
from assay.settings import Settings
from tests.support.checkpoints import DENSE, LATENT, SPARSE, dense_tensors, safetensors

ENTRIES = (parts.size_entry, parts.context_entry, parts.hardware_entry)
GRIDS = (parts.architecture_grid, parts.diff_grid, parts.parameters_grid, parts.memory_grid)
PICTURES = (parts.architecture_picture, parts.memory_picture)
BIG = DENSE | {"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32}


@pytest.fixture
def examined(web):
    def run(config, old=DENSE, card="Wren-2 is a model.", files=None, **info):
        web.publish("lab/Wren-1", "Wren-1 is a model.", old, "2024-01-01")
        web.publish("lab/Wren-2", card, config, files=files, **info)
        context = open_context(Settings(), use_models=False)
        scope = settle_scope(context, "lab/Wren-2", "lab/Wren-1", with_papers=False)
        return examine(context, scope), core_dossier(context, scope)

    return run


def said(anatomy, name):
    return next(item.text for item in anatomy.evidence if item.id == name)


@pytest.mark.parametrize(
    "config",
    [
        SPARSE,
        LATENT,
        {"text_config": DENSE, "vision_config": {"depth": 2}},
        {"model_type": "wren"},
        {"peft_type": "LORA"},
        None,
    ],
)
def test_every_citation_and_input_resolves(examined, config):
    anatomy, dossier = examined(config, card="- Parameters: 7B\n- Context Length: 16K")
    cited = [name for make in ENTRIES if (entry := make(anatomy)) for name in entry.evidence]
    cited += [name for make in (*GRIDS, *PICTURES) if (block := make(anatomy)) for name in cited_by(block)]
    cited += [name for item in anatomy.evidence for name in item.inputs]
    assert set(cited) <= dossier.extended(computed=anatomy.evidence).evidence.keys()
    assert len({item.id for item in anatomy.evidence}) == len(anatomy.evidence)
    assert Anatomy.model_validate_json(anatomy.model_dump_json()) == anatomy


def test_values_stand_alone_rounded_and_exact(examined):
    anatomy, _ = examined(DENSE | {"num_key_value_heads": 1})
    assert said(anatomy, "calc.prev-parameters").startswith("Wren-1 has 86.8K parameters (86,848) in total")
    assert "is 0.5 times that of Wren-1, 256 bytes: 50.0% less" in said(anatomy, "calc.ratio-kv-per-token")


def test_identical_configs_are_a_finding(examined):
    anatomy, _ = examined(DENSE)
    assert "the architecture did not change" in said(anatomy, "calc.config-diff")
    assert parts.diff_grid(anatomy) is None
    assert "Highlighted" not in parts.architecture_picture(anatomy).caption


def test_the_picture_marks_what_changed(examined):
    anatomy, _ = examined(SPARSE | {"rope_theta": 5e5})
    words = list(etree.fromstring(parts.architecture_picture(anatomy).svg).itertext())
    assert [word for word in words if word.startswith(("new", "before", "changed"))] == ["changed: rope_theta", "new"]


def test_gaps_to_the_advertised_figures_are_flagged(examined):
    anatomy, _ = examined(BIG, card="- Parameters: 3.1B\n- Context Length: 256K")
    assert [claim.text for claim in anatomy.oddities] == [
        "Wren-2 has 3.1B parameters according to its card, but its config gives 5.47B.",
        "The card of Wren-2 gives a context length of 256K tokens, but its config stops at 65,536.",
    ]


def test_rounding_is_no_gap(examined):
    assert examined(BIG, card="- Parameters: 5.5B\n- Context Length: 64K")[0].oddities == []


def test_a_failed_header_falls_back_and_is_tried_again(examined, web):
    files = {"model.safetensors": safetensors(dense_tensors())}
    web.fail(r"\.safetensors", 503, headers={"Retry-After": "0"})
    anatomy, _ = examined(DENSE, files=files)
    assert (anatomy.release.sizing.basis, len(anatomy.gaps)) == ("config", 1)
    web.heal()
    anatomy, _ = examined(DENSE, files=files)
    assert (anatomy.release.sizing.basis, anatomy.gaps) == ("tensors", [])


def test_an_adapter_is_not_sized_or_compared_as_a_model(examined):
    weights = safetensors({"layers.0.q_proj.lora_A.weight": ("F32", (8, 64))})
    anatomy, _ = examined(
        None, files={"adapter_config.json": {"peft_type": "LORA"}, "adapter_model.safetensors": weights}
    )
    assert parts.size_entry(anatomy).text.startswith("512 parameters in the adapter alone")
    assert (anatomy.diff, parts.hardware_entry(anatomy)) == (None, None)


def test_an_embedding_model_keeps_no_cache(examined):
    assert examined(DENSE, pipeline_tag="feature-extraction")[0].release.sizing.cache is None


def test_wording():
    assert [count_text(count) for count in (999_600_000, 1_026e9)] == ["1B", "1.03T"]
    assert bytes_text(147_456) == "147 KB"
    assert [tokens_text(count) for count in (131072, 128000, 2**20, 514)] == ["128K", "128K", "1M", "514"]


def test_what_is_not_read_is_neither_absent_nor_a_change(examined):
    old = DENSE | {"model_type": "qwen3", "head_dim": 16, "num_nextn_predict_layers": 1}
    new = DENSE | {"model_type": "wren", "architectures": ["WrenForCausalLM"]}
    anatomy, _ = examined(new, old, card="It ships with multi-token prediction.")
    cells = {row[0].text: row[-1] for row in parts.architecture_grid(anatomy).rows}
    assert cells["Multi-token prediction"].text.startswith("mentioned in its card")
    assert not any(cell.bold for cell in cells.values())
    assert "Highlighted" not in parts.architecture_picture(anatomy).caption


def test_no_table_shows_the_predecessor_alone(examined):
    anatomy, _ = examined(None)
    assert anatomy.predecessor.outline and [make(anatomy) for make in GRIDS] == [None] * len(GRIDS)


def test_with_a_state_of_unknown_size_the_gpus_are_a_lower_bound(examined):
    anatomy = examined(DENSE)[0]
    assert "fits on" in parts.hardware_entry(anatomy).text
    sizing = anatomy.release.sizing
    sizing = sizing.model_copy(update={"cache": sizing.cache.model_copy(update={"state_left_out": True})})
    anatomy = anatomy.model_copy(update={"release": anatomy.release.model_copy(update={"sizing": sizing})})
    assert "needs at least 1 ×" in parts.hardware_entry(anatomy).text
    assert parts.context_entry(anatomy).text.endswith("a fixed state of unknown size")


def test_the_memory_table_names_gpus_only_if_it_counts_them(examined):
    anatomy, _ = examined(BIG)
    assert parts.memory_grid(anatomy).caption.startswith("Memory and GPUs")
    for model in anatomy.specimens:
        model.sizing.gpus.clear()
    assert "GPUs" not in parts.memory_grid(anatomy).caption
