"""Whole reports of a release whose scores are in a picture."""

import io
import json

import pytest
from PIL import Image

from tests.support.model import Fault, ScriptedModel
from tests.support.stages import research
from tests.support.writer import heron_writer

MODEL = "larkspur/Wren-2-8B"
CARD = "# Wren-2-8B\n\nWren-2-8B achieves state-of-the-art performance on MMLU among open models.\n\n![]({})\n"


@pytest.fixture(autouse=True)
def no_typesetting(monkeypatch):
    monkeypatch.setattr("assay.release.bundle.to_pdf", lambda *_: b"%PDF-")


def image(form="PNG"):
    saved = io.BytesIO()
    Image.new("RGB", (60, 30), "teal").save(saved, form)
    return saved.getvalue()


def report(folder, model=MODEL, **options):
    published = research(model, folder, mode="quick", **options)
    text, metadata = ((published.folder / name).read_text("utf-8") for name in ("research_report.md", "metadata.json"))
    return published, text, json.loads(metadata)["scores"]


def reader(request):
    """It misreads one digit the second time."""
    if "columns" not in request.fields:
        return heron_writer(request)
    wren, mmlu, gsm8k = ({"name": name, "detail": ""} for name in ("Wren-2-8B", "MMLU", "GSM8K"))
    if "row for each model" in request.prompt:
        return {"title": "", "columns": [mmlu, gsm8k], "rows": [{"heading": wren, "values": ["71.5", "80.8"]}]}
    rows = [{"heading": mmlu, "values": ["71.5"]}, {"heading": gsm8k, "values": ["80.3"]}]
    return {"title": "", "columns": [wren], "rows": rows}


def test_what_two_readings_agree_on_is_a_score_that_opens_the_picture(web, monkeypatch, tmp_path):
    web.publish(MODEL, CARD.format("./figures/bench.webp"), files={"figures/bench.webp": image("WEBP")})
    monkeypatch.setenv("ASSAY_FAST_SEES_IMAGES", "true")
    with ScriptedModel(reader) as model:
        model.configure(monkeypatch)
        published, text, scores = report(tmp_path)

    assert [(s["benchmark"], s["value"], s["own"], s["read_from"]) for s in scores] == [("MMLU", 71.5, True, "picture")]
    looks = [request.prompt for request in model.requests if "(image)" in request.prompt]
    assert len(set(looks)) == 2 and not any("71.5" in prompt for prompt in looks)
    assert "because the readings differ: 1" in text and "80.3" not in text
    cards = (published.folder / "research_report.html").read_text("utf-8").split("<template")[1:]
    assert any("71.5" in card and "data:image/png" in card for card in cards)


def test_a_model_that_fails_leaves_the_picture_shown(web, monkeypatch, tmp_path):
    web.publish(MODEL, CARD.format("bench.png"), files={"bench.png": image()})
    monkeypatch.setenv("ASSAY_FAST_SEES_IMAGES", "true")
    with ScriptedModel(lambda asked: Fault(400) if "(image)" in asked.prompt else heron_writer(asked)) as model:
        model.configure(monkeypatch)
        _, text, scores = report(tmp_path)
    assert scores == [] and "not read, because the model failed" in text and "figures/card-f1.png" in text


@pytest.mark.parametrize(
    "address",
    [
        "bench.png#center",
        "https://github.com/larkspur/wren/blob/main/bench.png?raw=true",
        "https://cdn.example/eval.png",
    ],
)
def test_without_a_model_the_picture_is_shown_as_not_read(web, tmp_path, address):
    web.publish(MODEL, CARD.format(address), files={"bench.png": image()})
    web.add_github_file("larkspur/wren", "bench.png", image())
    web.serve("cdn.example/eval.png", image("JPEG"))
    published, text, _ = report(tmp_path, no_llm=True)
    assert (published.folder / "figures/card-f1.png").read_bytes().startswith(b"\x89PNG")
    assert "It was not read" in text and "| not checked |" in text and "no evidence given" not in text


def test_a_picture_that_cannot_be_fetched_gives_its_address(web, tmp_path):
    web.publish(MODEL, CARD.format("https://cdn.example/bench.png"))
    published, text, _ = report(tmp_path, no_llm=True)
    assert published.state == "completed"
    assert "could not be fetched" in text and "https://cdn.example/bench.png" in text


@pytest.mark.parametrize(("address", "shown"), [("bench.png", True), ("../bench.png", False)])
def test_a_local_card_shows_only_pictures_in_its_folder(web, tmp_path, address, shown):
    folder = tmp_path / "Wren-2-8B"
    folder.mkdir()
    (folder / "README.md").write_text(CARD.format(address))
    (folder / address).write_bytes(image())
    published, _, _ = report(tmp_path / "out", folder, no_llm=True)
    assert (published.folder / "figures/card-f1.png").exists() == shown
