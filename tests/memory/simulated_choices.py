"""Simulated 2AFC studies with a known truth, written apart from the code under test.

A subject remembers the target with a bias and normal noise, and chooses the nearer hue. Lengths are degrees
on the circle, and the same numbers on a line from 0 to 200.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import chromalex as cx

LENGTH = {"circle": 360, "line": 200}
PROTOTYPES = {"circle": np.array([20.0, 75, 160, 240, 300]), "line": np.array([25.0, 90, 170])}
CATEGORY_SD, NOISE, EFFECT = 22.0, 9.0, 3.0


@dataclass(frozen=True)
class Study:
    subjects: int = 12
    trials: int = 240  # of each subject
    steps: tuple = (-24, -12, 12, 24)
    noise: float = NOISE
    category_bias: float = 0  # RMS
    unrelated_bias: float = 0  # RMS
    drift: bool = False
    lapse: float = 0
    unequal: bool = False
    sensitivity: str | None = None  # "smooth", "boundaries" or "prototypes"
    place: float = 0.5  # where the noise is read: 0 at the target, 0.5 between the pair
    step_power: float = 1
    pairs: int = 0  # if so, only this many are shown, 20 wide and in both orders


ONE_STEP = (-20, 20)
NO_HUE_BIAS = {
    "no bias": Study(),
    "unequal subjects": Study(unequal=True),
    "sensitivity varies with the pair's hue": Study(sensitivity="smooth"),
    "noise varies with the target's hue": Study(sensitivity="smooth", place=0, steps=ONE_STEP),
    "sensitivity peaks at the boundaries": Study(sensitivity="boundaries", steps=ONE_STEP),
    "noise is least at the prototypes": Study(sensitivity="prototypes", place=0, steps=ONE_STEP),
    "sensitivity saturates with the step": Study(sensitivity="boundaries", step_power=0.5),
    "only 8 pairs, and noise varies with the target": Study(sensitivity="smooth", place=0, pairs=8),
    "10% lapses": Study(lapse=0.1),
    "drift or central tendency": Study(drift=True),
}
UNRELATED = Study(unrelated_bias=EFFECT)
CATEGORICAL = Study(category_bias=EFFECT)
# The short delay and the long one.
NO_GROWTH = {
    "only the noise grows, with no bias": (Study(noise=7), Study(noise=12)),
    "only the noise grows": tuple(replace(CATEGORICAL, noise=sd) for sd in (7, 12)),
    "only the noise grows, with 10% lapses": tuple(
        replace(CATEGORICAL, noise=sd, lapse=0.1) for sd in (7, 12)
    ),
}
GROWTH = (Study(category_bias=1.5, noise=7), Study(category_bias=4.5, noise=12))


def typed(space):
    return [{"name": f"c{at}", "mean": mean, "sd": CATEGORY_SD} for at, mean in enumerate(PROTOTYPES[space])]


def _categories(space, hue):
    """Each hue's shares of the categories, and its offsets to their prototypes."""
    offset = PROTOTYPES[space] - hue[:, None]
    offset = (offset + 180) % 360 - 180 if space == "circle" else offset
    goodness = np.exp(-0.5 * (offset / CATEGORY_SD) ** 2)
    return goodness / goodness.sum(axis=1, keepdims=True), offset


def _random_curve(rng, space):
    cycles = np.arange(2, 6) if space == "circle" else rng.uniform(1, 3, 3)
    height, phase = rng.normal(size=len(cycles)), rng.random(len(cycles))
    return lambda hue: np.sin(2 * np.pi * (cycles * hue[:, None] / LENGTH[space] + phase)) @ height


def _standard(values):
    return (values - values.mean()) / values.std()


def answers(rng, space, study):
    subject = np.arange(study.subjects)
    own = study.unequal * rng.normal(size=(3, study.subjects))
    subject = subject.repeat((study.trials * np.exp(0.5 * own[0])).astype(int))
    target = rng.choice(np.arange(0, LENGTH[space], 4.0), len(subject))
    step = rng.choice(study.steps, len(subject))

    if study.pairs:
        step = rng.choice(ONE_STEP, len(subject))
        target = rng.choice(np.linspace(20, LENGTH[space] - 25, study.pairs).round(), len(subject)) - step / 2

    share, offset = _categories(space, target)
    bias = study.category_bias * _standard((share * offset).sum(axis=1))
    bias += study.unrelated_bias * _standard(_random_curve(rng, space)(target)) + 2 * own[1][subject]
    if study.unequal:  # each subject also has a curve that nobody shares
        for each in range(study.subjects):
            bias += 2 * (subject == each) * _standard(_random_curve(rng, space)(target))
    if study.drift:
        bias += 1.5 + (3 * np.sin(np.radians(target - 50)) if space == "circle" else 0.05 * (100 - target))

    hue, log_noise = target + study.place * step, 0.3 * own[2][subject]
    if study.sensitivity == "smooth":
        log_noise += 0.25 * _standard(_random_curve(rng, space)(hue))
    elif study.sensitivity:
        sureness = _standard((_categories(space, hue)[0] ** 2).sum(axis=1))
        log_noise += 0.25 * sureness * (1 if study.sensitivity == "boundaries" else -1)
    noise = study.noise * np.exp(log_noise) * (np.abs(step) / 17) ** (1 - study.step_power)

    error = rng.normal(bias, noise)
    correct = np.abs(error) < np.abs(error - step)
    correct = np.where(rng.random(len(step)) < study.lapse, rng.random(len(step)) < 0.5, correct)
    distractor = (target + step) % 360 if space == "circle" else target + step
    return pd.DataFrame(
        {"subject": subject, "target": target, "distractor": distractor, "correct": 1 * correct}
    )


def choices(seed, space, *studies):
    """Each study is a condition, with the same subjects."""
    rng = np.random.default_rng(seed)
    parts = [answers(rng, space, each).assign(condition=f"delay {at}") for at, each in enumerate(studies, 1)]
    return cx.Choices(pd.concat(parts, ignore_index=True), cx.Circle(360) if space == "circle" else cx.Line())


def findings(seed, space, *studies):
    """The last finding on each question."""
    result = cx.memory.fit_choices(choices(seed, space, *studies), typed(space), by_subject=False)
    return {finding.question: finding for finding in result.findings}
