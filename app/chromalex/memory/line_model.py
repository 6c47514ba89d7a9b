"""The fields that describe a category adjustment model on a line, shared by reconstruction and 2AFC."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from chromalex.color.spectrum import HueLine
from chromalex.errors import InputError
from chromalex.legacy import Request
from chromalex.memory.gaussian import GaussianCategories, Rule
from chromalex.memory.presets import PRESETS, Preset, PresetName
from chromalex.memory.stimuli import (
    MOST_CATEGORIES,
    CategoryView,
    HueRange,
    MemoryCategory,
    Positive,
    SpectrumView,
    distinct_names,
    positions,
    view_categories,
    view_spectrum,
)
from chromalex.result import Result


@dataclass(frozen=True)
class LineModel:
    names: tuple[str, ...]
    categories: GaussianCategories
    memory_sd: float
    spectrum: HueLine | None

    def extent(self) -> tuple[float, float]:
        """The stretch of the line that is worth drawing."""
        mean, sd = self.categories.mean, self.categories.sd
        if self.spectrum or not self.names:
            return 0.0, 1.0
        return float((mean - 3 * sd).min()), float((mean + 3 * sd).max())

    def view(self) -> dict[str, Any]:
        """The fields of MemoryModelResult."""
        categories = self.categories
        return {
            "categories": view_categories(
                self.names, categories.mean, categories.sd, categories.prior, self.spectrum
            ),
            "boundaries": boundaries(categories, *self.extent()),
            "memory_sd": self.memory_sd,
            "spectrum": view_spectrum(self.spectrum),
        }


class MemoryModelRequest(Request):
    preset: PresetName | None = None
    """A language of Cibelli et al. (2016). It brings its categories, spectrum and memory SD."""
    categories: list[MemoryCategory] | None = Field(None, max_length=MOST_CATEGORIES)
    """In place of the preset's. An empty list is the null model."""
    spectrum: HueRange | None = None
    """In place of the preset's. Needed only where a stimulus or a prototype is a Munsell hue."""
    memory_sd: Positive | None = None
    """The SD of the memory trace, in the units of the positions. Default: the preset's."""
    applicability: Rule = "peak"
    """`peak`: Gaussians of height 1 (Eq 13). `density`: normalized (Eq 5). `released`: the authors' code."""

    def line_model(self) -> LineModel:
        preset = PRESETS[self.preset] if self.preset else None
        listed, memory_sd = self.categories, self.memory_sd
        spectrum = self.spectrum.build() if self.spectrum else None
        if preset:
            if listed is None and spectrum and HueRange.of(spectrum) != HueRange.of(preset.spectrum()):
                raise InputError(
                    "spectrum: a preset's categories belong to its own spectrum. "
                    "Leave `spectrum` out, or give `categories` too."
                )
            listed = preset_categories(preset) if listed is None else listed
            memory_sd, spectrum = memory_sd or preset.memory_sd, spectrum or preset.spectrum()
        if listed is None:
            raise InputError("categories: give a list of them (an empty one for none), or a `preset`.")
        if memory_sd is None:
            raise InputError("memory_sd: give the SD of the memory trace, or a `preset`.")
        categories = GaussianCategories.on_line(
            positions([category.mean for category in listed], spectrum, "categories"),
            [category.sd for category in listed],
            [category.prior for category in listed],
            self.applicability,
        )
        names = distinct_names([category.name for category in listed], "categories")
        return LineModel(names, categories, memory_sd, spectrum)


class MemoryModelResult(Result):
    categories: list[CategoryView]
    boundaries: list[float]
    """Where the most applicable category changes."""
    memory_sd: float
    spectrum: SpectrumView | None


def preset_categories(preset: Preset) -> list[MemoryCategory]:
    return [
        MemoryCategory(name=name, mean=preset.position(prototype), sd=sd)
        for name, prototype, sd in zip(preset.terms, preset.prototypes, preset.sd, strict=True)
    ]


def boundaries(categories: GaussianCategories, low: float, high: float) -> list[float]:
    if len(categories) < 2:
        return []
    # The prototypes join the grid so that a very narrow category is not stepped over.
    grid = np.union1d(np.linspace(low, high, 401), categories.mean.clip(low, high))
    log_share = categories.log_applicability(grid)
    best = log_share.argmax(axis=1)
    (before,) = np.nonzero(np.diff(best))
    lead, lag = (log_share[at, best[before]] - log_share[at, best[before + 1]] for at in (before, before + 1))
    return (grid[before] + (grid[before + 1] - grid[before]) * lead / (lead - lag)).tolist()
