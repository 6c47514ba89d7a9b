"""The settings that describe a fit's categories."""

from typing import Literal

from pydantic import Field

from chromalex.errors import InputError
from chromalex.memory.presets import PRESETS, PresetName
from chromalex.memory.stimuli import (
    MOST_CATEGORIES,
    HueRange,
    MemoryCategory,
    Position,
    Prototype,
    Stimulus,
)
from chromalex.schema import Input, Name


class CategorySettings(Input):
    """These settings describe categories in full, but for any ratings or naming that they are fitted to."""

    prototypes: list[Prototype] | None = Field(default=None, min_length=2, max_length=MOST_CATEGORIES)
    typed: list[MemoryCategory] | None = Field(default=None, min_length=1, max_length=MOST_CATEGORIES)
    """Means and SDs in the trials' units or, for Munsell hues, in those of the `spectrum`."""
    spectrum: HueRange | Literal["circle"] | None = None
    """What typed categories or prototypes lie on: a run of Munsell hues that is 1 long, or the `circle` of
    100 hue steps. Default: the fit's."""
    preset: PresetName | None = None
    terms: list[Name] | None = Field(default=None, min_length=1, max_length=MOST_CATEGORIES)
    """The terms to take. Default: every rated term, or every term that is some stimulus's commonest name."""
    rating_scale: tuple[Position, Position] | None = None
    """The worst and the best possible rating. Default: 0 and 1, or else the lowest and highest given.
    If 1 is the best of 7, give [7, 1]."""
    boundaries: list[Stimulus] | None = Field(default=None, max_length=MOST_CATEGORIES)
    """One between each two neighboring prototypes. Default: halfway."""
    scale: float = Field(default=0.4, ge=0.01, le=10)
    """With prototypes: a category's SD over the distance to its boundary. The paper's are 0.35 to 0.44."""
    applicability: Literal["peak", "density"] | None = None
    """Default: `density` (Eq 5) for naming counts, whose moments describe densities; else `peak` (Eq 13)."""

    def check_for(self, source: str) -> None:
        """Refuses the settings that do not go with that kind of source."""
        if self.boundaries is not None and source != "prototypes":
            raise InputError("`boundaries` go with `prototypes`.")
        if self.spectrum and source not in ("typed", "prototypes"):
            raise InputError("`spectrum` goes with `typed` or `prototypes`. Give it to the fit instead.")
        if self.terms and source not in ("ratings", "naming"):
            raise InputError("`terms` go with `ratings` or `naming`.")
        if self.rating_scale and (source != "ratings" or self.rating_scale[0] == self.rating_scale[1]):
            raise InputError("`rating_scale` goes with `ratings`, and is two different numbers.")

    def own_spectrum(self) -> HueRange | Literal["circle"] | None:
        """What these categories lie on, if they say so, with its hues spelled in the usual way."""
        if self.preset:
            return HueRange.of(PRESETS[self.preset].spectrum())
        return HueRange.of(self.spectrum.build()) if isinstance(self.spectrum, HueRange) else self.spectrum

    def numbers_given(self) -> str | None:
        """What was given as bare numbers, which need a unit."""
        places = [each.mean for each in self.typed or self.prototypes or []] + (self.boundaries or [])
        positions = not all(isinstance(place, str) for place in places)
        return "these positions" if positions else "these SDs" if self.typed else None
