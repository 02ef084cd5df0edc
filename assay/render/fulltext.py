"""A source's full text as it was read, with the evidence id of each part."""

from assay.evidence.dossier import Holding
from assay.evidence.inline import printable


def full_text(holding: Holding) -> str:
    """Plain text, so that nothing in a source is live in a viewer."""
    source = holding.source
    facts = {"Title": source.title, "Address": source.url, "Revision": source.revision, "SHA-256": source.sha256}
    parts = ["\n".join(f"{name}: {value}" for name, value in facts.items() if value)]
    context = ""
    for evidence in holding.evidence():
        if evidence.kind == "cell":
            continue
        if evidence.context != context and (context := evidence.context):
            parts.append(f"== {context} ==")
        parts.append(f"[{evidence.id}] {evidence.text}")
    if references := holding.document.references:
        parts += ["== References ==", "\n".join(reference.text for reference in references)]
    return printable("\n\n".join(parts)) + "\n"
