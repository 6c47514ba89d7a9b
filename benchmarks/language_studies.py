"""How often studies of two languages answer yes, with simulated people who do not follow the fitted models.

`python -m benchmarks.language_studies [wheel] [pairs] [agreement] [speed]` runs those parts, or all.
"""

import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np

import chromalex as cx
from benchmarks.harness import Report, median_time, source_data
from chromalex.experiments.pairs.answers import PairAnswers
from chromalex.experiments.pairs.finding import own_language
from chromalex.experiments.prediction.plan import plan_study
from chromalex.experiments.simulation.analysis import advantages, weigh
from chromalex.experiments.simulation.people import USUAL_PEOPLE, unrelated_bias
from chromalex.experiments.simulation.plan import WheelPlan
from chromalex.running import using
from chromalex.work import Work
from tests.experiments.rememberers import BAE, FOUR_TERMS, TWO_BLUES, Rememberers, typed, usual_finding
from tests.prediction.choosers import Choosers, study

STUDIES, PAIR_STUDIES, SUBJECTS = 100, 500, 20
SHARED = USUAL_PEOPLE.other_bias
# The changes to both groups, those to the second alone, and the RMS of a bias that they share.
WHEEL = {
    "Four terms against six": ({}, {"terms": FOUR_TERMS}, 0),
    "The same, with a shared bias": ({}, {"terms": FOUR_TERMS}, SHARED),
    "Two blues against one": ({}, {"terms": TWO_BLUES}, 0),
    "The same, with a shared bias ": ({}, {"terms": TWO_BLUES}, SHARED),
    "One language, prototypes varying by 10°": ({"prototype_sd": 10}, {}, 0),
    "One language, memory SD doubled in one group, shared bias": ({"sd": 10}, {"sd": 20}, SHARED),
    "Other names but the same memory, SD doubled, shared bias": (
        {"sd": 10},
        {"sd": 20, "terms": TWO_BLUES, "remembers_by": BAE},
        SHARED,
    ),
}
PAIRS = {
    "Russian and English": (Choosers(0), Choosers(1)),
    "Both Russian, one with a far more exact memory": (Choosers(0), Choosers(0, noise=4, memory_sd=4)),
    "Both English, one noisier and drifting": (Choosers(1), Choosers(1, noise=12, lapse=0.2, shrink=0.15)),
    "Both English, one discounting lightness": (Choosers(1, lightness=0.5), Choosers(1)),
    "Both English, on screens 2 ΔE off": (Choosers(1, quirks=2), Choosers(1, quirks=2)),
}


def languages() -> list[cx.Naming]:
    return [cx.read_naming(source_data() / f"marjieh2024/export_{each}_color.csv") for each in ("ru", "gb")]


def shares(answers: list[str]) -> str:
    counts = Counter(answers)
    return f"{counts['yes'] / len(answers):.0%} yes, {counts['no'] / len(answers):.0%} no"


def wheel() -> None:
    session = WheelPlan.of(typed(BAE), typed(BAE), None, USUAL_PEOPLE).session
    title = f"The preset `wheel`, {SUBJECTS} subjects a group, {STUDIES} studies"
    report = Report(title, ("Truth", "Reporting the posterior's mean", "Reporting a prototype at times"))

    def answer(first: Rememberers, second: Rememberers, shared: float, seed: int) -> str:
        rng = np.random.default_rng(seed)
        (bias,) = unrelated_bias(shared, USUAL_PEOPLE, rng)
        groups = {
            "A": first.group(session, SUBJECTS, bias, rng),
            "B": second.group(session, SUBJECTS, bias, rng),
        }
        found = advantages([weigh(name, group, SUBJECTS, session, 0.95) for name, group in groups.items()])
        return "unclear" if isinstance(found, str) else found.answer

    for name, (both, second, shared) in WHEEL.items():
        firsts = [Rememberers(BAE, rule, **both) for rule in ("mean", "prototype")]
        rates = [
            [answer(each, replace(each, **second), shared, seed) for seed in range(STUDIES)]
            for each in firsts
        ]
        report.row(name, *map(shares, rates))


def pairs() -> None:
    namings = languages()
    options = [cx.experiments.StudyOptions(srgb_only=True, hues=hues) for hues in (None, ["5BG", "10PB"])]
    designs = [(plan_study(*namings, each), 50) for each in options]
    report = Report(f"2AFC, 50 a group, {PAIR_STUDIES} studies", ("Truth", "All hues", "5BG to 10PB"))
    for name, (first, second) in PAIRS.items():
        cells = []
        for plan, subjects in designs:
            found = []
            for seed in range(PAIR_STUDIES):
                groups = replace(first, screen=2 * seed), replace(second, screen=2 * seed + 1)
                answers = PairAnswers.of(study(plan, *groups, subjects, seed), ["A", "B"], True)
                predicted = replace(plan.stimuli, points=answers.lab).advantage(answers.pairs, 16)[..., 0]
                found.append(own_language(answers, predicted, 0.95)[0].answer)
            cells.append(shares(found))
        report.row(name, *cells)


def agreement() -> None:
    """The simulation's search for the smooth curve against the fitter's, on the same answers."""
    session = WheelPlan.of(
        typed(BAE), typed(BAE), {"set_sizes": [1, 4], "delays_ms": [900]}, USUAL_PEOPLE
    ).session
    same, apart = [], []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        (bias,) = unrelated_bias(SHARED / 2, USUAL_PEOPLE, rng)
        groups = [Rememberers(terms).group(session, 10, bias, rng) for terms in (BAE, TWO_BLUES)]
        quick = advantages(
            [weigh(name, group, 10, session, 0.95) for name, group in zip("AB", groups, strict=True)]
        )
        usual = usual_finding(session, groups)
        same.append(quick.answer == usual.answer)
        apart.append(abs(np.degrees(quick.weaker.lower) - usual.lower) / (usual.upper - usual.lower))
    report = Report("The simulation against `fit`, 10 studies", ("What", "Measured"))
    report.row("The same answer", sum(same))
    report.row("Largest difference in the lower limit, in widths of the interval", f"{max(apart):.3f}")


def speed() -> None:
    report, namings = Report("Studies of two languages"), languages()
    plan = plan_study(*namings, cx.experiments.StudyOptions(srgb_only=True))
    for subjects in (50, 1000):
        trials = study(plan, Choosers(0), Choosers(1), subjects, 0)
        spoken = dict(zip("AB", namings, strict=True))
        seconds = median_time(lambda: cx.experiments.fit_pairs(trials, spoken), 3)  # noqa: B023
        report.time(f"`fit_pairs`, 16 pairs, {subjects:,} subjects a group", seconds)
    report.time("`wheel_plan`", median_time(lambda: cx.experiments.wheel_plan(*namings)), 0.1)
    for name, terms in (("four terms", FOUR_TERMS), ("two blues", TWO_BLUES)):
        with using(Work()):
            cx.experiments.wheel_power(typed(BAE), typed(terms), subjects=[5], simulations=10)
            start = time.process_time()
            result = cx.experiments.wheel_power(typed(BAE), typed(terms))
        report.time(f"`wheel_power` at its defaults, {name}, CPU time", time.process_time() - start)
        report.row(" ".join(f"{each.power:.0%}/{each.false_yes:.0%}" for each in result.cells), "", "", "")


if __name__ == "__main__":
    for part in (wheel, pairs, agreement, speed):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
