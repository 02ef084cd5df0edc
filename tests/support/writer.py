"""A scripted model that reads and writes about the invented Heron-2 release, mostly truthfully."""

import re

FIGURE = re.compile(r"(?<= )\d+(?:[,.]\d+)*(?:%| trillion)?")
FALSE_SCORE = "Heron-2-8B-Instruct scores 91.37 on MMLU."
MISLEADING = "Windowed layers make the model forget nothing at all."
ANALOGY = "Think of a reader who keeps only the last few pages open."
CACHE = "At a context of 131,072 tokens, TWA reduces the key-value cache by 73% compared with full attention."
HOURS = "Pre-training took 410,000 GPU hours."
BOAST = "reduces the key-value cache by 73%"
TOKENS = "Heron-2 was pre-trained on 9.5 trillion tokens."


def cite(prompt, words):
    """The id of the first passage in the prompt that holds these words."""
    return re.findall(rf"^\[([\w.-]+)\] [^\n]*{re.escape(words)}", prompt, re.M)[:1]


def sentence(text, evidence=(), basis="stated"):
    """Each figure is bound to the first place that the sentence cites."""
    marked = FIGURE.sub(rf"[[\g<0>|{evidence[0]}]]", text) if evidence else text
    return {"text": marked, "evidence": list(evidence), "basis": basis}


def reading(request):
    sources = request.prompt.partition("<sources>")[2]
    passages = re.findall(r"^\[([\w.-]+)\] ([A-Z][^\n|$]{30,}?\.)(?: |$)", sources, re.M)
    findings = [
        {"text": text, "evidence": [name], "topic": "training" if "train" in text else "architecture"}
        for name, text in passages
    ]
    lie = {"text": FALSE_SCORE, "evidence": [name for name, _ in passages[:1]], "topic": "benchmarks"}
    return {"findings": [*findings, lie], "unconfirmed": ["The data mix is not given."]}


def techniques():
    def technique(name, acronym, text):
        summary = sentence(text, ["card.1"])
        return {"name": name, "acronym": acronym, "status": "invented", "area": "architecture", "summary": summary}

    return [
        technique("Tidal Window Attention", "TWA", "Three layers in four attend to only the last 4,096 tokens."),
        technique("Paired Query Attention", "PQA", "Query heads share keys."),
        technique("Zibbleform Routing", "", "It routes."),
    ]


def analysis(request):
    reasons = [sentence(CACHE, cite(request.prompt, "73%"))]
    verdict = {"quote": BOAST, "evidence": "card.1", "reasons": reasons, "ruling": "holds only if"}
    thesis = {"sentences": [sentence(TOKENS, ["card.2"])], "section": "Tidal Window Attention", "share": 100}
    return {"techniques": techniques(), "verdicts": [verdict], "thesis": [thesis]}


def asked_for(request):
    """The numbers and titles of a writer's sections."""
    return re.findall(r"^(\d+)\. (.*), in about \d+ words", request.prompt, re.M)


def writing(request):
    return {"sections": [{"number": int(n), **section(request, title)} for n, title in asked_for(request)]}


def section(request, title):
    if not title.startswith("Tidal"):
        return {"paragraphs": [{"sentences": [sentence(TOKENS, ["card.2"])]}]}
    first = [sentence(ANALOGY, basis="explanation"), sentence(CACHE, cite(request.prompt, "73%"))]
    second = [sentence(TOKENS, ["card.2"]), sentence(MISLEADING, basis="inferred"), sentence("That is the point.")]
    third = [sentence("Heron-2 was pre-trained on 19.5 trillion tokens.", ["card.2"])]
    paragraphs = [{"sentences": first, "show_evidence": cite(request.prompt, "softmax")}]
    return {"paragraphs": [*paragraphs, {"sentences": second}, {"sentences": third}]}


def review(request):
    numbered = re.findall(r"^(\d+)\. (.*)", request.prompt.partition("<draft>")[2], re.M)
    rejected = [{"sentence": int(number), "reason": "It misleads."} for number, text in numbered if MISLEADING in text]
    return {"accepted": [int(number) for number, text in numbered if MISLEADING not in text], "rejected": rejected}


def rulings(request):
    numbers = re.findall(r"^(\d+)\. ", request.prompt.partition("<statements>")[2], re.M)
    return {"accepted": [int(number) for number in numbers]}


def repairs(request):
    """Mends the wrong figure, and leaves the misleading sentence as it was."""
    faults = request.prompt.partition("<paragraphs>")[2]
    wrong = re.findall(r"Paragraph (\d+)\n[^\n]*19\.5 trillion", faults)
    mended = sentence("Its pre-training covered 9.5 trillion tokens.", ["card.2"])
    return {"repairs": [{"paragraph": int(number), "sentences": [mended]} for number in wrong]}


def gaps(request):
    return {
        "findings": [{"text": HOURS, "evidence": cite(request.prompt, "410,000") or ["card.3"], "topic": "training"}]
    }


def edit(request):
    """Works the missing finding in after the first paragraph."""
    evidence = re.findall(r"\[\[410,000[^|]*\|([\w.-]+)\]\]", request.prompt.partition("<missing_findings>")[2])
    return {"changes": [{"paragraph": 1, "action": "add after", "sentences": [sentence(HOURS, evidence[:1])]}]}


def glossary(_):
    definition = sentence("Attention that looks at recent tokens only, in most layers.", basis="explanation")
    return {"entries": [{"term": "TWA", "full_name": "Tidal Window Attention", "definition": [definition]}]}


def no_layer_plan(request):
    lists = ("figures", "mixers", "blocks", "no_effect_on_cache", "places")
    return {field: [] if field in lists else "" for field in request.fields} | {"can_tell": False}


STAGES = {
    "can_tell": no_layer_plan,
    "unconfirmed": reading,
    "thesis": analysis,
    "sections": writing,
    "entries": glossary,
    "cannot_tell": rulings,
    "stranded": review,
    "repairs": repairs,
    "changes": edit,
    "predecessor": lambda request: {"predecessor": request.properties["predecessor"]["enum"][0]},
    "findings": gaps,
    "scores": lambda _: {"scores": []},
    "tables": lambda _: {"tables": []},
    "answers": lambda _: {"answers": []},
}


def heron_writer(request):
    """The script for a ScriptedModel. The first of a reply's fields that is listed above names its stage."""
    stage = next((stage for field, stage in STAGES.items() if field in request.fields), None)
    return stage(request) if stage else request.nothing_found()
