"""Sets a model's density beside responses that were simulated without it."""

import numpy as np

import chromalex as cx
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.design import Design
from chromalex.memory.fitter.estimation import Fit
from chromalex.memory.geometry import TURN
from chromalex.memory.models import MODELS
from chromalex.memory.responses import ResponseLikelihood
from tests.memory.truths import categories

DRAWS = 40_000
# Kolmogorov's distance, which so many draws from the density itself exceed once in a thousand.
CHANCE = 1.95 / np.sqrt(DRAWS)


def wrapped(angle):
    return (angle + np.pi) % TURN - np.pi


def likelihood_of(name, target, response, space="circle"):
    count, true = len(target), categories(space)
    design = Design(np.zeros(count, np.intp), np.ones(count), np.zeros(1, np.intp))
    condition = Condition(Ruler(true.geometry, 1), design, target, response, np.empty((count, 0)), true)
    return ResponseLikelihood(MODELS[name], condition, lapses=space == "circle")


def fitted(name, target, response, space="circle"):
    fit = Fit.search(likelihood_of(name, target, response, space))
    assert fit.converged
    return fit.values


def distance(likelihood, values, target, errors):
    """The widest gap between the distribution functions of the model's errors and of these."""
    edges, step = np.linspace(-np.pi, np.pi, 3601, retstep=True)
    response = target + edges[None, None, 1:] - step / 2
    arrays = {"stimuli": np.full((1, 1, 1), target), "response": response, "log_unit": 0.0}
    mass = np.exp(likelihood.evaluate(values, arrays))[0] * step
    return np.abs(np.cumsum(mass - np.histogram(errors, edges)[0] / len(errors))).max()


def bays(source_data):
    return cx.read_trials(source_data / "bays2009/bays2009_full.csv", cx.Circle(TURN))
