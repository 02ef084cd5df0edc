"""The digest as a report: for a folder, the screen and a letter."""

from pathlib import Path

from assay.evidence.model import Claim
from assay.evidence.report import Block, Bullets, Entry, Grid, Notice, Paragraph, Report, ReportSection
from assay.library.compare import ScoreRow
from assay.library.compare_page import row_label
from assay.library.digest import Digest, Item, Matchup
from assay.library.facts import FACTS
from assay.library.pages import cite, write_page
from assay.release.anatomy.wording import bytes_text, plural
from assay.reports.index import DIGESTS

COLUMNS = ("Repo created", "Parameters", "Fits on", "Licence")
MOST_NEW, MOST_CAUTIONS, MOST_EXAMPLES = 3, 2, 2
PAPER_REPORTS = {"xray": "X-Ray", "deepdive": "deep dive"}
NO_MODELS = "To see how these stand against your own models, name those with --running or in ASSAY_MY_MODELS."


def write_digest(digest: Digest, out: Path) -> Path:
    day = f"{digest.until.astimezone():%Y-%m-%d}"
    return write_page(out / DIGESTS / day, "digest", [day], digest_report(digest), {})


def digest_report(digest: Digest) -> Report:
    first, last = (f"{time.astimezone():%Y-%m-%d}" for time in (digest.since, digest.until))
    and_papers = f" and {plural(len(digest.papers), 'paper')}" if digest.papers else ""
    report = Report(
        title=f"Assay digest, {last}",
        subtitle=f"{plural(len(digest.releases), 'release')}{and_papers} researched since {first}",
        byline=f"You run {', '.join(digest.running)}" if digest.running else "",
    )
    report.sections = [ReportSection(title="At a glance", blocks=_overview(digest))]
    report.sections += [ReportSection(title=item.sheet.id, blocks=_blocks(item, report)) for item in digest.releases]
    if digest.papers:
        papers = [[Claim(text=f"{one.subject} ({PAPER_REPORTS.get(one.kind, one.kind)})")] for one in digest.papers]
        report.sections.append(ReportSection(title="Papers", blocks=[Bullets(items=papers)]))
    return report


def _overview(digest: Digest) -> list[Block]:
    rows = [[item.sheet.id, *(FACTS[label](item.sheet) or "unknown" for label in COLUMNS)] for item in digest.releases]
    grid = Grid(header=["Release", *COLUMNS], rows=[[Entry(text=text) for text in row] for row in rows])
    notices = [
        "" if rows else "No release was researched in this period.",
        NO_MODELS if rows and not (digest.running or digest.gaps) else "",
        f"{plural(digest.left_out, 'older report')} of the period did not fit." if digest.left_out else "",
    ]
    return [
        *([grid] if rows else []),
        *(Notice(text=text) for text in notices if text),
        *(Notice(text=gap, tone="warning") for gap in digest.gaps),
    ]


def _blocks(item: Item, report: Report) -> list[Block]:
    facts = (f"{label}: {text}." for label in ("Task", "Architecture", "Context") if (text := FACTS[label](item.sheet)))
    # Without a model, a technique's account is a long quotation.
    new = item.report.new[:MOST_NEW] if item.report.written_by_model else ["; ".join(item.report.new_names)]
    points = [[Claim(text=f"**New:** {text}")] for text in new if text]
    points += [[Claim(text=f"**Take care:** {text}")] for text in item.cautions[:MOST_CAUTIONS]]
    points += [_standing(item, matchup, report) for matchup in item.matchups]
    claims = [Claim(text=text) for text in facts]
    return [*([Paragraph(claims=claims)] if claims else []), *([Bullets(items=points)] if points else [])]


def _standing(item: Item, matchup: Matchup, report: Report) -> list[Claim]:
    tallies = {
        "ahead by more than noise": matchup.ahead,
        "behind by more than noise": matchup.behind,
        "level or within noise": matchup.close,
        "better, with the noise unknown,": matchup.higher,
        "worse, with the noise unknown,": matchup.lower,
    }
    counts = [f"{words} on {len(rows)}" for words, rows in tallies.items() if rows]
    total = plural(sum(map(len, tallies.values())), "comparable benchmark")
    verdict = (
        f"of {total}, it is {'; '.join(counts)}." if counts else "no score was read that both have in one setting."
    )
    claims = [Claim(text=f"**Against your {matchup.yours.name}:** {verdict}")]
    for label, rows in (("Ahead", matchup.ahead or matchup.higher), ("Behind", matchup.behind or matchup.lower)):
        claims += [_examples(label, rows, report)] if rows else []
    if item.sheet.memory_bytes and matchup.yours.memory_bytes:
        new, yours = bytes_text(item.sheet.memory_bytes), bytes_text(matchup.yours.memory_bytes)
        claims.append(Claim(text=f"It needs {new} of memory, against {yours}."))
    return claims


def _examples(label: str, rows: list[ScoreRow], report: Report) -> Claim:
    def relative_gap(row: ScoreRow) -> float:
        new, yours = (value.value for value in row.values)
        return abs(new - yours) / (max(abs(new), abs(yours)) or 1)

    widest = sorted(rows, key=relative_gap, reverse=True)[:MOST_EXAMPLES]
    scores = " and ".join(
        f"{row_label(row)} at {row.values[0].printed} against {row.values[1].printed}" for row in widest
    )
    evidence = [name for row in widest for value in row.values for name in cite(report, value.entry)]
    return Claim(text=f"{label} most on {scores}.", evidence=evidence)
