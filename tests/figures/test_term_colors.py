"""No two terms share a color, and their names do not overprint."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import chromalex
from chromalex import figures as f
from chromalex.color.display import srgb_to_lab
from chromalex.color.distinct import LEAST_APART, distinct_colors
from chromalex.color.palette import Palette
from chromalex.figures.records import table_of
from chromalex.figures.text import text_width
from chromalex.memory.figures.parts import category_colors
from chromalex.memory.stimuli import CategoryView
from chromalex.partitions.description import describe_categories


def assert_apart(colors):
    levels = np.array([list(bytes.fromhex(color[1:])) for color in colors]) / 255
    assert pdist(srgb_to_lab(levels)).min() > 0.99 * LEAST_APART, colors


def test_every_shipped_language_has_a_color_for_each_term():
    languages = chromalex.run("languages").languages
    assert sum(each.source == "wcs" for each in languages) == 110
    for language in languages:
        assert_apart(language.colors)


@pytest.mark.parametrize("k", [11, 30, 100])
def test_categories_with_about_the_same_centroid_are_told_apart(k):
    assert_apart([each.hex for each in describe_categories(Palette.wcs(), np.arange(330) % k)])


def test_only_a_color_that_clashes_is_moved_and_only_once():
    moved = distinct_colors(["#008000", "#018000", "#0000ff"])
    assert (moved[0], moved[2]) == ("#008000", "#0000ff")
    assert distinct_colors(moved) == moved
    assert len(set(distinct_colors(["#808080"] * 1000))) == 1000


@pytest.mark.parametrize("palette", [Palette.wcs(), Palette(Palette.wcs().lab[:60] + 3)])
def test_a_stored_map_whose_terms_share_a_color_is_drawn_with_one_each(palette):
    chart = f.color_map(palette, [at % 3 for at in range(len(palette))], ["#336699"] * 3, list("xyz"))
    legend = {key.label: key.color for key in chart.keys}
    assert chart.legend and list(legend) == list("xyz")
    assert_apart(legend.values())
    assert dict(table_of(chart.records())[["term", "drawn_in"]].to_numpy()) == legend


def test_a_prediction_paints_terms_as_the_language_map_does():
    predicted, language = chromalex.run("predict", language="wcs-21"), chromalex.run("language", id="wcs-21")
    assert [each.hex for each in predicted.categories] == language.colors


def test_categories_on_a_wheel_have_colors_whatever_their_names():
    assert_apart(
        category_colors([CategoryView(name=f"w{n}", mean=n, sd=1, prior=1, hex=None) for n in range(30)])
    )


@pytest.mark.parametrize("name", ["bias", "categories"])
def test_long_names_at_close_prototypes_do_not_overprint(name):
    names = [f"the {word} color of leaves after the first rain" for word in ("pale", "deep", "dull")]
    categories = [{"name": each, "mean": 0.5 + at / 100, "sd": 0.1} for at, each in enumerate(names)]
    result = chromalex.run("reconstruct", preset="english", categories=categories)
    assert_apart([each.hex for each in result.categories])
    spec = result.plot(name).to_dict()
    shown = [
        row for row in spec["datasets"]["panel0_text"] if row["text"][:3] == "the" and row["opacity"] == 1
    ]
    spans = [
        (row["dx"] + side * text_width(row["text"], row["fontSize"]) / 2) for row in shown for side in (-1, 1)
    ]
    assert len(shown) == 3
    assert all(a < b for a, b in pairwise([0, *spans, spec["usermeta"]["panels"][0]["width"]]))
