"""Observations from memory experiments, as parallel arrays with one entry for each row."""

from dataclasses import dataclass
from typing import Literal

from chromalex.arrays import Floats, Texts


@dataclass(frozen=True)
class StimulusSpace:
    """What the stimulus values of a dataset mean.

    `line`: positions, as given. `munsell`: hue numbers in (0, 100] (see `color.munsell.parse_hue`) at
    one `value` and `chroma`. `circle`: radians in [0, 2π); `period` is the full turn in the units that
    results are shown in.
    """

    kind: Literal["line", "munsell", "circle"]
    period: float | None = None
    value: float | None = None
    chroma: float | None = None


@dataclass(frozen=True)
class Reconstructions:
    space: StimulusSpace
    subject: Texts
    condition: Texts
    target: Floats
    response: Floats


@dataclass(frozen=True)
class Ratings:
    """How good an example of `term` each stimulus is, on the file's own scale."""

    space: StimulusSpace
    subject: Texts
    stimulus: Floats
    term: Texts
    rating: Floats


@dataclass(frozen=True)
class NamingCounts:
    """How often each stimulus was given each term: `counts` is stimuli by terms."""

    space: StimulusSpace
    stimulus: Floats
    terms: tuple[str, ...]
    counts: Floats


@dataclass(frozen=True)
class Choices:
    """2AFC answers: `correct` is the share right of `trials`.

    A single trial has `trials` 1 and `correct` 0 or 1. A group proportion of unknown size has `trials` NaN.
    """

    space: StimulusSpace
    subject: Texts
    group: Texts
    condition: Texts
    target: Floats
    distractor: Floats
    correct: Floats
    trials: Floats


@dataclass(frozen=True)
class Study1Data:
    """The responses of Cibelli et al.'s Study 1, on its line; conditions `simultaneous` and `delayed`."""

    reconstructions: Reconstructions
    ratings: Ratings
