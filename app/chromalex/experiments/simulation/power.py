"""Simulates a study of two languages on the full wheel many times, to find the subjects that it needs."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
import scipy
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.arrays import Bools
from chromalex.errors import InputError
from chromalex.experiments.crossover import first_reaching
from chromalex.experiments.handover import capacity
from chromalex.experiments.simulation.analysis import advantages, weigh
from chromalex.experiments.simulation.languages import Speech
from chromalex.experiments.simulation.people import (
    USUAL_PEOPLE,
    Assumptions,
    Session,
    simulate_group,
    unrelated_bias,
)
from chromalex.experiments.simulation.plan import DesignFields, GroupNames, WheelPlan, WheelPlanResult
from chromalex.memory.design import ENOUGH_SUBJECTS
from chromalex.memory.fitter.comparison import Confidence
from chromalex.memory.geometry import HueCategories
from chromalex.memory.selection import check_size
from chromalex.memory.stimuli import in_field
from chromalex.running import working
from chromalex.schema import Record, Seed
from chromalex.tables import frame

# Where both groups speak the first language, the second's memory SD is so many times the first's.
NOISIER = 1.4
_GROUP_SIZES = [10, 20, 40, 80]
_TRIALS_IN_A_CHUNK, _MOST_TRIALS = 300_000, 1_000_000_000
_FALSE_FIELDS = ("false_yes", "false_yes_lower", "false_yes_upper")
_GroupSize = Annotated[int, Field(ge=ENOUGH_SUBJECTS, le=1000)]


class WheelPowerCell(Record):
    subjects: int
    """In each group."""
    power: float
    """The share of studies whose finding about language is yes."""
    lower: float
    """With `upper`, its 95% Wilson interval, which is the simulation's own uncertainty."""
    upper: float
    false_yes: float
    """The same share where both groups speak `a`, and the second's memory SD is 1.4 times the first's."""
    false_yes_lower: float
    false_yes_upper: float


class WheelPowerResult(WheelPlanResult):
    """This is how often a simulated study on the wheel finds each group's own language, at each size."""

    cells: list[WheelPowerCell]
    subjects_needed: int | None
    """In each group, read off the curve, and admitted by `study`. Null if the largest group tried falls
    short, which `study` then admits."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"cells": frame(self.cells)} | super().tables()

    def headlines(self) -> list[str]:
        return [
            f"{cell.subjects} in each group: yes in {cell.power:.0%} ({cell.lower:.0%} to {cell.upper:.0%}), "
            f"and in {cell.false_yes:.0%} with one language"
            for cell in self.cells
        ]


@analysis
def wheel_power(
    a: Speech,
    b: Speech,
    *,
    names: GroupNames = None,
    design: DesignFields = None,
    assumptions: Assumptions = USUAL_PEOPLE,
    subjects: Annotated[list[_GroupSize], Field(min_length=1, max_length=12)] = _GROUP_SIZES,
    simulations: Annotated[int, Field(ge=10, le=10_000)] = 100,
    power: Annotated[float, Field(ge=0.5, le=0.99)] = 0.8,
    confidence: Confidence = 0.95,
    seed: Seed = 0,
) -> WheelPowerResult:
    """Simulates a study of two languages on the full wheel, and counts how often its fit finds them.

    Simulated participants do the design's memory trials and naming block. Each group's categories are fitted
    to its own naming, and the finding `language` over all conditions is asked as `fit` asks it. The table
    `cells` has the `power` and the rate of `false_yes`, with their intervals, for each number of `subjects`.
    `conditions` has the trials and the assumed `memory_sd`, and `categories` each group's.

    Args:
        a: The first group's categories: naming of any colors or of the wheel, or a list of categories, each
            with a `name`, and a `mean` and an `sd` in degrees.
        b: The second group's.
        assumptions: What the participants are like.
        subjects: The group sizes to try.
        simulations: The simulated studies of each size.
        power: The share of yes that `subjects_needed` is for.
        confidence: The level of the finding.
    """
    plan, sizes = WheelPlan.of(a, b, design, assumptions), sorted(set(subjects))
    categories = [each.named.categories for each in plan.speakers]
    simulation = _Simulation(plan.session, categories, assumptions, sizes, confidence)
    simulation.check(plan.outline.trials, simulations)
    with working("Simulating studies") as work:
        step, answers = max(1, _TRIALS_IN_A_CHUNK // simulation.trials), []
        chunks = [
            [(seed, at) for at in range(simulations)[start:][:step]] for start in range(0, simulations, step)
        ]
        for found in work.map(simulation.run, chunks):
            answers += found
            work.report(len(answers) / simulations)
    yes, false_yes = np.sum(answers, axis=0)
    needed = first_reaching(np.array(sizes), yes / simulations, power)
    return WheelPowerResult(
        **dict(plan.result(needed or sizes[-1], names)),
        subjects_needed=needed,
        cells=[
            WheelPowerCell(
                subjects=size,
                **dict(zip(("power", "lower", "upper"), _share(true, simulations), strict=True)),
                **dict(zip(_FALSE_FIELDS, _share(false, simulations), strict=True)),
            )
            for size, true, false in zip(sizes, yes.tolist(), false_yes.tolist(), strict=True)
        ],
    )


@dataclass(frozen=True)
class _Simulation:
    session: Session
    categories: list[HueCategories]
    assumptions: Assumptions
    sizes: list[int]
    confidence: float

    @property
    def trials(self) -> int:
        """These are the trials that are fitted for one study of every size, with its three groups."""
        return 3 * sum(self.sizes) * sum(len(cell.shown) for cell in self.session.cells)

    def check(self, trials_each: int, simulations: int) -> None:
        """Refuses groups that could not be run or fitted, and a simulation of many hours."""
        cells, largest = self.session.cells, self.sizes[-1]
        if largest > (most := capacity(trials_each)):
            raise InputError(
                f"subjects: at {trials_each:,} trials each, a group can have {most:,}. Try fewer."
            )
        with in_field("subjects"):
            rows, items = 2 * largest * sum(len(cell.shown) for cell in cells), cells[-1].shown.shape[1]
            check_size(2 * len(cells), rows, max(map(len, self.categories)), items)
        if simulations * self.trials > _MOST_TRIALS:
            raise InputError(f"simulations: at these sizes, the most is {_MOST_TRIALS // self.trials:,}.")

    def run(self, seeds: list[tuple[int, int]]) -> list[Bools]:
        return list(map(self._study, seeds))

    def _study(self, seed: tuple[int, int]) -> Bools:
        """Says at each size whether the answer is yes: with two languages, and then with one.

        A larger study extends the smaller one, and both pairs of groups have the same first.
        """
        rng, (a, b) = np.random.default_rng(seed), self.categories
        bias = unrelated_bias(self.assumptions.other_bias, self.assumptions, rng)
        groups = [
            simulate_group(self.session, own, self.assumptions, bias, self.sizes[-1], rng, noisier)
            for own, noisier in ((a, 1), (b, 1), (a, NOISIER))
        ]
        answers = []
        for size in self.sizes:
            first, *others = (
                weigh(str(at), group, size, self.session, self.confidence) for at, group in enumerate(groups)
            )
            found = (advantages([first, other]) for other in others)
            answers.append([not isinstance(each, str) and each.is_yes for each in found])
        return np.transpose(answers)


def _share(count: int, total: int) -> tuple[float, float, float]:
    lower, upper = scipy.stats.binomtest(count, total).proportion_ci(method="wilson")
    return count / total, lower, upper
