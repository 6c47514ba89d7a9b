"""A participant's answer to one trial, and what it means."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from chromalex.errors import InputError
from chromalex.experiments.plan import PlannedTrial, Side, Task
from chromalex.experiments.stimuli import ColorWheel
from chromalex.schema import Record

Milliseconds = Annotated[float, Field(ge=0, le=1e10)]

# Browsers round their clocks, some to a whole millisecond.
_CLOCK_GRAIN_MS = 1
_RESPONSE_FIELD: dict[Task, str] = {
    "reconstruction": "step",
    "rating": "rating",
    "choice": "side",
    "debriefing": "text",
}


class TrialAnswer(Record):
    """The one of `step`, `rating`, `side` and `text` that the trial asks for, and how it was shown."""

    step: Annotated[int, Field(ge=0, le=2000)] | None = None
    """The color chosen, from the first of this trial's wheel."""
    rating: Annotated[float, Field(ge=0, le=1)] | None = None
    side: Side | None = None
    text: Annotated[str, Field(max_length=2000)] | None = None
    response_ms: Milliseconds | None = None
    shown_interval_ms: Milliseconds | None = None
    shown_stimulus_ms: Milliseconds | None = None
    shown_delay_ms: Milliseconds | None = None
    frame_ms: Milliseconds | None = None
    """The display's usual time between frames."""
    square_px: Annotated[float, Field(ge=0, le=100_000)] | None = None
    """The side of a colored square, in CSS pixels."""
    input: Literal["mouse", "keyboard", "touch", "pen"] | None = None
    interrupted: bool = False
    """The page was hidden during the trial, or reloaded after the trial began."""


@dataclass(frozen=True)
class ScoredTrial:
    row: dict[str, Any]
    """The plan, the answer, and the color that was chosen."""
    outcome: float | None
    """The bias along the spectrum, the rating, or 1 for a right choice and 0 for a wrong one."""

    @property
    def flagged(self) -> bool:
        return bool(self.row["interrupted"] or self.row["mistimed"])


def score_answer(
    trial: PlannedTrial, answer: TrialAnswer, wheel: ColorWheel, stimulus_ms: int
) -> ScoredTrial:
    """Checks an answer against its trial, and works out its bias, rating or correctness."""
    wanted = _RESPONSE_FIELD[trial.task]
    if [field for field in _RESPONSE_FIELD.values() if getattr(answer, field) is not None] != [wanted]:
        raise InputError(f"{wanted}: a {trial.task} trial takes `{wanted}`, and no other kind of response.")
    row = trial.model_dump(exclude_none=True) | answer.model_dump(exclude_none=True)
    row["mistimed"] = _is_mistimed(answer, stimulus_ms, trial.delay_ms)
    if answer.step is not None:
        row |= _reconstruction(trial, answer.step, wheel)
        return ScoredTrial(row, row["bias"])
    if answer.side is not None:
        row["correct"] = int(answer.side == trial.target_side)
        return ScoredTrial(row, row["correct"])
    return ScoredTrial(row, answer.rating)


def _is_mistimed(answer: TrialAnswer, stimulus_ms: int, delay_ms: int | None) -> bool:
    """Whether the stimulus or the delay was reported as more than a frame from its requested length."""
    if delay_ms is None or answer.frame_ms is None:
        return False
    durations = ((answer.shown_stimulus_ms, stimulus_ms), (answer.shown_delay_ms, delay_ms))
    allowed = answer.frame_ms + _CLOCK_GRAIN_MS
    return any(shown is not None and abs(shown - wanted) > allowed for shown, wanted in durations)


def _reconstruction(trial: PlannedTrial, step: int, wheel: ColorWheel) -> dict[str, Any]:
    if step >= wheel.steps:
        raise InputError(f"step: the wheel's steps run from 0 to {wheel.steps - 1}.")
    assert trial.wheel_start is not None
    chosen = trial.wheel_start + step
    target, response = wheel.positions[wheel.step_of(trial.stimulus)], wheel.positions[chosen]
    return {
        "response": wheel.notation(chosen),
        "response_hex": wheel.hex[chosen],
        "response_in_gamut": wheel.in_gamut[chosen],
        "target_position": target,
        "response_position": response,
        "bias": round(response - target, 6),
    }
