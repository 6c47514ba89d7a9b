"""The data of a naming study."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.io.frames import Observations


class Naming(Observations):
    """The terms that speakers gave to the World Color Survey's chips, or to the stimuli of a memory study.

    Args:
        frame: A row for each answer, with a `chip` (its number, grid code or Munsell notation) or another
            `stimulus`, and a `term`; optionally a `language`, a `speaker` and a `count`. A column of counts
            for each term serves too.
        space: For stimuli that are not chips, what their values mean, such as `Circle(360)`.
        options: The settings of an import, such as `layout="speakers"`.
    """

    kind = "naming"

    @property
    def palette(self) -> Palette:
        """The colors that could be named."""
        if self.space is not None:
            raise InputError(
                f"naming: these stimuli lie on {self.space}, and this needs naming of the chips."
            )
        return Palette.wcs()

    def counts(self) -> tuple[Floats, tuple[str, ...], Floats]:
        """Off the chips: the distinct stimuli in the models' units, the terms, and stimuli by terms of counts."""
        answers = self.frame.assign(stimulus=self.stimuli("stimulus"))
        table = answers.pivot_table("count", "stimulus", "term", "sum", fill_value=0)
        return table.index.to_numpy(float), tuple(table.columns), np.array(table, dtype=float)


read_naming = Naming.read
