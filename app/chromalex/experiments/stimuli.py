"""The colors of an experiment, as an sRGB screen shows them."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.colorimetry import xyy_to_lab
from chromalex.color.display import in_gamut, lab_to_srgb, srgb_to_hex
from chromalex.color.munsell import MunsellColor, format_hue, parse_hue, parse_notation
from chromalex.color.renotation import munsell_to_xyy
from chromalex.color.spectrum import HUE_STEP, build_spectrum
from chromalex.errors import InputError
from chromalex.experiments.settings import ExperimentDesign
from chromalex.schema import Record

# The paper puts 25 colors between neighboring hues, so its 27 hues make 677 steps.
STEPS_PER_HUE = 26


class ColorWheel(Record):
    """Every step that a trial's wheel can hold: the design's hues, and `jitter` more at each end."""

    value: float
    chroma: float
    highest_chroma: float
    """The highest, to 0.1, at which every hue lies inside sRGB."""
    steps: int
    """How many consecutive steps one trial shows."""
    offset: int
    """The step of `hue_start`."""
    hues: list[float]
    """Munsell hue numbers, rising."""
    positions: list[float]
    """Along the spectrum, by CIELAB distance: 0 at `hue_start` and 1 at `hue_end`."""
    hex: list[str]
    in_gamut: list[bool]

    def step_of(self, hue_index: int) -> int:
        return self.offset + hue_index * STEPS_PER_HUE

    def notation(self, step: int) -> str:
        return str(MunsellColor(self.hues[step], self.value, self.chroma))


class PairColor(Record):
    munsell: str
    hex: str
    lab: tuple[float, float, float]


class ExperimentStimuli(Record):
    wheel: ColorWheel
    pairs: list[tuple[PairColor, PairColor]]

    def pair_level(self) -> tuple[float, float] | None:
        """The pairs' value and chroma, if they differ in hue alone."""
        colors = [parse_notation(color.munsell) for pair in self.pairs for color in pair]
        levels = {(color.value, color.chroma) for color in colors}
        return levels.pop() if len(levels) == 1 else None

    def pairs_on_a_line(self) -> dict[str, float]:
        """Each color's place, from 0 to 1, along the first principal axis of all of them in CIELAB."""
        colors = {color.munsell: color.lab for pair in self.pairs for color in pair}
        lab = np.array(list(colors.values()))
        axis = np.linalg.svd(lab - lab.mean(axis=0))[2][0]
        along = lab @ axis * np.sign(axis[np.abs(axis).argmax()])
        return dict(zip(colors, ((along - along.min()) / np.ptp(along)).round(6).tolist(), strict=True))


def build_stimuli(design: ExperimentDesign) -> ExperimentStimuli:
    """Computes the colors of a design's wheel and pairs."""
    wheel = _build_wheel(
        parse_hue(design.hue_start), design.hue_count, design.jitter, design.value, design.chroma
    )
    return ExperimentStimuli(wheel=wheel, pairs=[_build_pair(pair) for pair in design.pairs])


@lru_cache(maxsize=64)
def highest_chroma(hues: tuple[float, ...], value: float) -> float:
    """The highest Munsell chroma, to 0.1, at which all `hues` lie inside sRGB.

    The gamut is convex, so the colors interpolated between them do too.
    """

    def outside(among: tuple[float, ...], chroma: float) -> tuple[float, ...]:
        try:
            xyy = np.array([munsell_to_xyy(MunsellColor(hue, value, chroma)) for hue in among])
        except InputError:  # beyond the renotation
            return among
        return tuple(np.compress(~in_gamut(_to_srgb(xyy)), among).tolist())

    # Even chromas are table look-ups; only the hues that fail first need the slow interpolation.
    even = 2
    while not (limiting := outside(hues, even)):
        even += 2
    tenths = range(10 * even - 20, 10 * even + 1)
    first_outside = bisect_left(tenths, True, lo=1, key=lambda tenth: bool(outside(limiting, tenth / 10)))
    return tenths[first_outside - 1] / 10


@lru_cache(maxsize=64)
def _build_wheel(start: float, count: int, jitter: int, value: float, chroma: float | None) -> ColorWheel:
    hues = start + HUE_STEP * np.arange(-jitter, count + jitter)
    highest = highest_chroma(tuple(hues.tolist()), value)
    chroma = chroma or highest
    try:
        spectrum = build_spectrum(format_hue(hues[0]), format_hue(hues[-1]), value, chroma)
    except InputError as error:
        raise InputError(f"chroma: {error}") from error

    def interpolate(values: Floats) -> Floats:
        steps = np.arange((len(hues) - 1) * STEPS_PER_HUE + 1)
        return np.interp(steps / STEPS_PER_HUE, np.arange(len(hues)), values)

    srgb = _to_srgb(np.column_stack([interpolate(channel) for channel in spectrum.xyy.T]))
    first, last = spectrum.positions[[jitter, -1 - jitter]]
    return ColorWheel(
        value=value,
        chroma=chroma,
        highest_chroma=highest,
        steps=(count - 1) * STEPS_PER_HUE + 1,
        offset=jitter * STEPS_PER_HUE,
        hues=interpolate(hues).round(6).tolist(),
        positions=((interpolate(spectrum.positions) - first) / (last - first)).round(6).tolist(),
        hex=srgb_to_hex(srgb),
        in_gamut=in_gamut(srgb).tolist(),
    )


def _build_pair(pair: list[str]) -> tuple[PairColor, PairColor]:
    try:
        first, second = map(_pair_color, pair[:2])
    except InputError as error:
        raise InputError(f"pairs: {error}") from error
    if first.hex == second.hex:
        raise InputError(f"pairs: {pair[0]} and {pair[1]} are one color on a screen. Remove that pair.")
    return first, second


@lru_cache(maxsize=1024)
def _pair_color(notation: str) -> PairColor:
    lab = xyy_to_lab(munsell_to_xyy(parse_notation(notation)))
    srgb = lab_to_srgb(lab)
    if not in_gamut(srgb):
        raise InputError(
            f"{notation} lies outside sRGB, so a screen cannot show it. Remove its pair, or ask the "
            "designer for pairs inside sRGB."
        )
    return PairColor(munsell=notation, hex=srgb_to_hex(srgb)[0], lab=tuple(lab.tolist()))


def _to_srgb(xyy: Floats) -> Floats:
    return lab_to_srgb(xyy_to_lab(xyy))
