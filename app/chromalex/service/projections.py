"""Recognizes 2AFC answers whose positions are an experiment's colors, projected on a line."""

import numpy as np

from chromalex.memory.data import Choices
from chromalex.service.store.experiments import ExperimentStore

_MOST_EXPERIMENTS = 1000


def is_projection(dataset_id: str, choices: Choices, experiments: ExperimentStore) -> bool:
    """The positions' six decimals tell, so a dataset that was downloaded and uploaded again is known too."""
    shown = np.union1d(choices.stimuli("target"), choices.stimuli("distractor"))
    if choices.space.kind != "line" or shown[0] < 0 or shown[-1] > 1:
        return False
    # Every projection has a 0 and a 1, and so do other lines.
    telling = ((shown > 0) & (shown < 1)).any()
    for row in experiments.page(_MOST_EXPERIMENTS, None):
        if dataset_id.startswith(row["id"]):
            return True
        stimuli = experiments.get(row["id"]).stimuli
        projected = telling and stimuli.pairs and not stimuli.pair_level()
        if projected and set(shown.round(6).tolist()) <= set(stimuli.pairs_on_a_line().values()):
            return True
    return False
