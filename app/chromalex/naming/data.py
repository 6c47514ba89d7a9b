"""The data of a naming study."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from chromalex.arrays import Floats
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.io.answers import Answers, NamingData
from chromalex.io.frames import Observations
from chromalex.io.importing import Content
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
        space: For stimuli that are not chips, what their values mean, such as `Circle(360)`. Then `frame` has
            the `count` of each term at each stimulus, for each `speaker` if every answer has one.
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

    def languages(self) -> dict[str, Language]:
        """Each language by its name, with its answers and its default mode map."""
        palette, notes, labels = self.palette, tuple(self.import_notes), {}
        for name in ("language", "speaker", "term"):
            codes, values = pd.factorize(self.frame[name].astype(str))
            labels[name] = Column.of(values, codes)
        numbers = {"stimulus": self.frame["chip"].to_numpy() - 1, "count": self.frame["count"].to_numpy()}
        return {
            data.name: Language(
                id=data.name, name=data.name, source="upload", palette=palette, import_notes=notes
            ).mapped_from(self._with_words_and_foci(data), Rules())
            for data in as_languages(Records(labels, numbers))
        }

    def counts(self) -> tuple[Floats, tuple[str, ...], Floats]:
        """Off the chips: the distinct stimuli in the models' units, the terms, and the table of counts."""
        answers = self.frame.assign(stimulus=self.stimuli("stimulus"))
        table = answers.pivot_table("count", "stimulus", "term", "sum", fill_value=0)
        return table.index.to_numpy(float), tuple(table.columns), np.array(table, dtype=float)

    def hashed(self) -> object:
        return super().hashed(), [(data.words, data.foci) for data in self._annotated.values()]

    def _drawn_rows(self) -> pd.DataFrame:
        """Each stimulus's counts over all speakers."""
        rows = super()._drawn_rows()
        keys = [name for name in ("stimulus_number", "stimulus", "term") if name in rows]
        return rows.groupby(keys, as_index=False)[["count"]].sum()

    def _hold(self, content: Content) -> None:
        super()._hold(content)
        languages = content if isinstance(content, list) else []
        self._annotated = {data.name: data for data in languages if data.words or data.foci}

    def _with_words_and_foci(self, data: NamingData) -> NamingData:
        """Adds what a WCS-style archive says of the terms and speakers that are still in `frame`."""
        if (read := self._annotated.get(data.name)) is None:
            return data
        if read.words:
            words = dict(zip(read.terms, read.words, strict=True))
            data = replace(data, words=tuple(words.get(term, term) for term in data.terms))
        if foci := read.foci:
            speaker = pd.Index(data.speakers).get_indexer(pd.Index(read.speakers))[foci.speaker]
            term = pd.Index(data.terms).get_indexer(pd.Index(read.terms))[foci.term]
            kept = (speaker >= 0) & (term >= 0)
            data = replace(data, foci=Answers(speaker[kept], foci.chip[kept], term[kept], foci.count[kept]))
        return data


Languages = Naming | Language | Sequence[Naming | Language] | Mapping[str, Language]


def as_language(given: Naming | Language) -> Language:
    """A language as it is, or the mode map of naming data under the usual rules."""
    if isinstance(given, Language):
        if len(given.labels) != len(given.palette):
            raise InputError(
                f"labels: {given.name} has {len(given.labels):,}. Give one for each of the "
                f"{len(given.palette)} chips, with None for unnamed."
            )
        return given
    first, *others = given.languages().values()
    if others:
        raise InputError(
            f"naming: this holds {len(others) + 1} languages. Take one, as in .languages()[{first.name!r}]."
        )
    return first


def language_list(given: Languages, field: str = "languages") -> list[Language]:
    """Every language that `given` holds, in order."""
    if isinstance(given, Naming):
        return list(given.languages().values())
    if isinstance(given, Language):
        return [as_language(given)]
    if isinstance(given, Mapping | list | tuple):
        members = given.values() if isinstance(given, Mapping) else given
        return [language for member in members for language in language_list(member, field)]
    raise InputError(
        f"{field}: this takes Naming or Language, or a list of them, and was given {type(given).__name__}."
    )


read_naming = Naming.read
