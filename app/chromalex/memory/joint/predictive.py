"""What a posterior predicts: each trial when it is left out, and whole new data sets."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.checks import Summaries
from chromalex.memory.joint.hierarchy import Hierarchy
from chromalex.memory.joint.model import JointModel
from chromalex.memory.joint_records import PredictiveCheck
from chromalex.memory.predictions import error_edges
from chromalex.memory.statistics import bins, cell_means
from chromalex.stopping import stop_if_abandoned

_LOO_DRAWS = 400
_PREDICTIVE_DRAWS, _DATA_SETS_FOR_A_DRAW, _ERROR_BINS = 40, 5, 56
_BIAS_POINTS = 18
# Importance weights that vary less than this, in logs, have no tail to smooth.
_EVEN_WEIGHTS = 0.3
_HIGH_K = 0.7


def unit_parameters(joint: JointModel, hierarchy: Hierarchy, latent: Floats, count: int) -> Iterator[Floats]:
    """Yields the units' parameters at so many evenly spaced draws."""
    for draw in latent[np.linspace(0, len(latent) - 1, count).astype(np.intp)]:
        stop_if_abandoned()
        yield (hierarchy.matrix @ draw).reshape(-1, len(joint.members))


def leave_one_out(joint: JointModel, hierarchy: Hierarchy, latent: Floats) -> tuple[Floats, int]:
    """Gives each trial's log density given the others, and for how many that is unreliable."""
    from arviz_stats.base import array_stats

    draws = unit_parameters(joint, hierarchy, latent, _LOO_DRAWS)
    ll = np.array([joint.batches.by_trial(linked) for linked in draws], np.float32)
    lowest, uneven, high = ll.min(axis=0), np.flatnonzero(ll.std(axis=0) > _EVEN_WEIGHTS), 0
    elpd = lowest - np.log(np.exp(lowest - ll).mean(axis=0, dtype=float))
    if len(uneven):
        own = ll[:, uneven].T.astype(float)
        log_weight, k = array_stats.psislw(own)
        elpd[uneven], high = np.logaddexp.reduce(log_weight + own, axis=1), int((k > _HIGH_K).sum())
    return elpd, high


def predictive_checks(
    joint: JointModel, hierarchy: Hierarchy, latent: Floats, confidence: float, seed: int
) -> Iterator[PredictiveCheck]:
    """Simulates the same subjects on the same trials, and sets their errors and bias beside the real ones."""
    trials, ends, rng = joint.trials, joint.likelihood.ends, np.random.default_rng(seed)
    edges, geometry, ruler = error_edges(trials, ends, _ERROR_BINS), trials.ruler.geometry, trials.ruler
    rows = [np.flatnonzero(joint.plan.cell == at) for at in range(len(joint.plan.conditions))]
    histograms = [Summaries(trials.of_subject(own)) for own in rows]
    points = [bins(trials.target[own], min(_BIAS_POINTS, max(len(own) // 30, 1))) for own in rows]

    def statistics(error: Floats) -> list[Floats]:
        return [
            found
            for own, summaries, point in zip(rows, histograms, points, strict=True)
            for found in (
                summaries.histogram(error[own]) / np.diff(summaries.edges) / ruler.length,
                ruler.length * cell_means(point, error[own], np.ones(len(own)), geometry),
            )
        ]

    # Censored trials have a layout of their own, which simulating does not need.
    uncut = [replace(each, ends=replace(ends, floor=-np.inf, ceiling=np.inf)) for each in joint.likelihoods]
    batches = (joint if uncut[0].ends == ends else replace(joint, likelihoods=uncut)).batches
    simulated, trial = [], np.arange(len(trials.target))
    for linked in unit_parameters(joint, hierarchy, latent, _PREDICTIVE_DRAWS):
        log_density = batches.at_errors(linked, (edges[1:] + edges[:-1]) / 2, (ends.low, ends.high))
        rising = np.cumsum(np.exp(log_density) * np.diff(edges) + 1e-300, axis=1)
        rising = (rising / rising[:, -1:] + trial[:, None]).ravel()
        for uniform, within in rng.random((_DATA_SETS_FOR_A_DRAW, 2, len(trial))):
            taken = np.searchsorted(rising, trial + uniform) % _ERROR_BINS
            response = trials.target + edges[taken] + within * np.diff(edges)[taken]
            simulated.append(
                statistics(geometry.difference(response.clip(ends.floor, ends.ceiling), trials.target))
            )

    observed = statistics(geometry.difference(trials.response.clip(ends.floor, ends.ceiling), trials.target))
    for at, (seen, samples) in enumerate(zip(observed, zip(*simulated, strict=True), strict=True)):
        cell, of_bias = divmod(at, 2)
        if of_bias and len(seen) < 2:
            continue
        own = histograms[cell]
        places = (
            ruler.origin + ruler.length * own.targets(points[cell])
            if of_bias
            else ruler.length * (own.edges[1:] + own.edges[:-1]) / 2
        )
        lower, upper = np.quantile(samples, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0).tolist()
        yield PredictiveCheck(
            model=joint.name,
            condition=joint.plan.conditions[cell],
            statistic="bias" if of_bias else "density",
            at=places.tolist(),
            observed=seen.tolist(),
            mean=np.mean(samples, axis=0).tolist(),
            lower=lower,
            upper=upper,
        )
