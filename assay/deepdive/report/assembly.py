"""The report tree: TL;DR, Setup, a chapter an innovation, cross-cutting findings and open questions."""

from assay.deepdive.model import Finding
from assay.deepdive.report.chapter import FLAGS, FURTHER, Chapters
from assay.deepdive.report.results import Results
from assay.deepdive.report.wording import Wording, counted, heading_of, marked, split
from assay.deepdive.study import Study
from assay.deepdive.words import repeats
from assay.evidence.dossier import Dossier
from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Grid, Notice, Paragraph, Report, ReportSection
from assay.render.citations import with_evidence

HEADLINES = 5
CROSS_CUTTING_DETAILS = 8
SCAN_ONLY = (
    "This is a scan, not a model's analysis. It lists details that a search of the paper's text did not find: the "
    "paper may still give one in a picture or in other words. Equations were not compared with code."
)
KEY = "HIGH: seen in code. MEDIUM: the paper's text and equations agree. LOW: from a figure, or from unclear code."
ORIGINS = {"authors": "The authors'.", "third party": "A third party's.", "unknown": "Unknown."}
CHOICES = {"focus": "Named with `--focus`", "user": "Confirmed by you", "rank": "The top-ranked, taken without asking"}


def build_report(study: Study, results: Results) -> tuple[Report, Dossier]:
    told_in_full = [finding for finding in results.findings if finding.kind in FLAGS]
    wording = Wording(study, results.pairing.origin, told_in_full)
    chapters, claims = Chapters(wording, results), results.claims
    sections = [_summary(wording, results), _setup(wording, results)]
    innovations = zip(claims.innovations, results.specifications, results.code_map.innovations, strict=True)
    for number, parts in enumerate(innovations, 1):
        sections += chapters.chapter(number, *parts)
    weighty, minor = results.omitted(None)
    told, untold = split(weighty, CROSS_CUTTING_DETAILS)
    sections += [*_cross_cutting(wording, results, told), _questions(wording, results)]
    sections += _further(wording, [*untold, *chapters.left_over, *minor])
    sections += wording.links.appendix()
    code = results.pairing.code
    report = Report(
        title=f"{'Deep dive' if study.has_model else 'Code scan'}: {study.paper.title}",
        subtitle=f"The code of {code.name}, read against the paper",
        sections=sections,
        links=wording.links.addresses,
    )
    dossier = wording.cited.dossier()
    return with_evidence(report, dossier), dossier


def _summary(wording: Wording, results: Results) -> ReportSection:
    study, findings = wording.study, results.findings
    blocks: list[Block] = [] if study.has_model else [Notice(text=SCAN_ONLY)]
    if study.gaps:
        gaps = "; ".join(study.gaps_with_causes())
        blocks.append(Notice(text=f"No usable model reply was had for: {gaps}. Rules stood in there.", tone="warning"))
    if rejected := "; ".join(results.review.rejected):
        text = f"Nothing that the model said about these passed the checks, so they were only scanned: {rejected}."
        blocks.append(Notice(text=text, tone="warning"))
    located = [found.innovation for found in results.code_map.innovations if found.spans]
    absent = [found.innovation for found in results.code_map.innovations if not found.spans]
    differing, omitted = (len({f.summary for f in findings if f.kind == kind}) for kind in ("discrepancy", "omitted"))
    unmatched = len({finding.summary for finding in findings if finding.kind == "unmatched"})
    tally = counted(omitted, "detail") + " not found in the paper"
    sentences = [
        located and f"Located in the code: {'; '.join(located)}.",
        absent and f"Not found in it: {'; '.join(absent)}.",
        f"The comparison found {counted(differing, 'discrepancy', 'discrepancies')} and {tally}."
        if study.has_model and (differing or not (study.gaps or rejected))
        else f"The scan lists {counted(omitted, 'detail')} that a search did not find in the paper's text.",
        unmatched and f"Check {counted(unmatched, 'more detail')} against the paper, which may give something else.",
    ]
    blocks.append(Paragraph(claims=[Claim(text=text) for text in sentences if isinstance(text, str)]))
    headlines, _ = split([finding for finding in findings if finding.kind in ("discrepancy", "omitted")], HEADLINES)
    return ReportSection(title="TL;DR", blocks=blocks + wording.bullets(headlines, in_full=False))


def _setup(wording: Wording, results: Results) -> ReportSection:
    study, pairing, claims = wording.study, results.pairing, results.claims
    source, code = pairing.paper.source, pairing.code
    version = [f"arXiv:{source.arxiv_id}" if source.arxiv_id else source.url.removeprefix("file:"), source.revision]
    edition = [
        code.version and f"version {code.version}",
        code.revision and f"commit `{code.revision[:12]}`",
        code.committed and f"of {code.committed}",
        code.changed and f"with {counted(len(code.changed), 'file')} changed since",
    ]
    facts = {
        "Paper": ", ".join(filter(None, [*version, f"published {source.published}" if source.published else ""])),
        "Code": code.url or code.name,
        "Revision": " ".join(part for part in edition if isinstance(part, str)) or "Not under version control",
        "Whose code": f"{ORIGINS[pairing.origin]} {pairing.origin_reason}",
        "Innovations": CHOICES[claims.chosen_by],
        "Edited files": ", ".join(f"`{name}`" for name in results.honoured),
        "Confidence": KEY,
    }
    said = pairing.origin_lines
    cited = {"Whose code": [wording.cited.cite(said.file, said.line, said.end_line)]} if said else {}
    rows = [[Entry(text=key), Entry(text=text, evidence=cited.get(key, []))] for key, text in facts.items() if text]
    blocks: list[Block] = [Grid(header=["Item", "Value"], rows=rows, layout="facts")]
    if withdrawal := pairing.paper.source.withdrawal:
        blocks.append(Notice(text=withdrawal, tone="warning"))
    if pairing.mismatch:
        follows = f" The checklists follow the {claims.authority}." if study.has_model else ""
        blocks.append(Notice(text=f"{pairing.mismatch} Differences may be later changes.{follows}", tone="warning"))
    if unread := pairing.paper.document.warnings:
        blocks.append(Notice(text=f"Not all of the paper could be read: {' '.join(unread[:3])}", tone="warning"))
    return ReportSection(title="Setup", blocks=blocks)


def _cross_cutting(wording: Wording, results: Results, omitted: list[Finding]) -> list[ReportSection]:
    steps = [wording.sentences(step) for step in results.said("step", None)]
    parts: dict[str, list[Block]] = {
        "Discrepancies": [
            block for found in results.found("discrepancy", None) for block in wording.discrepancy(found)
        ],
        "To check against the paper": wording.unmatched([f for f in results.findings if f.kind == "unmatched"]),
        heading_of(omitted): wording.bullets(omitted),
        "Not found in this code": wording.bullets(results.found("missing", None)),
        "Reproduction checklist": [Bullets(items=steps)] if steps else [],
    }
    sections = [ReportSection(title=title, level=2, blocks=blocks) for title, blocks in parts.items() if blocks]
    return [ReportSection(title="Cross-cutting findings", blocks=[] if sections else [Notice(text="None.")]), *sections]


def _further(wording: Wording, findings: list[Finding]) -> list[ReportSection]:
    blocks = [block for found in findings if found.kind == "discrepancy" for block in wording.discrepancy(found)]
    if omitted := [found for found in findings if found.kind != "discrepancy"]:
        blocks.append(wording.table(omitted, f"{heading_of(omitted)}."))
    return [ReportSection(title=FURTHER, blocks=blocks)] if blocks else []


def _questions(wording: Wording, results: Results) -> ReportSection:
    asked = [statement for statement in results.review.statements if statement.kind == "question"]
    # Comparisons run apart, so two may ask one thing.
    items = [wording.sentences(s) for n, s in enumerate(asked) if not any(repeats(s.text, e.text) for e in asked[:n])]
    for found in results.code_map.innovations:
        if not found.spans:
            items.append([Claim(text=marked(f"Is {found.innovation} implemented in another repository?", "LOW"))])
        elif found.confidence == "LOW":
            text = f"Is `{found.spans[0].symbol}` really {found.innovation}? If not, correct `code_map.json`."
            items.append([Claim(text=marked(text, "LOW"))])
    if not any(span.role == "settings" for span in results.code_map.setup):
        text = "Which settings does a training run use? None was traced. Name their lines in `code_map.json`."
        items.append([Claim(text=marked(text, "LOW"))])
    return ReportSection(title="Open questions", blocks=[Bullets(items=items) if items else Notice(text="None.")])
