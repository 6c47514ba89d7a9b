"""A run of Munsell hues laid out on a line from 0 to 1, spaced by CIELAB distance (Cibelli et al. 2016)."""

import json
import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chromalex.arrays import Bools, Floats
from chromalex.assets import asset_path
from chromalex.color.colorimetry import ILLUMINANT_D65, xyy_to_lab
from chromalex.color.display import in_gamut, lab_to_srgb, srgb_to_hex
from chromalex.color.munsell import MunsellColor, format_hue, parse_hue
from chromalex.color.renotation import munsell_to_xyy
from chromalex.errors import InputError

HUE_STEP = 2.5
STUDY_1 = ("5Y", "10P", 6.0, 8.0)
STUDIES_2_AND_3 = ("5Y", "10B", 5.0, 8.0)

_HUE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class HueLine:
    value: float
    chroma: float
    hues: Floats  # rising, so above 100 once the run passes 10RP
    positions: Floats
    length: float  # in ΔE
    xyy: Floats
    hex: tuple[str, ...]
    in_gamut: Bools

    @property
    def names(self) -> list[str]:
        return [format_hue(hue) for hue in self.hues]

    def position(self, hues: ArrayLike) -> Floats:
        """Where hue numbers fall on the line: linear in hue between the spectrum's own steps."""
        first = self.hues[0] - _HUE_TOLERANCE
        unwrapped = first + (np.asarray(hues, dtype=float) - first) % 100
        outside = np.extract(unwrapped > self.hues[-1] + _HUE_TOLERANCE, unwrapped)
        if outside.size:
            raise InputError(
                f"The hue {format_hue(outside[0])} is outside the spectrum, which runs from "
                f"{format_hue(self.hues[0])} to {format_hue(self.hues[-1])}."
            )
        return np.interp(unwrapped, self.hues, self.positions)

    def hue(self, positions: ArrayLike) -> Floats:
        """The hue numbers at positions; beyond either end, the end's."""
        return np.interp(np.asarray(positions, dtype=float), self.positions, self.hues)


@lru_cache(maxsize=256)
def build_spectrum(start: str, end: str, value: float, chroma: float) -> HueLine:
    """The hues from `start` round to `end`, in steps of 2.5. The papers' two come precomputed.

    >>> len(build_spectrum("5Y", "10P", 6, 8).hues)
    27
    """
    shipped = _shipped().get((start, end, value, chroma))
    return shipped or compute_spectrum(start, end, value, chroma)


def compute_spectrum(start: str, end: str, value: float, chroma: float) -> HueLine:
    """Distances follow the paper: xyY to CIELAB against D65, with no adaptation from illuminant C."""
    if not (1 <= value <= 9 and chroma >= 0.1):
        raise InputError("A spectrum needs a Munsell value from 1 to 9 and a chroma of at least 0.1.")
    first = parse_hue(start)
    last = first + (parse_hue(end) - first) % 100
    if last - first < 0.01:
        raise InputError("A spectrum's first and last hue must differ.")
    between = HUE_STEP * np.arange(math.floor(first / HUE_STEP) + 1, math.ceil(last / HUE_STEP))
    hues = np.array([first, *between, last])
    xyy = np.array([munsell_to_xyy(MunsellColor(hue, value, chroma)) for hue in hues.tolist()])
    steps = np.linalg.norm(np.diff(xyy_to_lab(xyy, ILLUMINANT_D65), axis=0), axis=1)
    distance = np.concatenate([[0], np.cumsum(steps)])
    srgb = lab_to_srgb(xyy_to_lab(xyy))
    return HueLine(
        value=value,
        chroma=chroma,
        hues=hues,
        positions=distance / distance[-1],
        length=float(distance[-1]),
        xyy=xyy,
        hex=tuple(srgb_to_hex(srgb)),
        in_gamut=in_gamut(srgb),
    )


@cache
def _shipped() -> dict[tuple[Any, ...], HueLine]:
    spectra = {}
    for fields in json.loads(asset_path("data", "spectra.json").read_text(encoding="utf-8")):
        arrays = {name: np.array(fields[name]) for name in ("hues", "positions", "xyy", "in_gamut")}
        spectrum = HueLine(**{**fields, **arrays, "hex": tuple(fields["hex"])})
        spectra[spectrum.names[0], spectrum.names[-1], spectrum.value, spectrum.chroma] = spectrum
    return spectra
