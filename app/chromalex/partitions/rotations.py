"""Turns a partition of the chips around the hue circle (Regier, Kay and Khetarpal 2007)."""

from dataclasses import dataclass

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.color.chips import HUE_COLUMNS, chips
from chromalex.partitions.batch import W_ROUNDING, score_all
from chromalex.partitions.indices import is_fragment
from chromalex.partitions.objective import UNNAMED, Objective


@dataclass(frozen=True)
class Rotations:
    """The last axis of `w` and `change` follows `shifts`."""

    shifts: Ints
    w: Floats
    # Against the unrotated map. For a fragment, on only the chips that the two name.
    change: Floats

    @property
    def better(self) -> Ints:
        """How many rotations are better formed than the original."""
        return (self.change > W_ROUNDING).sum(axis=-1)

    @property
    def best_shift(self) -> Ints:
        return np.where(self.better > 0, self.shifts[self.change.argmax(axis=-1)], 0)


def rotation_shifts(step: int) -> Ints:
    """Shifts in hue columns, multiples of `step`: 0, up to +20, then from -19 up toward 0."""
    half = HUE_COLUMNS // 2
    return np.concatenate([np.arange(0, half + 1, step), -np.arange(step, half, step)[::-1]])


def rotate(labels: Ints, shifts: Ints) -> Ints:
    """Labels (..., 330) moved right by each shift, as (..., shifts, 330). The ten neutral chips stay."""
    table = chips()
    turned = (table.column - 1 - shifts[:, None]) % HUE_COLUMNS + 1
    return labels[..., table.grid[table.row, np.where(table.column > 0, turned, 0)]]


def score_rotations(objective: Objective, labels: Ints, step: int = 1) -> Rotations:
    """W at every rotation of each of `labels`, (..., 330).

    A partial map takes its gaps with it, so every rotation has as many chips in each category.
    """
    shifts = rotation_shifts(step)
    rotated = rotate(labels.astype(np.int16), shifts)
    w = score_all(objective, rotated)
    change, fragments = w - w[..., :1], is_fragment(labels)
    if fragments.any():
        change[fragments] = change_on_shared_chips(objective, rotated[fragments][:, :1], rotated[fragments])
    return Rotations(shifts, w, change)


def change_on_shared_chips(objective: Objective, labels: Ints, rotated: Ints) -> Floats:
    """For each row of `rotated`, its W less that of `labels`, both on the chips that the two name."""
    pairs = np.stack(np.broadcast_arrays(rotated, labels))
    after, before = score_all(objective, np.where((pairs != UNNAMED).all(axis=0), pairs, UNNAMED))
    return after - before
