"""A partition as results show it: its categories, their colors, and the points they hold."""

from typing import Any

import numpy as np
import pandas as pd

from chromalex.arrays import Ints
from chromalex.color.chips import chips
from chromalex.color.distinct import distinct_colors
from chromalex.color.palette import Palette, chip_places
from chromalex.partitions.summary import canonical, centroids, nearest
from chromalex.schema import Record
from chromalex.tables import frame


class PartitionCategory(Record):
    label: int
    size: int
    centroid: list[float]
    """The mean of its points in CIELAB, by their weights if they have any."""
    hex: str
    """The color of the chip nearest to the centroid, or one like it if another category has that."""
    nearest_chip: int


class PalettePoint(Record):
    lab: list[float]
    hex: str


def lightest_first(palette: Palette, labels: Ints) -> Ints:
    """Categories renumbered from 0, none empty, from the lightest centroid to the darkest."""
    labels = canonical(labels)
    lightness = centroids(palette.lab, labels, palette.weights)[:, 0]
    return np.argsort(-lightness, kind="stable").argsort()[labels]


def describe_categories(palette: Palette, labels: Ints) -> list[PartitionCategory]:
    """Gives each category's size, centroid and color. Labels run from 0, with none empty."""
    centers = centroids(palette.lab, labels, palette.weights)
    sizes, shown_as = np.bincount(labels).tolist(), nearest(centers, Palette.wcs().under(palette.white).lab)
    colors = distinct_colors([chips().hex[chip] for chip in shown_as])
    return [
        PartitionCategory(label=label, size=size, centroid=center, hex=colors[label], nearest_chip=chip + 1)
        for label, (size, center, chip) in enumerate(
            zip(sizes, centers.tolist(), shown_as.tolist(), strict=True)
        )
    ]


def describe_points(palette: Palette) -> list[PalettePoint] | None:
    """Lists a palette's colors, unless they are the chips, which a client already has."""
    if palette.grid is not None:
        return None
    pairs = zip(palette.lab.tolist(), palette.hex, strict=True)
    return [PalettePoint(lab=lab, hex=color) for lab, color in pairs]


def point_table(points: list[PalettePoint] | None, **columns: list[Any]) -> pd.DataFrame:
    """A row for each point, or each chip, with its entry in every column."""
    if points is None:
        places = chip_places()
    else:
        places = pd.DataFrame([point.lab for point in points], columns=list("Lab"))
        places.insert(0, "point", places.index + 1)
    return places.assign(**columns)


def category_table(categories: list[PartitionCategory]) -> pd.DataFrame:
    """Tabulates the categories, with each centroid as `L`, `a` and `b`."""
    return with_lab_columns(frame(categories), "centroid")


def with_lab_columns(table: pd.DataFrame, triples: str) -> pd.DataFrame:
    """The table with the columns `L`, `a` and `b` in place of its column of CIELAB triples."""
    return table.drop(columns=triples).join(pd.DataFrame(table[triples].tolist(), columns=list("Lab")))
