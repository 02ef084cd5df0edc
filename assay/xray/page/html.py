"""The X-Ray page. Every state of every figure is in it, drawn by code; its one script only switches between them."""

import re
from collections.abc import Sequence
from importlib.resources import files

from assay.evidence.model import Claim
from assay.evidence.report import Block, Report
from assay.render.charts.canvas import PALETTE
from assay.render.citations import Citations
from assay.render.html.body import tag
from assay.render.html.cards import Cards
from assay.render.html.page import ScreenBody
from assay.render.html.text import Typesetter, literal
from assay.xray.examples.working import Row
from assay.xray.page.blocks import About, Drawn, Panel, Step, Symbols, Worked, grade_tags
from assay.xray.words import Words

_OWN_STYLE = re.compile(r"<style>.*?</style>")
_TONES = "".join(f".f-{tone}{{fill:var(--{tone})}}.s-{tone}{{stroke:var(--{tone})}}" for tone in PALETTE)
_TEX_TOKEN = re.compile(r"\\[A-Za-z]+|[^\s{}\\]")
_WORDS_IN_TEX = re.compile(r"\\(?:begin|end)\{\w+\}|(?<![_^{])\\(?:mathrm|text|operatorname)\{[a-z]{3,}\}")


def to_html(report: Report, words: Words, *, is_written: bool = True) -> str:
    assets = files("assay.xray.page") / "assets"
    styles, script = ((assets / name).read_text("utf-8") for name in ("xray.css", "xray.js"))
    return _Page(report, words).page([_TONES, styles], [script], index="../index.html", adapts=is_written)


class _Glossing(Typesetter):
    """Math opens the meanings of the symbols in it."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.cards = Cards(report, self)
        self.meanings: dict[str, str] = {}
        self._keys: dict[tuple[str, str], str] = {}
        self._within = False

    def math(self, latex: str, *, display: bool = False) -> str:
        html = super().math(latex, display=display)
        if self._within:
            return html
        rest, found = _spelled(latex), []
        for tex in sorted(self.meanings, key=len, reverse=True):
            rest, count = re.subn(rf"(?<![_^]){re.escape(_spelled(tex))}(?= )(?! _)", " ·", rest + " ")
            found += [tex] * bool(count and _spelled(tex))
        keys = " ".join(self._key(tex) for tex in self.meanings if tex in found)
        return f'<span class="glossed" tabindex="0" data-cards="{keys}">{html}</span>' if keys else html

    def _key(self, tex: str) -> str:
        entry = (tex, self.meanings[tex])
        if entry not in self._keys:
            self._within = True
            self._keys[entry] = self.cards.add(tag("p", f"{self.math(tex)}&emsp;{self.text(entry[1])}", "gloss"))
            self._within = False
        return self._keys[entry]


def _spelled(tex: str) -> str:
    """Its tokens, each after a space, so that `W_{0}` is `W_0` and `r` is not found in `\\frac`."""
    return "".join(f" {token}" for token in _TEX_TOKEN.findall(_WORDS_IN_TEX.sub("", tex)))


def _about(block: object) -> str:
    if not isinstance(block, About):
        return ""
    return "".join(f' data-{name}="{literal(getattr(block, name))}"' for name in About.model_fields)


class _Page(ScreenBody):
    def __init__(self, report: Report, words: Words) -> None:
        super().__init__(Citations(report))
        self.typesetter = self._glossing = _Glossing(report)
        self.text, self.cards, self._words = self.typesetter.text, self._glossing.cards, words

    def sections(self) -> list[str]:
        parts: list[str] = []
        steps = []
        for heading, section in zip(self.headings, self.report.sections, strict=False):
            # A letter may mean something else in another section, or another paper.
            self._glossing.meanings = {
                tex: meaning for b in section.blocks if isinstance(b, Symbols) for tex, meaning in b.meanings.items()
            }
            abouts = filter(None, map(_about, section.blocks))
            title = self._heading(heading).replace("<h2", f"<h2{next(abouts, '')}", 1)
            body = "\n".join(map(self.block, section.blocks))
            if isinstance(section, Step):
                steps.append(len(parts))
                parts.append(f'<details class="step"><summary>{title}</summary>{body}</details>')
            else:
                parts.append(title + body)
        if steps:
            parts.insert(steps[0], tag("p", self._words["steps"], "panel-title"))
        self._glossing.meanings = {}
        return [*parts, self._heading(self.headings[-1]) + self.bibliography()]

    def grades(self, claims: Sequence[Claim]) -> list[str]:
        return grade_tags(claims, self._words)

    def block(self, block: Block) -> str:
        match block:
            case Drawn():
                html = self._figure_block(block)
            case Worked():
                html = self._worked(block)
            case Panel():
                html = self._panel(block)
            case _:
                html = super().block(block)
        return f"<div{_about(block)}>{html}</div>" if isinstance(block, About) else html

    def _figure_block(self, drawn: Drawn) -> str:
        drawing = drawn.drawing
        frames = "".join(
            f'<div class="frame" data-label="{literal(frame.label)}"{" hidden" * (number != drawn.first)}>'
            f"{_OWN_STYLE.sub('', frame.svg)}</div>"
            for number, frame in enumerate(drawing.frames)
        )
        caption = self._caption(self._number("Figure"), drawn.caption, self._cite(drawn.evidence))
        if drawing.is_illustration:
            formulas = "".join(tag("p", self.text(formula)) for formula in drawing.formulas)
            caption += tag("details", tag("summary", drawn.disclaimer(self._words)) + formulas, "small")
        return tag(
            "figure",
            tag("div", frames, f"frames by-{drawing.control}")
            + tag("div", self._controls(drawn), "controls")
            + caption,
        )

    def _controls(self, drawn: Drawn) -> str:
        drawing, words = drawn.drawing, self._words
        label = literal(drawing.frames[drawn.first].label)
        match drawing.control:
            case "slider":
                slider = f'<input type="range" max="{len(drawing.frames) - 1}" value="{drawn.first}" autocomplete="off"'
                name = self.text(drawing.control_label)
                return f'<label>{name} {slider} aria-valuetext="{label}"></label><output>{label}</output>'
            case "zoom":
                names = [words["whole"], *(words["inside"].format(frame.label) for frame in drawing.frames[1:])]
                return "".join(
                    f'<button data-frame="{number}" aria-pressed="{str(not number).lower()}">{literal(name)}</button>'
                    for number, name in enumerate(names)
                )
            case "steps":
                back = f'<button data-move="-1" aria-disabled="true">{words["back"]}</button>'
                return f'{back}<button data-move="1">{words["next"]}</button><output class="told">{label}</output>'
        return ""

    def _worked(self, worked: Worked) -> str:
        def rows(title: str, listed: list[Row], classes: str) -> str:
            lines = (tag("li", tag("span", self.text(row.label)) + self._in_parts(row.tex)) for row in listed)
            return tag("div", tag("p", self.text(title), "track-title") + tag("ul", "".join(lines)), classes)

        working = worked.working
        title = tag("p", f"{self._words['example']} · {self.text(working.title)}", "panel-title")
        inputs = rows(self._words["inputs"], working.inputs, "inputs")
        tracks = rows(working.baseline.label, working.baseline.rows, "baseline")
        tracks += rows(working.method.label, working.method.rows, "method")
        end = super().block(worked) + tag("p", self._words["made_up"], "small")
        return tag("div", title + inputs + tag("div", tracks, "tracks") + end, "worked")

    def _in_parts(self, tex: str) -> str:
        """The result may go on a line of its own."""
        at = max(tex.rfind(" = "), tex.rfind(r" \approx "))
        return tag("div", "".join(self.typesetter.math(part, display=True) for part in (tex[:at], tex[at:])), "drawing")

    def _panel(self, panel: Panel) -> str:
        heads = [tag("span", column, "column") for column in panel.columns] or [""]
        rows = [
            tag("dt", self.text(label))
            + "".join(tag("dd", head + self._sentences(c)) for head, c in zip(heads, cells, strict=True) if c)
            for label, cells in panel.rows()
        ]
        listed = tag("dl", "".join(tag("div", row) for row in rows), "compared" if panel.columns else "")
        return tag("div", tag("p", panel.title, "panel-title") + listed, "panel")
