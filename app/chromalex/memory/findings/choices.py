"""What the findings on 2AFC rest on, or why the answers cannot show a bias.

A bias makes one order of a pair harder than the other. So does noise that depends on the remembered hue.
The smooth model is therefore fitted twice, with sensitivity belonging to the pair and to the target, and
the findings are about the least bias that any blend of the two leaves.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chromalex.memory.choice_condition import AT_THE_TARGET
from chromalex.memory.choice_models.base import as_choices
from chromalex.memory.choice_models.smooth import Smooth
from chromalex.memory.findings.evidence import Estimate, Evidence, by_fold
from chromalex.memory.fitter.comparison import Comparison
from chromalex.memory.waves import drift_terms

RIVAL = {"smooth, with sensitivity at the target": Smooth(place=AT_THE_TARGET)}

# With fewer waves, a bias toward a usual number of categories could be missed whole.
_WAVES_FOR_A_NO = 6
_FEWEST_WAVES = 2
_NEAR_CHANCE, _NEAR_CEILING = 0.65, 0.9


@dataclass(frozen=True)
class ChoiceEvidence(Evidence):
    """This is the least bias that the choices need."""

    hidden: float = 0.0
    """This is how much larger the RMS bias may be, because some of it would pass for sensitivity."""

    @property
    def small(self) -> float:
        return super().small - self.hidden


def weigh_choices(comparison: Comparison[Any], confidence: float, unit: str) -> Evidence | str:
    """Gives the evidence, or else the reason why there is none."""
    if reason := why_no_bias_shows(comparison):
        return reason
    trials = as_choices(comparison.trials)
    (first, noise), (second, _) = (by_fold(comparison.outcomes[name]) for name in ("smooth", *RIVAL))
    beyond = slice(drift_terms(trials.circular), None)
    own, change = first[:, beyond], (second - first)[:, beyond]
    blend = (-(own * change).sum(axis=1) / np.maximum((change**2).sum(axis=1), 1e-300)).clip(0, 1)
    least = first + blend[:, None] * (second - first)
    sizes = [Estimate.of_folds(each[:, beyond]).size(confidence).effect for each in (least, first, second)]
    hidden = max(sizes) - sizes[0] if trials.bias_waves >= _WAVES_FOR_A_NO else np.inf
    coefficients, log_sd = map(Estimate.of_folds, (least, noise))
    return ChoiceEvidence(comparison, coefficients, log_sd, confidence, unit, hidden)


def why_no_bias_shows(comparison: Comparison[Any]) -> str | None:
    """Gives the reason, if these pairs and answers could not show a bias beyond the drift."""
    trials = as_choices(comparison.trials)
    if trials.waves < _FEWEST_WAVES:
        if trials.accuracy < _NEAR_CHANCE:
            return "Accuracy is too near chance, for this number of trials, to show a bias."
        if trials.accuracy > _NEAR_CEILING:
            return "A bias shows in the wrong answers, and there are too few of them."
        return "There are too few trials to show a bias beyond the drift."
    if len(trials.bias_basis):
        return None
    if not (trials.step.min() < 0 < trials.step.max()):
        return (
            "The distractor is always on the same side of the target, so a bias cannot be told from "
            "sensitivity that varies with hue. That takes both orders of each pair."
        )
    return (
        "With these pairs, a bias cannot be told from sensitivity that varies with hue. That takes more "
        "targets, each with near distractors on both sides."
    )
