"""Files about the colors themselves: CIELAB points, and priors over the chips."""

import numpy as np

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.io.chip_codes import chip_indices
from chromalex.io.observations import Points, Prior
from chromalex.io.records import Records
from chromalex.io.rows import Rows

_LAB_RANGES = {"L": (0, 100), "a": (-200, 200), "b": (-200, 200)}


def read_points(rows: Rows) -> Records:
    numbers = {axis: rows.numbers(axis) for axis in _LAB_RANGES}
    for axis, (low, high) in _LAB_RANGES.items():
        # Conversions overshoot white a little.
        outside = (numbers[axis] < low - 0.5) | (numbers[axis] > high + 0.5)
        rows.refuse(outside, rows.column(axis), f"is not a CIELAB {axis}*, which runs from {low} to {high}.")
    points = Records({}, numbers)[rows.kept]
    if len(points) > 1 and 0 < np.abs(list(points.numbers.values())).max() <= 1.01:
        raise InputError(
            f"{rows.table.label}: every coordinate is within ±1, as in Oklab. Give CIELAB, with L* to 100."
        )
    return points


def as_points(records: Records) -> Points:
    return Points(np.column_stack([records.numbers[axis] for axis in _LAB_RANGES]))


def read_prior(rows: Rows) -> Records:
    probability = rows.numbers("probability")
    rows.refuse(probability < 0, rows.column("probability"), "is negative, so it is not a probability.")
    if rows.has("chip"):
        chip, _ = chip_indices(rows, "chip")
    elif rows.kept.sum() == CHIP_COUNT:
        chip = np.cumsum(rows.kept) - 1
        rows.notes.append("There is no column of chips, so the rows were read in WCS chip-number order.")
    else:
        rows.lacks("chip", f", or give exactly {CHIP_COUNT} rows in chip-number order")
    return Records({}, {"chip": chip, "probability": probability})[rows.kept]


def as_prior(records: Records, notes: list[str]) -> Prior:
    times = np.bincount(records.numbers["chip"], minlength=CHIP_COUNT)
    if times.max() > 1:
        raise InputError(f"chip: chip {times.argmax() + 1} has {times.max()} probabilities. Give it one.")
    weights = np.bincount(records.numbers["chip"], records.numbers["probability"], CHIP_COUNT)
    if weights.sum() <= 0:
        raise InputError("probability: every value is 0. Give at least one chip some weight.")
    if not times.all():
        notes.append(f"{np.count_nonzero(times == 0)} chips are not listed, and have probability 0.")
    if not np.isclose(weights.sum(), 1, rtol=1e-3):
        notes.append(f"The weights add up to {weights.sum():g}, and were scaled to add up to 1.")
    return Prior(weights / weights.sum())
