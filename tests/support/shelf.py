"""Invented releases for the library. Kite quotes Wren's MMLU lower than Wren's makers print it."""

from unittest.mock import patch

from assay.store.reports import save_report
from assay.store.runs import start_run
from assay.store.tables import ReportRow
from tests.support.dossiers import table
from tests.support.stages import research

WREN, KITE, TERN = "larkspur/Wren-2-Instruct", "skyward/Kite-3-Instruct", "saltmarsh/Tern-1-Instruct"


def card(name, licence, text, *rows):
    front = f"---\nlicense: {licence}\npipeline_tag: text-generation\n---\n"
    return f"{front}# {name}\n\n{text}\n\n## Evaluation\n\n{table(*rows)}"


CARDS = {
    WREN: card(
        "Wren-2",
        "mit",
        "Wren-2 was trained on 6.4 trillion tokens with marsh routing.",
        "Benchmark|Wren-2-Instruct|Owl-7-Chat",
        "MMLU (5-shot)|74.2|60.1",
        "GSM8K (8-shot)|86.4|70.0",
        "HumanEval (pass@1)|68.9|50.0",
    ),
    KITE: card(
        "Kite-3",
        "apache-2.0",
        "Kite-3 was trained on 9.1 trillion tokens with thermal attention.",
        "Benchmark|Kite-3-Instruct|Wren-2-Instruct",
        "MMLU (5-shot)|78.0|70.3",
        "GSM8K (0-shot)|90.1|-",
        "HumanEval (pass@1)|70.1|68.9",
        "IFEval|81.0|77.5",
    ),
    TERN: card(
        "Tern-1",
        "mit",
        "Tern-1 is a small assistant.",
        "Benchmark|Tern-1-Instruct|Owl-7-Chat",
        "MMLU (5-shot)|55.5|60.1",
        "HumanEval (pass@10)|88.0|61.0",
    ),
}


def research_quickly(model_id, out, **options):
    with patch("assay.release.bundle.to_pdf", return_value=b"%PDF-"):
        return research(model_id, out, no_llm=True, **options)


def file_report(store, run_id, subject, folder=None, kind="research", **details):
    """Straight into the store, with `details` as its metadata."""
    start_run(store, run_id, kind, subject, {})
    fields = {"subject": subject, "title": subject, "kind": "evidence", "folder": folder or f"/out/{subject}"}
    save_report(
        store, ReportRow(run_id=run_id, markdown="", details={"model_id": subject, **details}, **fields), [], []
    )
