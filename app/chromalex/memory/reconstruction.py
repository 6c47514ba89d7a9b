"""How the category adjustment model remembers each stimulus."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.memory.gaussian import Rule, normal_density, posterior
from chromalex.memory.line_model import CategoryList, LineModel, MemoryModelResult
from chromalex.memory.presets import PresetName
from chromalex.memory.stimuli import HueRange, Positive, Stimulus, colors_at, positions
from chromalex.schema import Record
from chromalex.tables import frame

_CURVE_POINTS = 201


class PosteriorDensity(Record):
    stimulus: float
    hex: str | None
    reconstruction: float
    reconstruction_hex: str | None
    posterior_sd: float
    x: list[float]
    memory: list[float]
    """The memory trace's density at each x (Eq 3)."""
    categories: list[list[float]]
    """Each category's density (Eq 4)."""
    parts: list[list[float]]
    """Each category's share of the posterior."""
    posterior: list[float]
    """Eq 11."""


class ReconstructResult(MemoryModelResult):
    """This is how the model remembers each stimulus, in the units of the positions."""

    stimuli: list[float]
    reconstruction: list[float]
    bias: list[float]
    """Reconstruction minus stimulus."""
    posterior_sd: list[float]
    applicability: list[list[float]]
    """For each category, π at each stimulus."""
    goodness: list[list[float]]
    """For each category, its Gaussian of height 1 at each stimulus."""
    densities: list[PosteriorDensity]

    def tables(self) -> dict[str, pd.DataFrame]:
        curve = pd.DataFrame(
            {"stimulus": self.stimuli}
            | self.model_dump(include={"reconstruction", "bias", "posterior_sd"})
            | self._by_category("applicability", self.applicability)
            | self._by_category("goodness", self.goodness)
        )
        densities = [
            pd.DataFrame(
                each.model_dump(include={"stimulus", "x", "memory", "posterior"})
                | self._by_category("category", each.categories)
                | self._by_category("part", each.parts)
            )
            for each in self.densities
        ]
        stacked = pd.concat(densities or [pd.DataFrame()], ignore_index=True)
        return {"curve": curve, "densities": stacked, "categories": frame(self.categories)}

    def headlines(self) -> list[str]:
        at = np.abs(self.bias).argmax()
        return [
            f"With memory SD {self.memory_sd:.3g}, the largest bias among {len(self.bias):,} stimuli is "
            f"{self.bias[at]:+.3g}, at {self.stimuli[at]:.3g}"
        ]

    def _by_category(self, measure: str, lists: list[list[float]]) -> dict[str, list[float]]:
        return {f"{measure} {c.name}": values for c, values in zip(self.categories, lists, strict=True)}


@analysis
def reconstruct(
    *,
    preset: PresetName | None = None,
    categories: CategoryList | None = None,
    spectrum: HueRange | None = None,
    memory_sd: Positive | None = None,
    applicability: Rule = "peak",
    stimuli: Annotated[list[Stimulus], Field(min_length=1, max_length=10_000)] | None = None,
    densities_at: Annotated[list[Stimulus], Field(max_length=8)] = [],  # noqa: B006 (validation copies it)
) -> ReconstructResult:
    """Reconstruct stimuli from memory with the category adjustment model.

    This is Eq 12 of Cibelli et al. (2016). Results are in the units of the positions, and a spectrum is 1
    long. The table `curve` has each `stimulus` with its `reconstruction`, `bias` and `posterior_sd`, and each
    category's `applicability` and `goodness`. The table `densities` has, for a `stimulus` and each `x`, the
    `memory` trace, the `posterior`, and each `category` and its `part`. The table `categories` lists them.

    Args:
        preset: A language of Cibelli et al. (2016). It brings its categories, spectrum and memory SD.
        categories: Each with a `name`, `mean` and `sd`, in place of the preset's. An empty list is the null
            model.
        spectrum: In place of the preset's. Needed only where a stimulus or a prototype is a Munsell hue.
        memory_sd: The SD of the memory trace, in the units of the positions. Default: the preset's.
        applicability: `peak` is Gaussians of height 1 (Eq 13), `density` normalized ones (Eq 5), and
            `released` the authors' code.
        stimuli: Positions or Munsell hues. Default: 201 even steps along the spectrum, or across the
            categories.
        densities_at: Stimuli whose whole posterior is wanted.

    >>> reconstruct(categories=[{"name": "red", "mean": 0, "sd": 1}], memory_sd=1, stimuli=[1]).bias
    [-0.5]
    """
    model = LineModel.of(preset, categories, spectrum, memory_sd, applicability)
    shown = (
        positions(stimuli, model.spectrum, "stimuli")
        if stimuli
        else np.linspace(*model.extent(), _CURVE_POINTS)
    )
    inferred = posterior(model.categories, shown, model.memory_sd)
    return ReconstructResult(
        **model.view(),
        stimuli=shown.tolist(),
        reconstruction=inferred.mean.tolist(),
        bias=inferred.bias.tolist(),
        posterior_sd=inferred.sd.tolist(),
        applicability=inferred.weights.T[: len(model.names)].tolist(),
        goodness=model.categories.goodness(shown).T.tolist(),
        densities=[
            _density(model, at) for at in positions(densities_at, model.spectrum, "densities_at").tolist()
        ],
    )


def _density(model: LineModel, stimulus: float) -> PosteriorDensity:
    inferred = posterior(model.categories, [stimulus], model.memory_sd)
    low, high = model.extent()
    x = np.linspace(min(low, stimulus), max(high, stimulus), _CURVE_POINTS)
    # A peak narrower than a few steps gets points of its own.
    centers = np.concatenate([[stimulus], stimulus + inferred.pulls.ravel(), model.categories.mean.ravel()])
    widths = np.concatenate([[model.memory_sd], inferred.part_sd.ravel(), model.categories.sd.ravel()])
    narrow = widths < 4 * (x[1] - x[0])
    close = centers[narrow] + np.outer(np.linspace(-5, 5, 31), widths[narrow])
    x = np.union1d(x, close.clip(x[0], x[-1]))
    parts = inferred.part_densities(x)[0]
    color, remembered_color = colors_at(model.spectrum, np.append(stimulus, inferred.mean))
    return PosteriorDensity(
        stimulus=stimulus,
        hex=color,
        reconstruction=inferred.mean[0],
        reconstruction_hex=remembered_color,
        posterior_sd=inferred.sd[0],
        x=x.tolist(),
        memory=normal_density(x[:, None] - stimulus, np.array([model.memory_sd])).tolist(),
        categories=normal_density(model.categories.offsets(x), model.categories.sd).T.tolist(),
        parts=parts.T[: len(model.names)].tolist(),
        posterior=parts.sum(axis=1).tolist(),
    )
