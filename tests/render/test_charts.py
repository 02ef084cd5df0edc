import math
from xml.etree import ElementTree

import pytest

from assay.render import charts
from assay.render.charts import Axis, Box, Event, Group, Interval, Series

AWKWARD = "<script>a & b\x00</script> " + "long-name " * 30


def draw(label):
    return [
        charts.line_chart(label, [Series(label, [(1, 0), (10, 5), (100, math.inf)])], Axis(log=True), Axis(log=True)),
        charts.interval_chart(label, [Interval(label, 2, 1, 3), Interval("b", math.nan), Interval("c", 0)]),
        charts.timeline_chart(label, [Event(label, label, label, highlight=True), Event("", "b")]),
        charts.stack_diagram(label, [Box(label, label, True, label), Group(label, [[Box("a"), Box(label)]])]),
    ]


def texts(svg):
    return list(ElementTree.fromstring(svg).iterfind(".//{*}text"))


@pytest.mark.parametrize("svg", draw(AWKWARD), ids=["line", "interval", "timeline", "stack"])
def test_awkward_labels_stay_text_and_stay_inside(svg):
    assert "<script" not in svg
    assert any("<script>" in (text.text or "") for text in texts(svg))
    for text in texts(svg):
        width = charts.text_width(text.text or "", float(text.get("font-size")))
        left = float(text.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        assert 0 <= left <= charts.WIDTH - width


def test_charts_of_nothing_are_still_drawings():
    empty = [charts.line_chart("t", [], Axis(), Axis(log=True)), charts.interval_chart("t", [])]
    for svg in [*empty, charts.timeline_chart("t", []), charts.stack_diagram("t", [])]:
        assert float(ElementTree.fromstring(svg).get("height")) > 0


def test_only_an_interval_that_leaves_out_zero_is_coloured():
    svg = charts.interval_chart("t", [Interval("a", 2, 1, 3), Interval("b", 4, -1, 9), Interval("c", -3, -5, -1)])
    tones = {text.text: text.get("class") for text in texts(svg)}
    assert (tones["+2"], tones["+4"], tones["−3"]) == ("f-gain", "f-muted", "f-loss")


def test_lines_that_end_together_keep_their_names_apart():
    svg = charts.line_chart("t", [Series(name, [(0, 0), (1, 1)]) for name in ("old", "new")], Axis(), Axis())
    heights = {text.text: float(text.get("y")) for text in texts(svg)}
    assert abs(heights["old"] - heights["new"]) >= charts.LABEL
