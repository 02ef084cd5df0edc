"""Each kind's rows and tables, from repos served on loopback."""

from dataclasses import replace

import pytest

from assay.context import open_context
from assay.release.anatomy import examine
from assay.release.kinds import profile_release
from assay.release.kinds.copies import list_gguf_files
from assay.release.kinds.files import checkpoints, default_checkpoint
from assay.release.kinds.serving import describe_serving
from assay.release.kinds.study import Study
from assay.release.scope import core_dossier, settle_scope
from assay.settings import Settings
from tests.support.model import Fault
from tests.support.stages import research

GB = 10**9
LLAMA = {
    "model_type": "llama",
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "vocab_size": 100,
    "torch_dtype": "bfloat16",
    "max_position_embeddings": 4096,
}
INDEX = {
    "_class_name": "MothPipeline",
    "transformer": ["diffusers", "MothTransformer2DModel"],
    "vae": ["diffusers", "AutoencoderKL"],
    "tokenizer": ["transformers", "T5Tokenizer"],
    "safety_checker": [None, None],
}


@pytest.fixture
def context(web):
    opened = open_context(Settings(), use_models=False)
    yield opened
    opened.store.close()


def studied(context, model_id):
    scope = settle_scope(context, model_id, with_papers=False)
    return Study(context, scope, core_dossier(context, scope), examine(context, scope))


def profile(context, model_id):
    study = studied(context, model_id)
    return profile_release(context, study.scope, study.dossier, study.anatomy)[0]


def rows(context, model_id):
    return {label: entry.text for label, entry in profile(context, model_id).rows.items()}


def report(model_id, tmp_path):
    published = research(model_id, tmp_path / "out", no_llm=True)
    assert published.state == "completed"
    return (published.folder / "research_report.md").read_text("utf-8")


def pipeline(web, model_id, created, layers, **files):
    files = {"model_index.json": INDEX, "transformer/config.json": {"num_layers": layers}, **files}
    web.publish(model_id, "# Moth\n\nIt makes pictures.", created=created, files=files, pipeline_tag="text-to-image")


def test_a_pipeline_is_compared_by_its_components(web, tmp_path):
    weights = {
        "transformer/model-00001-of-00002.safetensors": b"x" * 3000,
        "transformer/model-00002-of-00002.safetensors": b"x" * 2000,
        "transformer/model.fp16.safetensors": b"x" * 2500,
        "vae/model.safetensors": b"x" * 1000,
    }
    pipeline(web, "moth/Moth-Image-1", "2025-01-01", 15)
    pipeline(web, "moth/Moth-Image-2", "2026-01-01", 60, **weights)
    text = report("moth/Moth-Image-2", tmp_path)
    assert "`transformer/num_layers` went from `15` to `60`; vae: not compared" in text
    assert "6 KB as stored: transformer 5 KB, vae 1 KB" in text
    assert not any(words in text for words in ("did not change", "**Context**", "KV cache", "**Hardware**"))


def test_equal_components_are_named_and_no_more_is_claimed(web, context):
    pipeline(web, "moth/Moth-Image-1", "2025-01-01", 15)
    pipeline(web, "moth/Moth-Image-2", "2026-01-01", 15)
    changed = rows(context, "moth/Moth-Image-2")["What changed"]
    assert changed == "transformer: no config change; vae: not compared, for want of a config"


def test_shards_are_summed_only_when_all_are_there():
    files = {"a-00001-of-00002.gguf": 5, "a-00002-of-00002.gguf": 7, "b-00001-of-00002.gguf": 5}
    files |= {"m.onnx": 1, "m.onnx_data": 9, "unet/w.bin": 4, "unet/w.safetensors": 3}
    assert checkpoints({"c.gguf.part1of2": 2, "c.gguf.part2of2": 3})[0].size == 5
    sizes = {found.path: found.size for found in checkpoints(files)}
    assert sizes == {"a.gguf": 12, "b.gguf": None, "m.onnx": 10, "unet/w.bin": 4, "unet/w.safetensors": 3}
    assert default_checkpoint(files, "unet").path == "unet/w.safetensors"


def test_each_gguf_file_has_its_size_and_fit(web, context):
    web.publish("packer/Finch-30B-GGUF", "# Finch\n\nFiles.", gguf={"total": 30 * GB})
    study = studied(context, "packer/Finch-30B-GGUF")
    study.repo.files = {
        "Finch-Q4.gguf": 18 * GB,
        "BF16/Finch-BF16-00001-of-00002.gguf": 40 * GB,
        "BF16/Finch-BF16-00002-of-00002.gguf": 20 * GB,
        "mmproj-F32.gguf": 5 * GB,
        "draft.gguf": GB,
    }
    list_gguf_files(study)
    assert [[entry.text for entry in row] for row in study.profile.deployment[0].rows] == [
        ["`Finch-Q4.gguf`", "18 GB", "1 × RTX 4090 (24 GB)"],
        ["`Finch-BF16.gguf`", "60 GB", "1 × H100 (80 GB)"],
    ]
    assert study.profile.rows["Files"].text == "2 GGUF model files, from 18 GB to 60 GB"


def test_a_copy_names_its_original_and_quotes_only_its_own_warning(web, tmp_path):
    original = "# Finch-30B\n\nWarning: it may invent facts.\n\n| Benchmark | Finch-30B |\n|---|---|\n| MMLU | 80.1 |\n"
    web.publish("finch/Finch-30B", original, LLAMA)
    card = f"---\nbase_model: finch/Finch-30B\n---\n{original}\nA bug was fixed, so download the files again.\n"
    web.publish("packer/Finch-30B-GGUF", card, files={"Finch-30B-Q4.gguf": b"GGUF"})
    text = report("packer/Finch-30B-GGUF", tmp_path)
    assert "| **Original** | finch/Finch-30B" in text
    assert "| **Card's warning** | “A bug was fixed, so download the files again.”" in text
    assert "Take the card's scores as the original's" in text
    assert "| **New** |" not in text


def test_a_fine_tune_that_the_hub_calls_quantised_is_no_copy(web, context):
    web.publish("wren/Lens-L6-uncased", "# Lens\n\nA backbone.", LLAMA)
    tags = ["base_model:quantized:wren/Lens-L6-uncased"]
    web.publish("tern/all-Lens-L6-v2", "# Tuned\n\nText.", LLAMA | {"vocab_size": 120}, tags=tags)
    found = rows(context, "tern/all-Lens-L6-v2")
    assert "Original" not in found
    assert found["Against the base"] == "1 config change: `vocab_size` `100` → `120`"


def test_a_base_model_is_not_called_a_predecessor(web, tmp_path):
    web.publish("finch/Finch2-7B", "# Finch2\n\nA base model.", LLAMA, created="2024-01-01")
    web.publish("tern/Finch2-7B-Legal", "---\nbase_model: finch/Finch2-7B\n---\n# Legal\n\nFor law.", LLAMA)
    text = report("tern/Finch2-7B-Legal", tmp_path)
    assert "this report compares it with its base model" in text
    assert "is taken as the predecessor" not in text


def test_a_model_for_another_purpose_is_not_compared_with(web, context):
    web.publish("quill/Quill-R1", "# Quill-R1\n\nIt reasons.", LLAMA, created="2024-01-01")
    web.publish("quill/Quill-OCR", "# Quill-OCR\n\nIt reads pages.", LLAMA, pipeline_tag="image-text-to-text")
    assert studied(context, "quill/Quill-OCR").scope.predecessor is None


def test_an_adapter_gives_its_rank_and_base(web, context):
    config = {"peft_type": "LORA", "r": 16, "target_modules": ["v_proj", "q_proj"], "base_model_name_or_path": "a/B-7B"}
    web.publish("tern/Legal-LoRA", "# Legal\n\nFor law.", files={"adapter_config.json": config})
    assert rows(context, "tern/Legal-LoRA") == {
        "Base model": "a/B-7B, by the adapter's config",
        "Adapter": "`LORA`, rank 16, on `q_proj`, `v_proj`",
    }


@pytest.mark.parametrize(("last", "said"), [("Dense", "256 dimensions, pooled from the last token"), ("Router", None)])
def test_an_embedding_has_the_size_of_its_last_module(web, context, last, said):
    files = {
        "modules.json": [{"type": "st.Pooling", "path": "1_Pooling"}, {"type": f"st.{last}", "path": "2"}],
        "1_Pooling/config.json": {"word_embedding_dimension": 64, "pooling_mode_lasttoken": True},
        "2/config.json": {"out_features": 256},
    }
    web.publish("vole/Vole-Embed", "# Vole\n\nText.", LLAMA, files=files, pipeline_tag="sentence-similarity")
    assert rows(context, "vole/Vole-Embed").get("Embedding") == said


def test_speech_has_languages_and_a_window_only_where_the_model_is_bound_to_one(web, context):
    card = "---\nlanguage: [en, no]\n---\n# Wren\n\nIt transcribes."
    files = {"preprocessor_config.json": {"sampling_rate": 16000, "chunk_length": 30}}
    task = "automatic-speech-recognition"
    web.publish("wren/Wren", card, {"max_source_positions": 1500}, files=files, pipeline_tag=task)
    web.publish("lark/Lark", card, LLAMA, files=files, pipeline_tag=task)
    assert rows(context, "wren/Wren") == {
        "Languages": "Tagged on the card: en, no",
        "Audio input": "Sampled at 16,000 Hz, and read in windows of 30 seconds",
    }
    assert rows(context, "lark/Lark")["Audio input"] == "Sampled at 16,000 Hz"


SPEECH = """# Wren-ASR

It does not take audio of more than 20 minutes. It is fast.

Wren-ASR-7B takes 90 minutes at once.

Wren-Aligner-1B takes 5 minutes.
"""


@pytest.mark.parametrize(
    ("evidence", "quote", "said"),
    [
        ("card.1", "audio of more than 20 minutes", "“It does not take audio of more than 20 minutes.”"),
        ("card.1", "audio of more than 25 minutes", None),
        ("card.1", "It is fast.", None),
        ("card.2", "takes 90 minutes", None),
        ("card.3", "5 minutes", None),
        ("card.9", "20 minutes", None),
    ],
)
def test_a_model_only_points_at_the_cards_own_sentence(web, context, scripted, evidence, quote, said):
    web.publish("wren/Wren-ASR-1B", SPEECH, pipeline_tag="automatic-speech-recognition")
    gateway, _ = scripted(lambda _: {"answers": [{"label": "Audio length", "evidence": evidence, "quote": quote}]})
    assert rows(replace(context, gateway=gateway), "wren/Wren-ASR-1B").get("Audio length") == said


NEEDS = """# Finch

Finch-70B needs 160 GB of VRAM. Finch-8B needs 40 GB of VRAM.

```bash
vllm serve lab/Finch-8B-FP8 --served-model-name Finch-8B
```

```bash
export MODE=1

vllm serve lab/Finch-8B \\
  --tensor-parallel-size 2
```
"""


def test_a_failed_call_leaves_the_plain_sentence(web, context, scripted):
    web.publish("lab/Finch-8B", NEEDS, LLAMA)
    gateway, _ = scripted(lambda _: Fault(500))
    found = rows(replace(context, gateway=gateway), "lab/Finch-8B")
    assert found["Card on hardware"] == "“Finch-8B needs 40 GB of VRAM.”"


def test_the_makers_needs_and_commands_stand_beside_the_estimate(web, tmp_path):
    web.publish("lab/Finch-8B", NEEDS, LLAMA)
    recipe = "variants:\n  default:\n    vram_minimum_gb: 48\nguide: |\n  ```\n  vllm serve lab/Finch-8B -tp 4\n  ```\n"
    web.add_github_file("vllm-project/recipes", "models/lab/Finch-8B.yaml", recipe)
    text = report("lab/Finch-8B", tmp_path)
    assert "export MODE=1\n\nvllm serve lab/Finch-8B \\\n  --tensor-parallel-size 2\n```" in text
    assert "\nvllm serve lab/Finch-8B -tp 4\n```" in text
    assert "Finch-8B-FP8" not in text
    assert "This estimate is less than vLLM's recipe asks for" in text
    assert "| **vLLM's recipe** | At least 48 GB of GPU memory" in text


@pytest.mark.parametrize(
    ("card", "said"),
    [
        ("# Finch\n\nThe data set is licensed under CC-BY.", "Not identified"),
        (
            "---\nlicense: mit\n---\n# Finch\n\n## License\n\nThe weights are under the Finch Research License.",
            "mit. The card adds: “The weights are under the Finch Research License.”",
        ),
    ],
)
def test_the_licence_row_is_the_weights(web, tmp_path, card, said):
    web.publish("lab/Finch-8B", card, LLAMA)
    assert f"| **Licence** | {said}" in report("lab/Finch-8B", tmp_path)


def test_hardware_tables_give_this_releases_row_and_not_its_training(web, context):
    table = "| Model | GPUs used |\n|---|---|\n| Finch-8B | {} x H100 |\n| Finch-70B | 8 x H100 |\n"
    web.publish("lab/Finch-8B", f"# Finch\n\n## Training\n\n{table.format(64)}\n## Serving\n\n{table.format(1)}", LLAMA)
    (grid,) = profile(context, "lab/Finch-8B").deployment
    assert [row[1].text for row in grid.rows] == ["Model: Finch-8B; GPUs used: 1 x H100"]


def test_the_hardware_that_trained_it_is_no_need(web, context):
    web.publish("lab/Finch-8B", "# Finch-8B\n\n## Training\n\n### Hardware\n\n- GPU memory: 640 GB\n", LLAMA)
    assert "Card on hardware" not in rows(context, "lab/Finch-8B")


@pytest.mark.parametrize(("steps", "shown"), [(1, True), (40, False)])
def test_the_cards_example_is_shown_whole_or_not_at_all(web, context, steps, shown):
    example = 'import finch\nmodel = finch.load("lab/Finch-8B")\n\n' + "\n".join(["model.step()"] * steps)
    web.publish("lab/Finch-8B", f"# Finch\n\n```python\n{example}\n```\n", LLAMA)
    study = studied(context, "lab/Finch-8B")
    describe_serving(study)
    assert [block.text.strip() for block in study.profile.deployment] == [example] * shown
