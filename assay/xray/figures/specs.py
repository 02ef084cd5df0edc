"""What a model may say about a figure. It names parts and gives expressions; it never places or colours anything."""

from typing import Literal

from pydantic import BaseModel

from assay.evidence.prose import Sentence
from assay.render.charts import Tone
from assay.xray.examples.working import Step

Role = Literal["given", "baseline", "new"]
TONES: dict[Role, Tone] = {"given": "muted", "baseline": "second", "new": "accent"}
FILLS: dict[Role, Tone] = {"given": "panel", "baseline": "mark", "new": "tint"}
FOCUS: Tone = "third"
WIDTH = 500


class Box(BaseModel):
    name: str
    role: Role = "given"


class Arrow(BaseModel):
    start: str
    end: str


class Layout(BaseModel):
    rows: list[list[Box]]
    arrows: list[Arrow] = []


class Zoom(Layout):
    box: str


class Moment(BaseModel):
    boxes: list[str]
    label: str


class Diagram(Layout):
    kind: Literal["diagram"]
    zooms: list[Zoom] = []


class StepThrough(Layout):
    kind: Literal["steps"]
    steps: list[Moment]


class Slider(BaseModel):
    name: str
    symbol: str = ""
    label: str
    values: list[float]


class Series(BaseModel):
    label: str
    role: Role = "new"
    expression: str


class Computed(BaseModel):
    inputs: list[Step] = []
    slider: Slider | None = None
    series: list[Series]


class Plot(Computed):
    kind: Literal["plot"]
    x: Slider
    y_label: str
    log_x: bool = False
    log_y: bool = False


class HeatMap(Computed):
    kind: Literal["heat"]
    row_label: str = ""
    column_label: str = ""


class TokenStrip(Computed):
    kind: Literal["tokens"]
    tokens: list[str]


class Bar(BaseModel):
    cell: str
    role: Role = "baseline"


class Bars(BaseModel):
    kind: Literal["bars"]
    measure: str
    bars: list[Bar]


Spec = Diagram | StepThrough | Plot | HeatMap | TokenStrip | Bars


class Figure(BaseModel):
    spec: Spec
    caption: list[Sentence]


class Frame(BaseModel):
    label: str = ""
    svg: str


class Drawing(BaseModel):
    """Every state of a figure, drawn beforehand, so that the page only has to switch between them."""

    frames: list[Frame]
    control: Literal["none", "slider", "zoom", "steps"] = "none"
    control_label: str = ""
    formulas: list[str] = []
    """For a figure drawn from expressions: each series' label and TeX, and each constant."""
    is_illustration: bool = False
    is_made_up: bool = False
    """Whether the illustration rests on values that the writer typed."""
    evidence: list[str] = []
    transcript: str = ""
    statement: str = ""
    """What its own words assert, for the reviewer."""
