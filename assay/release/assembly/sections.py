"""The report's sections. Each is its checked prose, or else quotations, followed by what code worked out."""

from collections import defaultdict
from collections.abc import Iterable

from assay.evidence.exhibits import draft_blocks, exhibit
from assay.evidence.model import Claim
from assay.evidence.prose import AuditRow
from assay.evidence.report import APPENDIX, Block, Bullets, Notice, Paragraph, ReportSection
from assay.release import anatomy, triangulation
from assay.release.assembly.first_page import panel
from assay.release.assembly.headlines import Headline, headlines_grid
from assay.release.assembly.material import Material
from assay.release.assembly.pictures import main_figure, score_pictures, timeline_picture
from assay.release.assembly.quoting import Quoter
from assay.release.assembly.score_sections import score_sections
from assay.release.assembly.techniques import inherited_grid, new_grid, nothing_new
from assay.release.gates import VERIFICATION
from assay.release.retrieval.briefs import Brief
from assay.release.synthesis.notes import Technique
from assay.release.triangulation.prose import text_scores_grid
from assay.release.triangulation.wording import listed
from assay.store.database import Store

UNVERIFIED = "The prose written for this section could not be verified, so it quotes the sources instead."

NO_PAPER = "Assay read no technical report on this release, so it can say little of how it was made."
# Rules skim, and pictures and linked pages may go unread, so the report never says that the sources lack something.
NOT_IDENTIFIED = "No {} was identified in the text that was read."
NO_LIMITATIONS = NOT_IDENTIFIED.format("statement of limitations") + " The makers may still give some."
FOR_REFERENCE = "What stands behind the report's comparisons, in full."
MOST_ODDITIES = 5


class Sections:
    def __init__(self, store: Store, material: Material) -> None:
        self._store, self._material = store, material
        self._quoter = Quoter(material)
        found = material.measures.triangulation
        self._scores = score_sections(
            found,
            material.dossier,
            stands_in=material.scope.lineage.relation != "predecessor",
            only=material.measures.main_tables() if material.prose("benchmarks") else None,
        )
        self._shown = triangulation.covered_tables(found, material.dossier)  # so that no writer shows one again
        self._unread: list[Block | None] = []  # notices on pictures, which wait for the end where tables give scores

    def summary(self) -> list[ReportSection]:
        gaps = _gaps(self._material.failed)
        gaps += [Notice(text=f"Gap: the models could not {loss}.", tone="warning") for loss in self._material.losses]
        if not self._material.scope.papers:
            gaps.append(Notice(text=NO_PAPER))
        news = [Notice(text=text) for text in self._material.notices]
        body = self._body("summary")
        lede = 1 if self._material.prose("summary") else 0  # the thesis comes before the facts
        return [_section("Executive Summary", [*news, *body[:lede], panel(self._material), *gaps, *body[lede:]])]

    def whats_new(self) -> list[ReportSection]:
        material = self._material
        new = material.notes.new
        planned = [technique for technique in new if technique.key in material.drafts]
        taught = planned or new
        diff = material.measures.anatomy.diff
        is_telling = not material.written or bool(diff and (diff.identical or diff.same_architecture))
        opening: list[Block | None] = [_paragraph(material.stated("calc.config-diff")) if is_telling else None]
        opening.append(new_grid(material) or Notice(text=f"{nothing_new(material)}."))
        details = [_section(technique.title, self._body(technique.key, technique), level=2) for technique in taught]
        return [_section("What's New in This Release", opening), *details]

    def architecture(self) -> list[ReportSection]:
        found, prose = self._anatomy_to_tabulate(), self._body("architecture")
        drawn = anatomy.architecture_picture(self._material.measures.anatomy)
        blocks = [
            drawn,
            *prose,
            None if self._material.prose("architecture") and drawn else self._main_figure(of_design=True),
            *self._material.measures.profile.architecture,
            anatomy.architecture_grid(found),
            anatomy.parameters_grid(found),
        ]
        return [
            _section("Architecture Deep Dive", blocks, NOT_IDENTIFIED.format("account of the architecture")),
            *([] if self._material.prose("architecture") else [self._inherited()]),
            _section("How it was trained", self._body("training"), level=2),
            _section("What the code adds to the paper", self._material.code, level=2),
        ]

    def benchmarks(self, graded: list[Headline]) -> list[ReportSection]:
        material = self._material
        found = material.measures.triangulation
        in_sentences = text_scores_grid(found, beside_prose=bool(material.prose("benchmarks")))
        opening: list[Block | None] = [*self._body("benchmarks"), in_sentences]
        compared = any(section.blocks for section in self._scores.body)
        if not (compared and material.prose("benchmarks")):  # else the writer has shown the pictures that matter
            for block in score_pictures(self._store, material.dossier, self._shown):
                (self._unread if compared and isinstance(block, Notice) else opening).append(block)
            opening.append(self._main_figure(of_design=False))
        if whose := material.measures.profile.rows.get("Scores"):
            opening.insert(0, Notice(text=f"{whose.text}."))
        absent = "The tables follow." if compared else NOT_IDENTIFIED.format("table of this model's scores")
        return [
            _section("Benchmark Analysis", opening, absent),
            *self._scores.body,
            _section("Claims and Evidence", [headlines_grid(graded)], level=2),
        ]

    def deployment(self) -> list[ReportSection]:
        material, found = self._material, self._anatomy_to_tabulate()
        facts = [claim for name in ("task", "licence", "gated") for claim in material.stated(f"calc.hub-{name}")]
        blocks = [
            None if material.prose("deployment") else _paragraph(facts),
            *self._body("deployment"),
            *material.measures.profile.deployment,
            *(
                [anatomy.memory_grid(found), None if material.prose("deployment") else anatomy.memory_picture(found)]
                if material.measures.profile.estimated
                else []
            ),
        ]
        return [_section("Deployment and Use Cases", blocks, NOT_IDENTIFIED.format("advice on deployment"))]

    def lineage(self) -> list[ReportSection]:
        material = self._material
        steps = [material.stated(name) for name in material.measures.ancestry.steps]
        blocks = [
            *self._body("lineage"),
            timeline_picture(material),
            Bullets(items=steps) if len(steps) > 1 else None,
            None if material.prose("lineage") else _paragraph(material.stated("calc.lineage")),
        ]
        return [_section("Lineage and Competitors", blocks, NOT_IDENTIFIED.format("predecessor or peer"))]

    def limitations(self, audit: list[AuditRow]) -> list[ReportSection]:
        material = self._material
        odd = _bullets(material.measures.own_oddities[:MOST_ODDITIES])
        notices = [Notice(text=text) for text in _method(material, audit)]
        return [
            _section("Limitations & Caveats", self._body("limitations"), NO_LIMITATIONS),
            _section("What does not add up", [odd], level=2),
            _section(VERIFICATION, [*notices, *self._unread], level=2),
        ]

    def appendix(self) -> list[ReportSection]:
        measures = self._material.measures
        further = [_bullets([*measures.own_oddities[MOST_ODDITIES:], *measures.triangulation.rival_oddities])]
        parts = [
            _section("What changed in the config", [anatomy.diff_grid(measures.anatomy)], level=2),
            *([self._inherited()] if self._material.prose("architecture") else []),
            *self._scores.appendix,
            _section(
                "Further disagreements", [*further, *triangulation.conflict_grids(measures.triangulation)], level=2
            ),
        ]
        return [_section(APPENDIX, [], FOR_REFERENCE), *parts] if any(part.blocks for part in parts) else []

    def _inherited(self) -> ReportSection:
        return _section("Inherited techniques", [inherited_grid(self._material)], level=2)

    def _anatomy_to_tabulate(self) -> anatomy.Anatomy:
        """Without a predecessor whose column would only repeat this model's."""
        found = self._material.measures.anatomy
        return found.model_copy(update={"predecessor": None}) if found.diff and found.diff.identical else found

    def _body(self, key: str, technique: Technique | None = None) -> list[Block]:
        material = self._material
        if draft := material.prose(key):
            return draft_blocks(self._store, material.dossier, draft, self._shown)
        quotes = self._quoter.technique(technique) if technique else self._quoter.part(key)
        return [Notice(text=UNVERIFIED), *quotes] if material.written and key in material.drafts else quotes

    def _main_figure(self, *, of_design: bool) -> Block | None:
        """The paper's main figure goes with the architecture if it shows that, and else with the results."""
        name, shows_design = main_figure(self._material.dossier)
        if name is None or shows_design != of_design or name in self._shown:
            return None
        self._shown.add(name)
        return exhibit(self._store, self._material.dossier, name)


def reading_warnings(material: Material) -> list[str]:
    own = material.dossier.about(material.dossier.model_id)
    return list(dict.fromkeys(warning for holding in own for warning in holding.document.warnings))


def _gaps(failed: list[Brief]) -> list[Notice]:
    """Clusters that failed for one cause share a notice."""
    clusters: dict[str, list[str]] = defaultdict(list)
    for brief in failed:
        clusters[brief.error].append(brief.cluster)
    return [
        Notice(text=f"Gap: the {listed(names)} cluster{'s' * (len(names) > 1)} failed. {error}", tone="warning")
        for error, names in clusters.items()
    ]


def _authorship(material: Material, audit: list[AuditRow]) -> str:
    if audit:
        published = [row for row in audit if row.outcome == "published"]
        matched = sum(row.verdict == "supported" for row in published)
        return (
            f"Written claims checked: {len(audit):,}. Published: {len(published):,}. Code matched {matched:,} of those "
            "to the sources, and the rest have a model's review alone."
        )
    if material.drafts:
        return "The model gave no usable prose. Code computed the figures, and chose the quotations by rule."
    return (
        "No model wrote or judged any of this. Code computed the figures, chose the quotations by rule, and "
        "picked out by rule what the makers present as new."
    )


def _method(material: Material, audit: list[AuditRow]) -> list[str]:
    texts = [_authorship(material, audit)]
    independent = any(row.score.whose == "own" for row in material.measures.triangulation.independent)
    texts[0] += " Assay ran no benchmark: scores are as the sources print them"
    texts[0] += ", and only those marked independent come from a leaderboard." if independent else "."
    measures, absent = material.measures, [*material.scope.notes]
    if not material.written:  # what code could not work out, a writer may have, from the text
        absent += [*measures.anatomy.release.sizing.notes, *measures.anatomy.gaps, *measures.profile.gaps]
    if not material.written and (warnings := reading_warnings(material)):
        absent += [warnings[0], *["The file audit.json lists more that could not be read."] * (len(warnings) > 1)]
    return [text for text in [*texts, " ".join(absent), " ".join(material.remarks)] if text]


def _paragraph(claims: list[Claim]) -> Paragraph | None:
    return Paragraph(claims=claims) if claims else None


def _bullets(claims: list[Claim]) -> Bullets | None:
    return Bullets(items=[[claim] for claim in claims]) if claims else None


def _section(title: str, blocks: Iterable[Block | None], absent: str = "", level: int = 1) -> ReportSection:
    """One that is left without blocks is dropped later, unless `absent` says what to print."""
    present: list[Block] = [block for block in blocks if block]
    return ReportSection(title=title, level=level, blocks=present or [Notice(text=absent)] * bool(absent))
