"""Ties a certificate's coordinates to known colors, which is what establishes its color space."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from chromalex import checker
from chromalex.color.chips import chips
from chromalex.color.colorimetry import ColorSpace, lab_to_space

# Another machine converts colors to slightly different doubles.
_ROUNDING = 1e-9


def check_on_colors(arrays: Mapping[str, checker.Array], colors: ArrayLike) -> checker.Verdict:
    """What the certificate establishes for these CIELAB colors, in the space that gives its points.

    The proof is checked on the coordinates converted here, so no allowance for a near match enters the bound.
    """
    lab, stated = np.asarray(colors, dtype=float), checker.stated_space(arrays)
    points = checker.field(arrays, "points", float, None, 3)
    checker.require(len(lab) == len(points), f"it has {len(points)} points, and --points has {len(lab)}")
    spaces: list[ColorSpace] = [space for space in get_args(ColorSpace) if stated in (None, space)]
    converted = {space: lab_to_space(lab, space) for space in spaces}
    matching = [space for space in spaces if np.abs(converted[space] - points).max() <= _ROUNDING]
    where = checker.COLOR_SPACES[stated] if stated else "any color space"
    checker.require(matching, f"its points are not those of --points, in that order, in {where}")
    verdicts = [checker.check({**arrays, "points": converted[space]}) for space in matching]
    return replace(verdicts[0], on_chips=np.array_equal(lab, chips().lab), checked_spaces=tuple(matching))
