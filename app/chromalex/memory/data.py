"""The data of memory experiments: reconstructions, 2AFC choices and goodness ratings."""

import math
from typing import Unpack

import numpy as np
import pandas as pd

from chromalex.arrays import Floats
from chromalex.color.spaces import Circle, StimulusSpace
from chromalex.errors import InputError
from chromalex.io.frames import Observations
from chromalex.io.importing import Content
from chromalex.io.settings import ImportOptions
from chromalex.io.spaces import centered
from chromalex.io.tidy import non_target_columns


class Trials(Observations):
    """Trials of a reconstruction experiment: on each, a target was shown and a response was chosen.

    Args:
        frame: A row for each trial, with a `target` and a `response` (or an `error`), or with an `error`
            alone; and optionally a `subject`, a `condition`, a `set_size` and `non_target_1`, `non_target_2`
            and so on. Usual variants of those names are recognized, and other columns kept.
        space: What the stimulus values mean, such as `Circle(360)`. Only Munsell hues and positions from
            0 to 1 can do without.
        options: The settings of an import, such as `columns={"target": "shown"}` or `no_answer=[-1]`.

    >>> import pandas as pd
    >>> from chromalex import Circle
    >>> Trials(pd.DataFrame({"id": [1, 2], "target": [350, 90], "response": [10, 80]}), Circle(360)).frame
      subject condition  target  response  error
    0       1       all   350.0      10.0   20.0
    1       2       all    90.0      80.0  -10.0
    """

    kind = "reconstruction"
    space: StimulusSpace
    conditions_declared: bool
    """Whether `columns` or `constants` said what the conditions are, so that a fit adds no factor unasked."""

    def __init__(
        self, frame: pd.DataFrame, space: StimulusSpace | None = None, **options: Unpack[ImportOptions]
    ) -> None:
        super().__init__(frame, space, **options)
        # The import reads the conditions as text, which would lose the order of an ordered categorical.
        conditions = self.frame["condition"]
        for _, given in frame.select_dtypes("category").items():
            levels = given.cat.categories.astype(str)
            if given.cat.ordered and conditions.isin(levels).all():
                self.frame["condition"] = pd.Categorical(conditions, levels, ordered=True)

    @property
    def has_targets(self) -> bool:
        """Whether the targets are known. If not, `frame` has an `error` but no `target` or `response`."""
        return "target" in self._usual_columns

    def stimuli(self, column: str) -> Floats:
        """A column of stimuli in the models' units: positions, Munsell hue numbers, or radians in [0, 2π)."""
        if column in ("target", "response") and not self.has_targets:
            raise InputError("trials: these have errors only, and this needs the target of each trial.")
        return super().stimuli(column)

    def errors(self) -> Floats:
        """Each response less its target, in the models' units: on a circle, radians within ±π."""
        return self._differences("error")

    def non_targets(self) -> Floats:
        """The other items shown, as trials by items, with NaN for an absent one.

        They are in the units of `stimuli`. With no targets, each is less its target, as in `errors`.
        """
        read = self.stimuli if self.has_targets else self._differences
        columns = [read(name) for name in non_target_columns(self._usual_columns)]
        return np.column_stack(columns) if columns else np.empty((len(self), 0))

    def _hold(self, content: Content) -> None:
        super()._hold(content)
        self.conditions_declared = getattr(content, "declared", False)

    def _differences(self, column: str) -> Floats:
        values = self.frame[column].to_numpy(float)
        return centered(values / self.space.period * math.tau) if isinstance(self.space, Circle) else values


class Choices(Observations):
    """Answers in a two-alternative forced choice (2AFC) task, by trial or as shares of a group's trials.

    Args:
        frame: A `target` with a `distractor` and `correct`, or with `left`, `right` and `answer`; optionally
            a `subject`, `group`, `condition` and number of `trials`. Other columns are kept.
        space: What the stimulus values mean, such as `Line()`.
        options: The settings of an import, such as `left_key="x", right_key="."`.
    """

    kind = "choices"
    space: StimulusSpace


class Ratings(Observations):
    """Ratings of how good an example of a term each stimulus is, to which categories can be fitted.

    Args:
        frame: A row for each rating, with a `stimulus`, a `term` and a `rating` on any scale, and optionally
            a `subject`. Other columns are kept.
        space: What the stimulus values mean, such as `Spectrum(6, 8)`.
        options: The settings of an import.
    """

    kind = "ratings"
    space: StimulusSpace


read_trials, read_choices, read_ratings = Trials.read, Choices.read, Ratings.read
