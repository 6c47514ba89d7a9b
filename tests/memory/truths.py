"""True values for every model, and trials simulated from them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

import chromalex as cx
from chromalex.memory.condition import Condition, Ruler
from chromalex.memory.design import Design
from chromalex.memory.geometry import CIRCLE, LINE, TURN, HueCategories
from chromalex.memory.models import MODELS, Model
from chromalex.memory.models.categorical import Categorical
from chromalex.memory.models.learned import Learned
from chromalex.memory.models.learned_mean import LearnedMean
from chromalex.memory.predictions import Prediction
from chromalex.memory.responses import ResponseLikelihood, ResponseRange

SUBJECTS, LAPSE = 8, 0.04
# As shares of the circle or the line.
PROTOTYPES, WIDTHS = np.array([0.12, 0.45, 0.72]), np.array([0.06, 0.08, 0.05])


@dataclass
class Truth:
    """The values are for the circle. On a line, those with a unit shrink to its length."""

    values: dict
    model: Model | None = None  # if it is not the one in MODELS, such as one with three learned categories
    on_line: dict = field(default_factory=dict)


_LEARNED = {"prototype": TURN * PROTOTYPES, "category_sd": TURN * WIDTHS}
TRUTHS = {
    "null": Truth({"memory_sd": 0.25}),
    "drift": Truth({"memory_sd": 0.25, "rotation": 0.04, "drift_sin": -0.08}, on_line={"slope": -0.1}),
    "named": Truth({"memory_sd": 0.3, "category_weight": 0.8, "rotation": 0.03}),
    "named-mean": Truth({"memory_sd": 0.3, "category_weight": 0.8, "rotation": 0.03, "motor_sd": 0.1}),
    "attractor": Truth({"diffusion_sd": 0.3, "motor_sd": 0.12, "drift_curve": 0.06 * np.cos(np.arange(16))}),
    "observer": Truth(
        {
            "memory_sd": 0.25,
            "motor_sd": 0.1,
            "resource_curve": 0.08 * np.cos(np.arange(16)),
            "prior_curve": 0.15 * np.sin(np.arange(16)),
        }
    ),
    "variable-precision": Truth({"j_bar": 20, "tau": 7, "t_scale": 0.25, "degrees_of_freedom": 5}),
    "sdm": Truth({"c": 10, "kappa": 3.5}),
    "tcc": Truth({"d_prime": 3, "similarity_width": 0.6, "motor_sd": 0.06}),
    "learned": Truth({"memory_sd": 0.3, "rotation": 0.03, **_LEARNED}, Learned(3)),
    "learned-mean": Truth({"memory_sd": 0.35, "motor_sd": 0.1, **_LEARNED}, LearnedMean(3)),
    "categorical": Truth({"memory_sd": 0.25, "prototype": TURN * PROTOTYPES}, Categorical(3)),
    "smooth": Truth(
        {"memory_sd": 0.25, "bias_curve": 0.03 * np.cos(np.arange(14)), "spread_curve": np.full(12, 0.05)}
    ),
}


def categories(space):
    length = TURN if space == "circle" else 1
    return HueCategories.of(CIRCLE if space == "circle" else LINE, length * PROTOTYPES, length * WIDTHS)


def typed(space):
    true = categories(space)
    return [{"name": f"c{at}", "mean": true.mean[at], "sd": true.sd[at]} for at in range(len(true))]


def true_likelihood(name, space, trials=4800):
    """The likelihood of trials with no responses yet, and the true values of all its parameters."""
    truth, circular = TRUTHS[name], space == "circle"
    target = np.resize(
        np.linspace(0, TURN, 120, endpoint=False) if circular else np.linspace(0, 1, 120), trials
    )
    design = Design(np.arange(trials) * SUBJECTS // trials, np.ones(trials), np.arange(SUBJECTS))
    shrink, true = 1 if circular else 1 / TURN, categories(space)
    rough = target + 0.25 * shrink * np.random.default_rng(0).standard_normal(trials)
    condition = Condition(Ruler(true.geometry, 1), design, target, rough, np.empty((trials, 0)), true)
    ends = ResponseRange() if circular else ResponseRange(-0.3, 1.3)
    likelihood = ResponseLikelihood(truth.model or MODELS[name], condition, ends)
    values = {"lapse": LAPSE}
    for each in likelihood.model.parameters(condition):
        value = truth.values.get(each.name)
        value = each.start if value is None else np.resize(value, np.shape(each.start))
        values[each.name] = (
            value * shrink
            if each.name in truth.values and (each.unit or each.name == "bias_curve")
            else value
        )
    return likelihood, values | ({} if circular else truth.on_line)


def simulated_trials(name, space, seed=0, trials=4800):
    """Trials in the models' own units, and the true values."""
    likelihood, values = true_likelihood(name, space, trials)
    condition, uniform = likelihood.condition, np.random.default_rng(seed).random((2, trials))
    response = Prediction.of(likelihood, values).simulate(np.arange(trials), uniform)
    frame = pd.DataFrame(
        {"subject": condition.design.subject, "target": condition.target, "response": response}
    )
    if space == "circle":
        return cx.Trials(frame.assign(response=response % TURN), cx.Circle(TURN)), values
    return cx.Trials(frame, cx.Line()), values
