"""The spaces in which the stimuli of a memory experiment can lie."""

from dataclasses import dataclass
from typing import ClassVar, Literal


@dataclass(frozen=True)
class Line:
    """Stimuli are positions on a line, in any unit."""

    kind: ClassVar[Literal["line"]] = "line"
    period: ClassVar[None] = None


@dataclass(frozen=True)
class Projection(Line):
    """Stimuli are colors that differ in more than hue, projected on a line that holds for them alone."""


@dataclass(frozen=True)
class Circle:
    """Stimuli are angles on a color wheel whose full turn is `period`, such as 360 or `math.tau`."""

    kind: ClassVar[Literal["circle"]] = "circle"
    period: float


@dataclass(frozen=True)
class Spectrum:
    """Stimuli are Munsell hues such as `7.5BG`, all of one `value` and `chroma` (Cibelli et al. 2016)."""

    kind: ClassVar[Literal["munsell"]] = "munsell"
    period: ClassVar[None] = None
    value: float = 6.0
    chroma: float = 8.0


StimulusSpace = Line | Circle | Spectrum
