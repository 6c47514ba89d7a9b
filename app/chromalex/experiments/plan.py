"""One participant's blocks and trials, from the design, a counterbalancing cell and a seed."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np

from chromalex.errors import InputError
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.stimuli import STEPS_PER_HUE, ColorWheel, ExperimentStimuli
from chromalex.schema import Record

MAX_TRIALS = 3000
Task = Literal["reconstruction", "choice", "rating", "debriefing"]
Side = Literal["left", "right"]


class TrialBlock(Record):
    task: Task
    condition: str
    """`simultaneous` or `delayed` (with the delay, if there are several); for ratings, the term."""
    delay_ms: int | None = None
    """Null where the target stays on screen."""
    trials: int


class PlannedTrial(Record):
    """Steps count from the first color of the trial's own wheel."""

    block: int
    task: Task
    condition: str
    delay_ms: int | None = None
    stimulus: int = 0
    """The index of the hue, from `hue_start`, or of the pair."""
    target: str | None = None
    target_hex: str | None = None
    target_in_gamut: bool | None = None
    target_step: int | None = None
    jitter: int | None = None
    """The spectrum's shift, in hues."""
    wheel_start: int | None = None
    """Where this trial's wheel begins in the experiment's colors."""
    rotation: float | None = None
    """Degrees clockwise from the top to the wheel's first color."""
    cursor_start: int | None = None
    distractor: str | None = None
    distractor_hex: str | None = None
    target_side: Side | None = None
    pair_set: str | None = None


class TrialPlan(Record):
    blocks: list[TrialBlock]
    trials: list[PlannedTrial]


def balanced_orders(count: int) -> list[list[int]]:
    """Orders in which each item takes each place, and follows each other item, equally often.

    The square of Williams (1949), with its mirror image for an odd count.

    >>> balanced_orders(2)
    [[0, 1], [1, 0]]
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(count)]
    orders = [[(item + shift) % count for item in first] for shift in range(count)] or [[]]
    return orders + [order[::-1] for order in orders] if count % 2 and count > 1 else orders


def block_orders(design: ExperimentDesign) -> list[list[TrialBlock]]:
    """The counterbalancing cells: every order of the memory blocks with every order of the terms.

    Ratings come last, so that the terms cannot bias the memory blocks. Both orders change from one cell to
    the next, which keeps a small sample nearly balanced too.
    """
    memory = _memory_blocks(design)
    rated = design.hue_count * design.rating_repetitions
    ratings = [TrialBlock(task="rating", condition=term, trials=rated) for term in design.terms]
    remembers = any(block.delay_ms for block in memory)
    ending = [TrialBlock(task="debriefing", condition="strategy", trials=1)] * (
        design.debriefing and remembers
    )
    total = sum(block.trials for block in memory + ratings)
    if total > MAX_TRIALS:
        raise InputError(
            f"repetitions: the design has {total:,} trials, and the limit is {MAX_TRIALS:,}. "
            "Lower the repetitions, or remove a block."
        )
    memory_orders, rating_orders = balanced_orders(len(memory)), balanced_orders(len(ratings))
    return [
        [memory[block] for block in order]
        + [ratings[block] for block in rating_orders[(row + turn) % len(rating_orders)]]
        + ending
        for turn in range(len(rating_orders))
        for row, order in enumerate(memory_orders)
    ]


def participant_seed(design: ExperimentDesign, participant: int) -> int:
    """Derives a participant's own seed from the experiment's and their number."""
    return int(np.random.SeedSequence([design.seed, participant]).generate_state(1)[0])


def plan_trials(design: ExperimentDesign, stimuli: ExperimentStimuli, cell: int, seed: int) -> TrialPlan:
    """Draws one participant's trials, in the block order of their counterbalancing cell."""
    rng = np.random.default_rng(seed)
    blocks = block_orders(design)[cell]
    trials = []
    for number, block in enumerate(blocks):
        drawn = list(_DRAW[block.task](design, stimuli, rng))
        shared: dict[str, Any] = {"block": number, **block.model_dump(exclude={"trials"})}
        trials += [PlannedTrial(**shared, **drawn[index]) for index in rng.permutation(len(drawn))]
    return TrialPlan(blocks=blocks, trials=trials)


def _memory_blocks(design: ExperimentDesign) -> list[TrialBlock]:
    count = len(design.targets) * design.repetitions
    conditions: dict[str, int | None] = {"simultaneous": None} if design.simultaneous else {}
    for delay in design.delays_ms:
        conditions["delayed" if len(design.delays_ms) == 1 else f"delayed {delay} ms"] = delay
    blocks = [
        TrialBlock(task="reconstruction", condition=condition, delay_ms=delay, trials=count)
        for condition, delay in conditions.items()
    ]
    if design.pairs:
        blocks.append(
            TrialBlock(
                task="choice",
                condition="delayed" if design.choice_delay_ms else "simultaneous",
                delay_ms=design.choice_delay_ms,
                trials=2 * len(design.pairs) * design.choice_repetitions,
            )
        )
    return blocks


Fields = Iterator[dict[str, Any]]


def _target(wheel: ColorWheel, hue: int) -> dict[str, Any]:
    step = wheel.step_of(hue)
    return {
        "stimulus": hue,
        "target": wheel.notation(step),
        "target_hex": wheel.hex[step],
        "target_in_gamut": wheel.in_gamut[step],
    }


def _reconstructions(
    design: ExperimentDesign, stimuli: ExperimentStimuli, rng: np.random.Generator
) -> Fields:
    wheel = stimuli.wheel
    shifts = [shift for shift in range(-design.jitter, design.jitter + 1) if shift] or [0]
    for hue in list(design.targets) * design.repetitions:
        jitter = shifts[rng.integers(len(shifts))]
        yield {
            **_target(wheel, hue),
            "target_step": (hue - jitter) * STEPS_PER_HUE,
            "jitter": jitter,
            "wheel_start": wheel.step_of(jitter),
            "rotation": round(rng.uniform(0, design.max_rotation), 2),
            "cursor_start": int(rng.integers(wheel.steps)),
        }


def _ratings(design: ExperimentDesign, stimuli: ExperimentStimuli, _: np.random.Generator) -> Fields:
    yield from [_target(stimuli.wheel, hue) for hue in range(design.hue_count)] * design.rating_repetitions


def _choices(design: ExperimentDesign, stimuli: ExperimentStimuli, rng: np.random.Generator) -> Fields:
    for index, pair in enumerate(stimuli.pairs):
        # Sides alternate through both orders, so a pair's target is on the left exactly half the time.
        side = int(rng.integers(2))
        for target, distractor in [pair] * design.choice_repetitions + [
            pair[::-1]
        ] * design.choice_repetitions:
            side = 1 - side
            yield {
                "stimulus": index,
                "target": target.munsell,
                "target_hex": target.hex,
                "target_in_gamut": True,
                "distractor": distractor.munsell,
                "distractor_hex": distractor.hex,
                "target_side": ("left", "right")[side],
                "pair_set": design.pair_set(index),
            }


def _debriefing(*_: object) -> Fields:
    yield {}


_DRAW: dict[Task, Callable[[ExperimentDesign, ExperimentStimuli, np.random.Generator], Fields]] = {
    "reconstruction": _reconstructions,
    "rating": _ratings,
    "choice": _choices,
    "debriefing": _debriefing,
}
