"""How the category adjustment model remembers each stimulus."""

from dataclasses import dataclass

import numpy as np
from pydantic import ConfigDict, Field

from chromalex.arrays import Floats
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.memory.gaussian import normal_density, posterior
from chromalex.memory.line_model import LineModel, MemoryModelRequest, MemoryModelResult
from chromalex.memory.stimuli import Stimulus, colors_at, positions
from chromalex.result import Table
from chromalex.schema import Record
from chromalex.work import Work

_CURVE_POINTS = 201


class ReconstructRequest(MemoryModelRequest):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"preset": "english", "memory_sd": 0.1, "stimuli": ["5BG", 0.8]}]}
    )

    stimuli: list[Stimulus] | None = Field(None, min_length=1, max_length=10_000)
    """Positions or Munsell hues. Default: 201 even steps along the spectrum, or across the categories."""
    densities_at: list[Stimulus] = Field([], max_length=8)
    """Stimuli whose whole posterior is wanted."""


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

    def tables(self) -> dict[str, Table]:
        curve = {
            "stimulus": self.stimuli,
            "reconstruction": self.reconstruction,
            "bias": self.bias,
            "posterior_sd": self.posterior_sd,
            **self._by_category("applicability", self.applicability),
            **self._by_category("goodness", self.goodness),
        }
        densities = [
            {"stimulus": density.stimulus, **row}
            for density in self.densities
            for row in _rows(
                {"x": density.x, "memory": density.memory, "posterior": density.posterior}
                | self._by_category("category", density.categories)
                | self._by_category("part", density.parts)
            )
        ]
        categories = [category.model_dump() for category in self.categories]
        return {"curve": _rows(curve), "densities": densities, "categories": categories}

    def _by_category(self, measure: str, lists: list[list[float]]) -> dict[str, list[float]]:
        return {f"{measure} {c.name}": values for c, values in zip(self.categories, lists, strict=True)}


@dataclass(frozen=True)
class _Inputs:
    model: LineModel
    stimuli: Floats
    densities_at: Floats


def _load(request: ReconstructRequest, library: Library) -> _Inputs:
    model = request.line_model()
    if request.stimuli:
        stimuli = positions(request.stimuli, model.spectrum, "stimuli")
    else:
        stimuli = np.linspace(*model.extent(), _CURVE_POINTS)
    return _Inputs(model, stimuli, positions(request.densities_at, model.spectrum, "densities_at"))


def _reconstruct(request: ReconstructRequest, inputs: _Inputs, work: Work) -> ReconstructResult:
    model, stimuli = inputs.model, inputs.stimuli
    inferred = posterior(model.categories, stimuli, model.memory_sd)
    return ReconstructResult(
        **model.view(),
        stimuli=stimuli.tolist(),
        reconstruction=inferred.mean.tolist(),
        bias=inferred.bias.tolist(),
        posterior_sd=inferred.sd.tolist(),
        applicability=inferred.weights.T[: len(model.names)].tolist(),
        goodness=model.categories.goodness(stimuli).T.tolist(),
        densities=[_density(model, stimulus) for stimulus in inputs.densities_at.tolist()],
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


def _rows(columns: dict[str, list[float]]) -> Table:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


RECONSTRUCT = Analysis(
    kind="reconstruct",
    summary="Reconstruct stimuli from memory with the category adjustment model",
    request=ReconstructRequest,
    result=ReconstructResult,
    load=_load,
    run=_reconstruct,
    route="POST /reconstruct",
)
