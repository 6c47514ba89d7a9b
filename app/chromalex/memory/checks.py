"""Sets a fitted model beside the trials: the mean error by hue, its spread by hue, and its histogram."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chromalex.arrays import Floats, Ints
from chromalex.memory.condition import Condition
from chromalex.memory.fitter.estimation import Fit
from chromalex.memory.predictions import Prediction
from chromalex.memory.responses import ResponseLikelihood
from chromalex.memory.statistics import Means, bins, cell_means, summarize

_FEWEST_POINTS, _MOST_POINTS, _TRIALS_IN_A_POINT = 12, 60, 50
_SPREAD_POINTS = 24
_HISTOGRAM_BINS = 45
_SIMULATED_TRIALS = 30_000
# Multiples of these are evenly spread in the square, so that few simulated trials give smooth curves.
_PLASTIC = np.array([[0.7548776662466927], [0.5698402909980532]])


@dataclass(frozen=True)
class Summaries:
    """These summarize errors at a condition's targets in the same way, be they observed or simulated."""

    trials: Condition

    @cached_property
    def point(self) -> Ints:
        """This is the point of the figure of the bias that each trial belongs to."""
        runs = _MOST_POINTS
        if len(np.unique(self.trials.target)) > _MOST_POINTS:
            runs = min(runs, max(_FEWEST_POINTS, self.trials.design.trials // _TRIALS_IN_A_POINT))
        return bins(self.trials.target, runs)

    @cached_property
    def spread_point(self) -> Ints:
        return bins(self.trials.target, int(np.clip(self.trials.design.trials // 100, 1, _SPREAD_POINTS)))

    @cached_property
    def bias(self) -> Means:
        design = self.trials.design
        return summarize(
            self.point, self.trials.error, design.weight, design.clusters, self.trials.ruler.geometry
        )

    @cached_property
    def edges(self) -> Floats:
        """Each bin holds the same whole number of the steps that responses come in."""
        error = self.trials.error
        reach = np.quantile(np.abs(error), 0.99) * 1.3 or 1.0
        width = 2 * (min(reach, np.pi) if self.trials.circular else reach) / _HISTOGRAM_BINS
        values = np.unique(error.round(5))
        if 1 < len(values) < len(error) / 4:
            step = np.median(np.diff(values))
            width = step * (2 * (width / step // 2) + 1) if step > width / 20 else width
        half = int(np.clip((min(reach, np.pi) if self.trials.circular else reach) / width - 0.5, 1, 100))
        return width * (np.arange(-half, half + 2) - 0.5)

    def targets(self, point: Ints) -> Floats:
        """Gives the mean target of each point."""
        return cell_means(point, self.trials.target, self.trials.design.weight)

    def spread(self, rows: Ints, error: Floats, subject: Ints | None = None) -> Means:
        """Gives the mean size of the errors at each point, about their mean there."""
        point, geometry, once = self.spread_point[rows], self.trials.ruler.geometry, np.ones(len(rows))
        apart = geometry.difference(error, cell_means(point, error, once, geometry)[point])
        return summarize(point, np.abs(apart), once, subject)

    def histogram(self, error: Floats) -> Floats:
        """Gives the share of the errors in each bin."""
        return np.histogram(error, self.edges)[0] / len(error)


@dataclass(frozen=True)
class Described:
    """This is what a fitted model predicts for the `Summaries` of its trials, in the models' units."""

    targets: Floats
    bias: Floats
    mse: float | None  # in the user's units
    spread: Floats
    histogram: Floats


def describe(fit: Fit[ResponseLikelihood]) -> Described:
    """Checks that a user's density is one, and summarizes responses that are simulated from the model."""
    trials, prediction = fit.likelihood.condition, Prediction.of(fit.likelihood, fit.values)
    # The shipped models are tested more finely than this.
    if not type(fit.likelihood.model).__module__.startswith("chromalex."):
        prediction.check_mass()
    summaries, geometry, bias = Summaries(trials), trials.ruler.geometry, prediction.bias()
    by_trial = np.interp(trials.target, prediction.stimuli, bias)
    miss = geometry.difference(
        summaries.bias.mean, cell_means(summaries.point, by_trial, trials.design.weight)
    )

    rows = np.argsort(trials.target).repeat(-(-_SIMULATED_TRIALS // len(trials.target)))
    response = prediction.simulate(rows, _PLASTIC * np.arange(1, len(rows) + 1) % 1)
    error = geometry.difference(response, trials.target[rows])
    mse = float(np.mean(miss**2)) * trials.ruler.length**2
    return Described(
        prediction.stimuli, bias, mse, summaries.spread(rows, error).mean, summaries.histogram(error)
    )
