"""A simulated participant, who answers by the category adjustment model with known parameters."""

import secrets
from dataclasses import dataclass, field

import numpy as np

from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.stimuli import build_stimuli
from chromalex.memory.gaussian import GaussianCategories, posterior

CATEGORIES = {"green": (0.29, 0.14), "blue": (0.64, 0.15)}
MEMORY_SD = {"simultaneous": 0.04, "delayed": 0.08}
RATING_NOISE = 0.03
CHOICE_ACCURACY = 0.8


@dataclass
class SimulatedParticipant:
    experiment: dict
    seed: int
    key: str = field(default_factory=lambda: secrets.token_hex(16))

    def __post_init__(self):
        self.wheel = build_stimuli(ExperimentDesign(**self.experiment["design"])).wheel
        self.categories = GaussianCategories.on_line(*np.array(list(CATEGORIES.values())).T)
        self.rng = np.random.default_rng(self.seed)

    @property
    def path(self):
        return f"/participate/{self.experiment['link']}/sessions/{self.key}"

    def answer(self, trial):
        if trial["task"] == "debriefing":
            return {"text": "Simulated."}
        if trial["task"] == "choice":
            other = {"left": "right", "right": "left"}[trial["target_side"]]
            return {"side": trial["target_side"] if self.rng.random() < CHOICE_ACCURACY else other}
        target = np.array([self.wheel.positions[self.wheel.step_of(trial["stimulus"])]])
        if trial["task"] == "rating":
            goodness = self.categories.goodness(target)[0, list(CATEGORIES).index(trial["condition"])]
            return {"rating": round(float(np.clip(self.rng.normal(goodness, RATING_NOISE), 0, 1)), 2)}
        (remembered,) = posterior(self.categories, target, MEMORY_SD[trial["condition"]]).sample(self.rng)
        shown = self.wheel.positions[trial["wheel_start"] :][: self.wheel.steps]
        return {"step": int(np.abs(np.array(shown) - remembered).argmin())}

    def take_part(self, client, trials=None):
        """Enroll and answer over HTTP: every trial, or the first few."""
        session = client.put(self.path).raise_for_status().json()
        for number, trial in enumerate(session["trials"][:trials]):
            client.put(f"{self.path}/trials/{number}", json=self.answer(trial)).raise_for_status()
        return session
