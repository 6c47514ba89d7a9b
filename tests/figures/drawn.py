"""Reading the shapes and the text of an exported figure."""

import re
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"


def parsed(answer):
    assert answer.headers["content-type"].startswith("image/svg+xml"), answer.text
    return ElementTree.fromstring(answer.content)


def texts(svg):
    return ["".join(text.itertext()) for text in svg.iter(f"{SVG}text")]


def dot_centers(svg):
    circles = (path for path in svg.iter(f"{SVG}path") if "A" in path.get("d", ""))
    return [tuple(map(float, re.findall(r"-?[\d.]+", path.get("transform"))[:2])) for path in circles]
