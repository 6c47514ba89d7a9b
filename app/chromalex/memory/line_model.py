"""The category adjustment model on a line, as `reconstruct` and `simulate_2afc` take and report it."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from chromalex.color.spectrum import HueLine
from chromalex.errors import InputError
from chromalex.memory.gaussian import GaussianCategories, Rule
from chromalex.memory.presets import PRESETS, PresetName
from chromalex.memory.stimuli import (
    MOST_CATEGORIES,
    CategoryView,
    HueRange,
    MemoryCategory,
    SpectrumView,
    distinct_names,
    positions,
    view_categories,
    view_spectrum,
)
from chromalex.result import Result

CategoryList = Annotated[list[MemoryCategory], Field(max_length=MOST_CATEGORIES)]


@dataclass(frozen=True)
class LineModel:
    names: tuple[str, ...]
    categories: GaussianCategories
    memory_sd: float
    spectrum: HueLine | None

    @classmethod
    def of(
        cls,
        name: PresetName | None,
        listed: list[MemoryCategory] | None,
        hues: HueRange | None,
        memory_sd: float | None,
        rule: Rule,
    ) -> Self:
        """The named preset, if any, supplies whatever is not given."""
        spectrum = hues.build() if hues else None
        if name:
            preset = PRESETS[name]
            if listed is None and spectrum and HueRange.of(spectrum) != HueRange.of(preset.spectrum()):
                raise InputError(
                    "spectrum: a preset's categories belong to its own spectrum. "
                    "Leave `spectrum` out, or give `categories` too."
                )
            listed = preset.typed() if listed is None else listed
            memory_sd, spectrum = memory_sd or preset.memory_sd, spectrum or preset.spectrum()
        if listed is None:
            raise InputError("categories: give a list of them (an empty one for none), or a `preset`.")
        if memory_sd is None:
            raise InputError("memory_sd: give the SD of the memory trace, or a `preset`.")
        means = positions([each.mean for each in listed], spectrum, "categories")
        sds, priors = [each.sd for each in listed], [each.prior for each in listed]
        names = distinct_names([each.name for each in listed], "categories")
        return cls(names, GaussianCategories.on_line(means, sds, priors, rule), memory_sd, spectrum)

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


class MemoryModelResult(Result):
    """This is a category adjustment model on a line, with its defaults filled in."""

    categories: list[CategoryView]
    boundaries: list[float]
    """Where the most applicable category changes."""
    memory_sd: float
    spectrum: SpectrumView | None


def boundaries(categories: GaussianCategories, low: float, high: float) -> list[float]:
    """Finds the positions from `low` to `high` at which the most applicable category changes."""
    if len(categories) < 2:
        return []
    # The prototypes join the grid so that a very narrow category is not stepped over.
    grid = np.union1d(np.linspace(low, high, 401), categories.mean.clip(low, high))
    log_share = categories.log_applicability(grid)
    best = log_share.argmax(axis=1)
    (before,) = np.nonzero(np.diff(best))
    lead, lag = (log_share[at, best[before]] - log_share[at, best[before + 1]] for at in (before, before + 1))
    return (grid[before] + (grid[before + 1] - grid[before]) * lead / (lead - lag)).tolist()
