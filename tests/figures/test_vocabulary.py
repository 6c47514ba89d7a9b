import re
from xml.etree import ElementTree

import pytest

from chromalex import figures as f
from chromalex.figures.chart import specification
from tests.figures.drawn import texts


@pytest.mark.parametrize("y", [[], [5], [0, 0], [None, None], [1, None, 3], [-1e-9, 1e-9], [1e15, 2e15]])
def test_marks_draw_empty_flat_and_gappy_data(y):
    x, names = range(len(y)), [f"name {index}" for index in range(len(y))]
    marks = [
        f.line(x, y),
        f.dots(x, y, error=1),
        f.band(x, 0, y),
        f.bars(names, y, error=1),
        f.histogram(range(len(y) + 1), [each or 0 for each in y]),
        f.heatmap(names, ["row"], [y], f.Ramp(0, 3)),
        [f.segments(x, y, y, x, arrow=True), f.labels(x, y, names), f.rule_y(y, text="here")],
    ]
    chart = f.panels([(f"Panel {index}", f.plot(mark)) for index, mark in enumerate(marks)], min_width=200)
    svg = f.Figure(specification(chart, 720), "Odd data").svg()
    root = ElementTree.fromstring(svg)
    assert not re.search("NaN|Infinity|undefined", svg)
    assert root.get("width") == "720"
    assert "Panel 6" in texts(root)
