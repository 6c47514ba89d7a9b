"""Imported data as parallel arrays, with one entry for each row.

These are what an import leaves and the database keeps. Stimuli are positions on a line, Munsell hue numbers
in (0, 100], or radians in [0, 2π).
"""

from dataclasses import dataclass, field

from chromalex.arrays import Floats, Ints, Texts
from chromalex.color.colorimetry import White
from chromalex.color.palette import Palette
from chromalex.color.spaces import StimulusSpace
from chromalex.io.converters.converted import Levels
from chromalex.io.table import Column

# Numbers with NaN for a missing one, or text with an empty one.
OtherColumn = Floats | Ints | Column


@dataclass(frozen=True)
class Reconstructions:
    """Where `target` is None, `response` and `non_targets` are measured from it, so a response is an error.

    `non_targets` is trials by items, with NaN for an absent item. `others` are the file's other columns.
    `levels` are those of the conditions and other columns that were factors in their file.
    `declared` is whether the import's settings said what the conditions are.
    """

    space: StimulusSpace
    subject: Texts
    condition: Texts
    target: Floats | None
    response: Floats
    non_targets: Floats | None = None
    set_size: Floats | None = None
    others: dict[str, OtherColumn] = field(default_factory=dict)
    levels: dict[str, Levels] = field(default_factory=dict)
    declared: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Ratings:
    """How good an example of `term` each stimulus is, on the file's own scale."""

    space: StimulusSpace
    subject: Texts
    stimulus: Floats
    term: Texts
    rating: Floats


@dataclass(frozen=True)
class SpeakerCounts:
    """These are parallel indices: `speaker` gave `term` to `stimulus`, `count` times. No count is 0."""

    speakers: tuple[str, ...]
    speaker: Ints
    stimulus: Ints
    term: Ints
    count: Floats


@dataclass(frozen=True)
class NamingCounts:
    """How often each stimulus was given each term: `counts` is stimuli by terms.

    `by_speaker` splits the same counts, where the source says who gave every answer.
    """

    space: StimulusSpace
    stimulus: Floats
    terms: tuple[str, ...]
    counts: Floats
    by_speaker: SpeakerCounts | None = None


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
    levels: dict[str, Levels] = field(default_factory=dict)


@dataclass(frozen=True)
class Study1Data:
    """The responses of Cibelli et al.'s Study 1, on its line; conditions `simultaneous` and `delayed`."""

    reconstructions: Reconstructions
    ratings: Ratings


@dataclass(frozen=True)
class Points:
    """Colors in CIELAB, n by 3, in the order of their file."""

    lab: Floats
    white: White = "C"
    weights: Floats | None = None

    @property
    def palette(self) -> Palette:
        return Palette(self.lab, white=self.white, weights=self.weights)


@dataclass(frozen=True)
class Prior:
    """A probability for each color of a palette, which is all 330 chips if only chips were listed."""

    probability: Floats
    palette: Palette = field(default_factory=Palette.wcs)
