"""Reading the shapes and the text of an exported figure."""

import re
from xml.etree import ElementTree

import numpy as np

SVG = "{http://www.w3.org/2000/svg}"


def parsed(answer):
    assert answer.headers["content-type"].startswith("image/svg+xml"), answer.text
    return ElementTree.fromstring(answer.content)


def texts(svg):
    return ["".join(text.itertext()) for text in svg.iter(f"{SVG}text")]


def dot_centers(svg):
    circles = (path for path in svg.iter(f"{SVG}path") if "A" in path.get("d", ""))
    return [tuple(map(float, re.findall(r"-?[\d.]+", path.get("transform"))[:2])) for path in circles]


def assert_table_is_drawn(figure):
    """Its table has the picture's points, curves and paints, and no others."""
    table, spec = figure.table(), figure.to_dict()
    assert len(table) and table.columns.is_unique and not {"x", "y"} & {*table}
    layers = {name: rows for name, rows in spec["datasets"].items() if name.startswith("panel")}

    def drawn(layer):
        return [row for name, rows in layers.items() if name.endswith(layer) for row in rows]

    if "drawn_in" in table:
        paints = {row["fill"] for row in drawn("rect") + drawn("point")}
        full = table[table["differs"].notna()] if "differs" in table else table
        assert {*full["drawn_in"].dropna()} <= paints
    if "chip" in table and "row" in table and "term" in table:
        tips = "\n".join(tip for panel in spec["usermeta"]["panels"] for tip in panel.get("tips", ()))
        assert not tips or all(term in tips for term in table["term"].dropna().unique())
    if "mark" not in table:
        return

    # Categories are drawn at their places and dodged, so values are matched along either axis.
    def among(values, pool):
        pool = np.unique(np.array(pool, dtype=float).round(9))
        return np.isin(np.array(values, dtype=float).round(9), pool)

    numbers = table.select_dtypes("number").astype(float)
    points = [row for row in drawn("point") if "tip" in row and row["tip"] != ""]
    curves = [row for row in drawn("line") if row["name"] is not None]
    listed = numbers.to_numpy().ravel()
    assert (among([p["x"] for p in points], listed) | among([p["y"] for p in points], listed)).all()
    for curve in curves:
        assert among(curve["y"], listed).any()
    on_page = [
        row[end]
        for layer in ("point", "rect", "rule")
        for row in drawn(layer)
        for end in ("x", "y", "x2", "y2")
        if end in row
    ]
    on_page += [value for row in drawn("line") + drawn("area") for value in row["y"]]
    for mark, rows in numbers.groupby(table["mark"]):
        if mark != "cell":
            assert among(rows.to_numpy(), on_page).any(axis=1).all(), mark
    assert (table["mark"] == "point").sum() <= len([row for row in drawn("point") if "tip" in row])
