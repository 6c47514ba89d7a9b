"""Seeded simulated data, in shapes that nothing was tuned to, stored in CHROMALEX_HOME on first use."""

from functools import cache
from typing import Any

import httpx
import numpy as np
import pandas as pd

import chromalex as cx
from benchmarks.harness import source_data
from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.color.display import srgb_to_lab
from tests.experiments.participant import SimulatedParticipant
from tests.memory.simulated import wheel_responses

WHEEL = {"space": "circle", "period": 360}
HUES = [f"{step}{family}" for family in ("GY", "G", "BG", "B", "PB") for step in (2.5, 5, 7.5, 10)]


def wheel_terms(count: int) -> list[dict[str, Any]]:
    rng = np.random.default_rng(count)
    means = (np.arange(count) + rng.uniform(0.2, 0.8, count)) * 360 / count
    sds = rng.uniform(100, 160, count) / count
    return [{"name": f"term {n}", "mean": means[n], "sd": sds[n]} for n in range(count)]


def line_terms(count: int) -> list[dict[str, Any]]:
    return [each | {"mean": each["mean"] / 360, "sd": each["sd"] / 360} for each in wheel_terms(count)]


def trials_frame(subjects: int, conditions: int, each: int, terms: int) -> pd.DataFrame:
    """People differ, memory fades over the conditions, and targets are whole degrees."""
    rng = np.random.default_rng([subjects, conditions, each])
    subject, condition, _ = np.indices((subjects, conditions, each)).reshape(3, -1)
    target = rng.integers(360, size=len(subject))
    sd = 11 * rng.lognormal(0, 0.25, subjects)[subject] * (1 + condition) ** 0.3
    response = wheel_responses(rng, target, sd, 0.7, 0.06, wheel_terms(terms)).round(1)
    delay = [f"{300 * (1 + n)} ms" for n in condition]
    return pd.DataFrame({"subject": subject, "condition": delay, "target": target, "response": response})


@cache
def trials(subjects: int, conditions: int, each: int, terms: int) -> dict[str, Any]:
    """Gives a fit's fields: the trials, and naming of the same wheel."""
    stored = cx.add_dataset(trials_frame(subjects, conditions, each, terms), kind="reconstruction", **WHEEL)
    return {"dataset": stored.id, "categories": {"naming": wheel_naming(terms)}}


@cache
def wheel_naming(terms: int) -> str:
    rng, (speaker, step) = np.random.default_rng(terms), np.indices((13, 72)).reshape(2, -1)
    mean, sd = np.radians([[each["mean"], each["sd"]] for each in wheel_terms(terms)]).T
    fits = (np.cos(np.radians(5 * step)[:, None] - mean) - 1) / sd**2
    term = [f"term {n}" for n in (fits + rng.gumbel(size=fits.shape)).argmax(axis=1)]
    answers = pd.DataFrame({"speaker": speaker, "stimulus": 5 * step, "term": term})
    return cx.add_dataset(answers, kind="naming", **WHEEL).id


@cache
def public_trials(pattern: str, period: float) -> dict[str, Any]:
    paths = sorted(source_data().glob(pattern))
    return {"dataset": cx.add_dataset(paths, kind="reconstruction", space="circle", period=period).id}


@cache
def choices(subjects: int, each: int) -> str:
    """Two groups of that many choose between Munsell hues up to three steps apart."""
    rng = np.random.default_rng([subjects, each])
    group, subject, _ = np.indices((2, subjects, each)).reshape(3, -1)
    target = rng.integers(3, len(HUES) - 3, size=len(group))
    step = rng.choice([-3, -2, -1, 1, 2, 3], len(group))
    error = 0.8 * np.sin(target + group) + rng.normal(0, 1.5, len(group))
    columns = {
        "group": np.array(["first", "second"])[group],
        "subject": subject + subjects * group,
        "target": np.array(HUES)[target],
        "distractor": np.array(HUES)[target + step],
        "correct": 1 * (abs(error) < abs(error - step)),
    }
    return cx.add_dataset(pd.DataFrame(columns), kind="choices", space="munsell", value=5, chroma=8).id


def screen_colors(count: int) -> tuple[list[str], Floats]:
    codes = np.random.default_rng(count).choice(2**24, count, replace=False)
    return [f"#{code:06x}" for code in codes], srgb_to_lab((codes[:, None] >> [16, 8, 0] & 255) / 255)


def naming_frame(speakers: int, terms: int, colors: int | None = None) -> pd.DataFrame:
    """Each speaker names each chip, or so many screen colors, mostly by their own nearest prototype."""
    rng = np.random.default_rng([speakers, terms])
    names, lab = screen_colors(colors) if colors else (range(1, 331), chips().lab)
    prototypes = lab[rng.choice(len(lab), terms, replace=False)] + rng.normal(0, 4, (speakers, terms, 3))
    fits = -np.linalg.norm(lab[:, None] - prototypes[:, None], axis=3) / 4
    term = [f"term {n}" for n in (fits + rng.gumbel(size=fits.shape)).argmax(axis=2).ravel()]
    speaker = np.arange(speakers).repeat(len(lab))
    return pd.DataFrame({"speaker": speaker, "hex" if colors else "chip": [*names] * speakers, "term": term})


@cache
def language(speakers: int, terms: int, colors: int | None = None) -> str:
    answers = naming_frame(speakers, terms, colors).assign(language=f"Simulated, {terms} terms")
    return cx.add_dataset(answers, kind="naming").languages[0]


@cache
def points(count: int) -> str:
    return cx.add_dataset(pd.DataFrame({"hex": screen_colors(count)[0]}), kind="points").id


@cache
def experiment(client: httpx.Client, people: int, group: str) -> str:
    """A 2AFC experiment with two sets of pairs, which so many simulated people have taken."""
    pairs = [[f"{HUES[n]} 6/6", f"{HUES[n + 2]} 6/6", "across" if n % 2 else "within"] for n in range(4, 9)]
    design = {"preset": "choice", "pairs": pairs, "group": group, "choice_repetitions": 1, "seed": 0}
    created = client.post("/experiments", json=design).raise_for_status().json()
    for seed in range(people):
        SimulatedParticipant(created, [seed, *group.encode()]).take_part(client)
    return created["id"]
