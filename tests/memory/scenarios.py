"""Simulated studies in which a finding is true, or false for an ordinary reason. None uses the fitter's code.

Stimuli are degrees, on the wheel or on a line from 0 to 180.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import chromalex as cx

WHEEL = [(10, 22), (62, 16), (100, 15), (155, 26), (238, 28), (305, 19)]
LINE = [(45, 26), (128, 28)]


@dataclass(frozen=True)
class Study:
    circular: bool = True
    subjects: int = 12
    trials: int = 240
    sd: float = 15
    categories: tuple = ()  # the default of the space, if empty
    category_bias: float = 0  # RMS, as are the other biases
    unrelated_bias: float = 0
    own_biases: float = 0
    unequal: float = 0  # the SD of the log of the subjects' memory SDs
    swaps: float = 0
    guesses: float = 0.02
    heavy_tails: bool = False
    uneven_precision: float = 0  # the amplitude of the log SD, which is least at the prototypes
    pull: float = 0  # to the middle of the line, or to one hue of the wheel
    clipped: bool = False
    second: dict | None = None  # what differs in a second condition

    @property
    def prototypes(self):
        return np.array(self.categories or (WHEEL if self.circular else LINE), float).T

    def typed(self):
        return [{"name": f"at {mean:g}", "mean": mean, "sd": sd} for mean, sd in self.prototypes.T]

    def simulate(self, seed):
        rng = np.random.default_rng(seed)
        shared, own = self._random_curve(rng), [self._random_curve(rng) for _ in range(self.subjects)]
        people = np.exp(self.unequal * rng.standard_normal(self.subjects)), own, rng.uniform(0, 360)
        conditions = {"1 s": self} | ({"4 s": replace(self, **self.second)} if self.second else {})
        frames = [
            each._trials(rng, shared, *people).assign(condition=name) for name, each in conditions.items()
        ]
        return cx.Trials(pd.concat(frames, ignore_index=True), self.space)

    def naming(self, seed, speakers=20):
        """Each speaker names each hue once, with boundaries of their own."""
        rng, (mean, sd), hues = (
            np.random.default_rng(seed),
            self.prototypes,
            self._grid[:: 3 if self.circular else 1],
        )
        own = mean + 6 * rng.standard_normal((speakers, 1, len(mean)))
        term = (
            -0.5 * (self._apart(own, hues[:, None]) / sd) ** 2
            + rng.gumbel(size=(speakers, len(hues), len(mean)))
        ).argmax(axis=2)
        answers = {"speaker": np.arange(speakers).repeat(len(hues)), "stimulus": np.tile(hues, speakers)}
        return cx.Naming(pd.DataFrame(answers | {"term": [f"term {at}" for at in term.flat]}), self.space)

    @property
    def space(self):
        return cx.Circle(360) if self.circular else cx.Line()

    def findings(self, seed):
        """The first finding on each question."""
        result = cx.memory.fit(self.simulate(seed), self.typed(), models="smooth", by_subject=False)
        return {finding.question: finding for finding in reversed(result.findings)}

    @property
    def _grid(self):
        return np.arange(0, 360, 2.0) if self.circular else np.linspace(0, 180, 19)

    def _apart(self, first, second):
        return (first - second + 180) % 360 - 180 if self.circular else first - second

    def _unit_rms(self, curve):
        return lambda stimuli: curve(stimuli) / np.sqrt(np.mean(curve(self._grid) ** 2))

    def _random_curve(self, rng):
        """Half the time one wave, which is the likeliest to pass for categories, and else a sum of five."""
        waves = rng.integers(2, 8, 1 if rng.random() < 0.5 else 5) + (not self.circular) * rng.uniform(
            -0.5, 0.5
        )
        phase, height = rng.uniform(0, 2 * np.pi, len(waves)), rng.rayleigh(size=len(waves)) / waves
        return self._unit_rms(lambda stimuli: np.sin(np.radians(stimuli)[:, None] * waves + phase) @ height)

    def _toward_prototypes(self, stimuli):
        mean, sd = self.prototypes
        offset = self._apart(mean, stimuli[:, None])
        share = np.exp(-0.5 * (offset / sd) ** 2)
        return (share * offset / (1 + (sd / 15) ** 2)).sum(axis=1) / share.sum(axis=1)

    def _trials(self, rng, shared, factors, own, drawn_to):
        subject = np.arange(self.subjects).repeat(self.trials)
        target, count = rng.choice(self._grid, len(subject)), len(subject)
        others = rng.choice(self._grid, (count, 2 if self.swaps else 0))
        seen = np.where(rng.random(count) < self.swaps, others[:, 0], target) if self.swaps else target
        bias = self.category_bias * self._unit_rms(self._toward_prototypes)(seen)
        bias += self.unrelated_bias * shared(seen)
        bias += self.own_biases * np.concatenate([f(seen[subject == one]) for one, f in enumerate(own)])
        bias += self.pull * (np.degrees(np.sin(np.radians(drawn_to - seen))) if self.circular else 90 - seen)
        nearest = np.abs(self._apart(self.prototypes[0], seen[:, None])).min(axis=1)
        sd = (
            self.sd
            * factors[subject]
            * np.exp(self.uneven_precision * (nearest - nearest.mean()) / nearest.std())
        )
        noise = rng.standard_t(3, count) / 1.3 if self.heavy_tails else rng.standard_normal(count)
        guess = rng.uniform(0, 360 if self.circular else 180, count)
        response = np.where(rng.random(count) < self.guesses, guess, seen + bias + sd * noise)
        response = response % 360 if self.circular else response.clip(0, 180) if self.clipped else response
        shown = {f"non_target_{number}": column for number, column in enumerate(others.T, 1)}
        return pd.DataFrame({"subject": subject, "target": target, "response": response, **shown})


@dataclass(frozen=True)
class TwoGroups:
    """Two groups with a category bias of 3°, each with the changes given, and each with its own naming."""

    circular: bool = True
    first: dict | None = None
    second: dict | None = None
    speaks: tuple = ()  # the categories of the second group's naming, if its memory has others

    def simulate(self, seed):
        usual = {"circular": self.circular, "category_bias": 3, "unequal": 0.2}
        changes = {"A": self.first or {}, "B": self.second or {}}
        studies = {name: Study(**usual | own) for name, own in changes.items()}
        frames = [
            each.simulate((seed, at)).frame.drop(columns="error").assign(language=name)
            for at, (name, each) in enumerate(studies.items())
        ]
        trials = cx.Trials(pd.concat(frames), studies["A"].space, subjects_within="language")
        studies["B"] = replace(studies["B"], categories=self.speaks or studies["B"].categories)
        return trials, {name: each.naming((seed, at, 1)) for at, (name, each) in enumerate(studies.items())}

    def findings(self, seed):
        trials, naming = self.simulate(seed)
        result = cx.memory.fit(trials, group_categories=naming, models="smooth", by_subject=False)
        return {finding.question: finding for finding in result.findings}


def other_language(circular):
    """On the wheel blue is split in two, as in Russian. On the line there are three terms for two."""
    return (*WHEEL[:4], (212, 16), (260, 16), WHEEL[5]) if circular else ((30, 18), (90, 18), (150, 18))


def not_language(circular):
    """Two groups whose biases do not each follow their own language."""
    unrelated = {"category_bias": 0, "unrelated_bias": 4}
    return {
        "the same categories, SDs of 8° and 24°, biases of 3° and 6°": {
            "first": {"sd": 8},
            "second": {"sd": 24, "category_bias": 6},
        },
        "different naming, the same bias": {"speaks": other_language(circular)},
        "different naming, unrelated biases": {
            "first": unrelated,
            "second": unrelated,
            "speaks": other_language(circular),
        },
    }


# In these no bias depends on hue beyond the drift.
UNBIASED = {
    "no bias": {},
    "unequal subjects": {"unequal": 0.4, "own_biases": 4},
    "swaps": {"swaps": 0.15},
    "heavy tails": {"heavy_tails": True},
    "hue-dependent precision": {"uneven_precision": 0.25},
    "central tendency or drift": {"pull": 0.1},
}
ON_A_LINE = {
    "clipping": {"clipped": True},
    "clipping, central tendency, unequal subjects": {"clipped": True, "pull": 0.1, "unequal": 0.4},
}
UNRELATED = {"unrelated_bias": 4}
ONLY_NOISE_GROWS = {
    "no bias": {"second": {"sd": 28, "guesses": 0.15}},
    "a category bias": {"category_bias": 3, "second": {"sd": 28, "guesses": 0.15}},
    "a category bias, unequal subjects, heavy tails": {
        "category_bias": 3,
        "unequal": 0.4,
        "own_biases": 3,
        "heavy_tails": True,
        "second": {"sd": 25},
    },
}
