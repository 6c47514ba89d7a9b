"""The data of memory experiments: reconstructions, 2AFC choices and goodness ratings."""

from chromalex.color.spaces import StimulusSpace
from chromalex.io.frames import Observations


class Trials(Observations):
    """Trials of a reconstruction experiment: on each, a target was shown and a response was chosen.

    Args:
        frame: A row for each trial, with a `target` and a `response` (or an `error`), and optionally a
            `subject` and a `condition`. Usual variants of those names are recognized, and other columns kept.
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
