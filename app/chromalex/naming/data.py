"""The data of a naming study."""

import numpy as np

from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.io.answers import NamingData
from chromalex.io.frames import Observations
from chromalex.io.languages import as_languages
from chromalex.io.records import Records
from chromalex.io.table import Column
from chromalex.naming.language import Language
from chromalex.naming.modemap import Rules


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

    def answers(self) -> NamingData:
        """One language's answers to the chips, as arrays."""
        _ = self.palette
        labels = {
            name: Column.of(self.labels(name).tolist(), np.arange(len(self)))
            for name in ("language", "speaker", "term")
        }
        numbers = {"stimulus": self.frame["chip"].to_numpy() - 1, "count": self.frame["count"].to_numpy()}
        first, *others = as_languages(Records(labels, numbers))
        if others:
            raise InputError(f"naming: this holds {len(others) + 1} languages. Keep the rows of one.")
        return first

    def counts(self) -> tuple[Floats, tuple[str, ...], Floats]:
        """Off the chips: the distinct stimuli in the models' units, the terms, and stimuli by terms of counts."""
        answers = self.frame.assign(stimulus=self.stimuli("stimulus"))
        table = answers.pivot_table("count", "stimulus", "term", "sum", fill_value=0)
        return table.index.to_numpy(float), tuple(table.columns), np.array(table, dtype=float)


def as_language(given: Naming | Language) -> Language:
    """A language as it is, or the mode map of naming data under the usual rules."""
    if isinstance(given, Language):
        return given
    answers = given.answers()
    return Language(id=answers.name, name=answers.name, source="upload").mapped_from(answers, Rules())


read_naming = Naming.read
