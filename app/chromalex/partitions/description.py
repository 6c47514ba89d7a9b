"""A partition as results show it: its categories, their colors, and the points they hold."""

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import ROWS, chips
from chromalex.color.display import lab_to_hex
from chromalex.partitions.problem import Palette
from chromalex.partitions.summary import canonical, centroids, nearest
from chromalex.result import Table
from chromalex.schema import Record


class PartitionCategory(Record):
    label: int
    size: int
    centroid: list[float]
    """The mean of its points, in CIELAB."""
    hex: str
    """The color of the chip nearest to the centroid."""
    nearest_chip: int


class PalettePoint(Record):
    lab: list[float]
    hex: str


def lightest_first(lab: Floats, labels: Ints) -> Ints:
    """Categories renumbered from 0, none empty, from the lightest centroid to the darkest."""
    labels = canonical(labels)
    return np.argsort(-centroids(lab, labels)[:, 0], kind="stable").argsort()[labels]


def describe_categories(lab: Floats, labels: Ints) -> list[PartitionCategory]:
    """Labels run from 0, with none empty."""
    centers = centroids(lab, labels)
    sizes, shown_as = np.bincount(labels).tolist(), nearest(centers, chips().lab).tolist()
    return [
        PartitionCategory(
            label=label, size=size, centroid=center, hex=chips().hex[chip], nearest_chip=chip + 1
        )
        for label, (size, center, chip) in enumerate(zip(sizes, centers.tolist(), shown_as, strict=True))
    ]


def describe_points(palette: Palette) -> list[PalettePoint] | None:
    """None for the chips, which a client has from /chips."""
    if palette.is_chips:
        return None
    pairs = zip(palette.lab.tolist(), lab_to_hex(palette.lab), strict=True)
    return [PalettePoint(lab=lab, hex=color) for lab, color in pairs]


def lab_columns(lab: list[float]) -> dict[str, float]:
    return dict(zip("Lab", lab, strict=True))


def point_table(points: list[PalettePoint] | None, **columns: list[int]) -> Table:
    """A row for each point, or each chip, with its entry in every column."""
    rows: Table
    if points is None:
        rows = [
            {"chip": index + 1, "row": ROWS[row], "column": int(column), "munsell": munsell}
            for index, (row, column, munsell) in enumerate(
                zip(chips().row, chips().column, chips().munsell, strict=True)
            )
        ]
    else:
        rows = [{"point": index + 1, **lab_columns(point.lab)} for index, point in enumerate(points)]
    return [row | {name: values[index] for name, values in columns.items()} for index, row in enumerate(rows)]


def category_table(categories: list[PartitionCategory]) -> Table:
    return [each.model_dump(exclude={"centroid"}) | lab_columns(each.centroid) for each in categories]
