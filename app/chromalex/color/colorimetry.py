"""Conversions between color spaces, through colour-science.

Munsell colors are defined under illuminant C, so CIELAB is against C unless a function says otherwise.
"""

import warnings
from functools import cache
from typing import Any, Literal

import numpy as np

from chromalex.arrays import Floats

ColorSpace = Literal["cielab", "cieluv", "cam16ucs", "oklab"]

ILLUMINANT_C = np.array([0.31006, 0.31616])
# As tristimulus values, the way Cibelli et al. (2016) used it.
_D65_XYZ = np.array([0.95047, 1.0, 1.08883])
ILLUMINANT_D65 = _D65_XYZ[:2] / _D65_XYZ.sum()


@cache
def colour_science() -> Any:
    """Imported on first use: it is slow to load, resets numpy's print options and asks for Matplotlib."""
    with np.printoptions(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*related API features are not available")
        import colour
    return colour


def xyy_to_xyz(xyy: Floats) -> Floats:
    """xyY with Y in 0..100, to XYZ with Y in 0..1."""
    return colour_science().xyY_to_XYZ(np.asarray(xyy) * [1, 1, 0.01])


def xyy_to_lab(xyy: Floats, white: Floats = ILLUMINANT_C) -> Floats:
    """xyY with Y in 0..100, to CIELAB against `white`, with no chromatic adaptation."""
    return colour_science().XYZ_to_Lab(xyy_to_xyz(xyy), white)


def lab_to_d65_xyz(lab: Floats) -> Floats:
    """The XYZ (Y in 0..1) that looks under D65 as `lab` does under C, by the Bradford transform."""
    colour = colour_science()
    d65 = colour.RGB_COLOURSPACES["sRGB"].whitepoint
    return colour.adaptation.chromatic_adaptation_VonKries(
        colour.Lab_to_XYZ(lab, ILLUMINANT_C),
        colour.xy_to_XYZ(ILLUMINANT_C),
        colour.xy_to_XYZ(d65),
        "Bradford",
    )


def lab_to_space(lab: Floats, space: ColorSpace) -> Floats:
    """Coordinates in `space`, scaled so that lightness runs from 0 to 100 as in CIELAB.

    CIELUV is against C. CAM16-UCS (average surround, 64 lux, 20% background) and Oklab assume D65, so
    colors are adapted first.
    """
    if space == "cielab":
        return lab
    colour = colour_science()
    with np.errstate(all="ignore"):
        if space == "cieluv":
            return colour.XYZ_to_Luv(colour.Lab_to_XYZ(lab, ILLUMINANT_C), ILLUMINANT_C)
        if space == "oklab":
            return 100 * colour.XYZ_to_Oklab(lab_to_d65_xyz(lab))
        return colour.XYZ_to_CAM16UCS(lab_to_d65_xyz(lab))
