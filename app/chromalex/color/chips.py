"""The 330 chips of the World Color Survey."""

import csv
from dataclasses import dataclass
from functools import cache

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.assets import asset_path

CHIP_COUNT = 330
ROWS = "ABCDEFGHIJ"
HUE_COLUMNS = 40


@dataclass(frozen=True)
class Chips:
    """Every field is in chip-number order: chip number n is index n - 1."""

    number: Ints
    row: Ints  # 0 for A (white) to 9 for J (black)
    column: Ints  # 0 for the neutrals, then 1 (2.5R) to 40 (10RP)
    munsell: tuple[str, ...]
    lab: Floats  # under illuminant C
    hex: tuple[str, ...]
    in_gamut: Bools
    grid: Ints  # 10 by 41: the index of the chip in each cell, or -1


@cache
def chips() -> Chips:
    """Returns the chips, as `data/chips.csv` has them."""
    with asset_path("data", "chips.csv").open(encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file))
    row = np.array([ROWS.index(record["row"]) for record in records])
    column = np.array([int(record["column"]) for record in records])
    grid = np.full((len(ROWS), HUE_COLUMNS + 1), -1)
    grid[row, column] = np.arange(CHIP_COUNT)
    table = Chips(
        number=np.array([int(record["number"]) for record in records]),
        row=row,
        column=column,
        munsell=tuple(record["munsell"] for record in records),
        lab=np.array([[float(record[axis]) for axis in "Lab"] for record in records]),
        hex=tuple(record["hex"] for record in records),
        in_gamut=np.array([record["in_gamut"] == "true" for record in records]),
        grid=grid,
    )
    for array in (table.number, row, column, table.lab, table.in_gamut, grid):
        array.flags.writeable = False
    return table
