from assay.release.gathering import competitors, framework_docs, licence, official_pages

MODEL = "quillon-ai/Egret-3"
CONFIG = {"model_type": "egret_moe", "architectures": ["EgretForCausalLM"], "hidden_size": 64}
CARD = "# Egret-3\n\nEgret-3 is a small model for long documents.\n\n"
NEWS = "Egret-3 was trained in two stages, and this text tells the story of both at some length. " * 8


def article(title, body=f"<p>{NEWS}</p>"):
    return f"<html><body><article><h1>{title}</h1>{body}</article></body></html>"


def held(found):
    return {holding.alias: holding for holding in found.holdings}


def texts(holding):
    return [passage.text for passage in holding.document.passages]


def test_the_readme_and_the_blog_post_give_what_the_card_lacks(web, run):
    links = "Read [an old post](https://quillon.ai/blog/egret-2), [a review](https://press.example/blog/egret-3) and "
    web.publish(MODEL, f"{CARD}{links}[our blog](https://quillon.ai/blog/egret-3).", CONFIG)
    web.add_github_file(MODEL, "README.md", CARD + NEWS)
    web.serve("quillon.ai/blog/egret-2", article("Egret-2"))
    web.serve("quillon.ai/blog/egret-3", article("Meet Egret 3"))
    found = held(run(official_pages, MODEL))
    assert texts(found["readme"]) == [NEWS.strip()]
    assert (found["blog"].source.title, found["blog"].subject) == ("Meet Egret 3", MODEL)
    assert not web.asked("press.example")


def test_a_readme_that_repeats_the_card_is_skipped(web, run):
    web.publish(MODEL, CARD + NEWS, CONFIG)
    web.add_github_file(MODEL, "README.md", CARD + NEWS)
    found = run(official_pages, MODEL)
    assert (found.holdings, found.notes[0]) == ([], "The GitHub README only repeats the card.")


def test_press_leads_to_the_post_and_is_not_itself_kept(web, run, settings):
    settings.searxng_url = "https://search.example"
    web.publish(MODEL, f"{CARD}Made by [us](https://quillon.ai).", CONFIG)
    web.serve("search.example/search", {"results": [{"url": "https://quillon-fans.example/egret-3"}]})
    link = f'<p>{NEWS}<a href="https://www.quillon.ai/p/7">Source</a></p>'
    web.serve("quillon-fans.example/egret-3", article("Egret-3 is here", link))
    web.serve("www.quillon.ai/p/7", article("Egret-3"))
    assert [holding.source.url for holding in run(official_pages, MODEL).holdings] == ["https://www.quillon.ai/p/7"]


def test_framework_docs_keep_only_what_is_about_this_model(web, run):
    web.publish(MODEL, CARD, CONFIG)
    web.add_github_file("vllm-project/recipes", "models/Quillon-AI/egret-3.yaml", "model:\n  gpus: 2\n")
    rows = "<tr><th>Architecture<th>LoRA<tr><td>EgretForCausalLM<td>yes<tr><td>LarkForCausalLM<td>no"
    web.serve("docs.vllm.ai/en/latest/models/supported_models/", article("Models", f"{NEWS}<table>{rows}</table>"))
    web.serve("docs.sglang.io/llms.txt", "- [Egret-3.5](/e35.md)\n- [Egret-3 VL](/vl.md)\n- [Egret-3 Usage](/e3.md)")
    web.serve("docs.sglang.io/e3.md", "Launch it with two workers.")
    body = f"<p>{NEWS}</p><h2>EgretConfig</h2><p>hidden_size defaults to 4096.</p>"
    web.serve("huggingface.co/docs/transformers/main/en/model_doc/egret-moe", article("Egret", body))
    found = held(run(framework_docs, MODEL))
    assert texts(found["vllm"]) == ["model: gpus: 2"]
    assert found["vllm-models"].document.tables[0].rows == [["EgretForCausalLM", "yes"]]
    assert texts(found["sglang"]) == ["Launch it with two workers."]
    assert texts(found["transformers"]) == [NEWS.strip()]
    assert {holding.source.tier for holding in found.values()} == {2}


def test_the_weights_licence_comes_before_the_codes(web, run):
    files = {"LICENSE-CODE": "For code.", "LICENSE-MODEL": "For weights.", "USE_POLICY.md": "Be kind."}
    web.publish(MODEL, CARD, CONFIG, files=files)
    found = held(run(licence, MODEL))
    assert (texts(found["licence"]), texts(found["use-policy"])) == (["For weights."], ["Be kind."])


def test_a_licence_is_followed_from_the_card_or_taken_from_its_standard_text(web, run):
    web.publish(MODEL, f"{CARD}## Licence\n\nSee [the terms](LICENSE).", CONFIG)
    web.add_github_file(MODEL, "LICENSE", "Linked terms.")
    assert texts(run(licence, MODEL).holdings[0]) == ["Linked terms."]
    web.publish(MODEL, f"---\nlicense: mit\n---\n{CARD}", CONFIG)
    assert "The Hub gives it as mit" in run(licence, MODEL).notes[0]
    web.add_github_file("spdx/license-list-data", "text/MIT.txt", "Standard terms.")
    (holding,) = run(licence, MODEL).holdings
    assert (texts(holding), holding.subject) == (["Standard terms."], None)


def test_peers_are_the_baselines_own_repos(web, run):
    table = (
        "| Benchmark | Egret-3 | Lark 2 9B | Kite-1 | Heron-2-8B |\n|-|-|-|-|-|\n| MMLU | 70.1 | 65.2 | 80.3 | 60.4 |"
    )
    web.publish(MODEL, CARD + table, CONFIG)
    web.publish("larkworks/Lark-2-9B", "The base model.", CONFIG, likes=900)
    web.publish("larkworks/Lark-2-9B-Instruct", "The tuned model.", CONFIG, likes=500)
    web.publish("someone/Lark-2-9B-Instruct", "A copy.", CONFIG, likes=600)
    web.publish("someone/Kite-1", "Only a tokenizer.", pipeline_tag=None)
    found = run(competitors, MODEL)
    assert [(h.alias, h.subject, texts(h)) for h in found.holdings] == [
        ("peer-lark-2-9b-instruct", "larkworks/Lark-2-9B-Instruct", ["The tuned model."])
    ]
    assert found.notes == ["The baseline Kite-1 has no card of its own on the Hub."]
