"""Simulated speakers who really differ, for the tests and the benchmark."""

import numpy as np

from chromalex.color.chips import chips
from chromalex.color.palette import Palette
from chromalex.io.answers import Answers, NamingData
from chromalex.naming.language import Language
from chromalex.naming.modemap import Rules
from chromalex.partitions.objective import squared_distances

# Every fourth chip of the chart, as studies in the field use.
EIGHTY = np.flatnonzero((chips().column > 0) & (chips().column % 4 == 1 + chips().row % 2 * 2))
PROTOTYPES = np.array(
    [
        [90, 0, 0],
        [20, 0, 0],
        [45, 55, 35],
        [82, 0, 75],
        [50, -45, 30],
        [50, -5, -35],
        [35, 35, -30],
        [62, 35, 55],
    ]
)


def language_of(speaker, color, term, palette=None, name="Simulated", told_apart=True):
    terms = tuple(map(str, range(term.max() + 1)))
    speakers = tuple(map(str, range(speaker.max() + 1))) if told_apart else ()
    answers = Answers(speaker * told_apart, color, term, np.ones(len(color)))
    data = NamingData(name, terms, speakers, answers, palette=palette or Palette.wcs())
    return Language(id=name, name=name, source="upload").mapped_from(data, Rules())


def simulated_language(rng, speakers, shift=10.0, knows=0.6, shown=1.0, told_apart=True, name="Simulated"):
    """Each speaker names a share `shown` of 80 chips by the nearest of their own prototypes, with noise.

    Their prototypes are moved by `shift` ΔE, and they know each of the last three terms with chance `knows`.
    """
    lab, rows = chips().lab[EIGHTY], []
    for speaker in range(speakers):
        own = PROTOTYPES + rng.normal(0, shift, PROTOTYPES.shape)
        unknown = np.append(np.zeros(5, bool), rng.random(3) > knows)
        distances = squared_distances(lab + rng.normal(0, 6, lab.shape), own) + 1e9 * unknown
        asked = rng.random(len(lab)) < shown
        rows.append(np.column_stack([np.full(len(lab), speaker), EIGHTY, distances.argmin(axis=1)])[asked])
    return language_of(*np.concatenate(rows).T, name=name, told_apart=told_apart)


def with_speakers(language, kept):
    """The language as if only the speakers with those indices had been asked."""
    answers = language.data.answers
    rows = np.isin(answers.speaker, kept)
    speaker = np.unique(answers.speaker[rows], return_inverse=True)[1]
    each = np.repeat(np.arange(rows.sum()), answers.count[rows].astype(int))
    return language_of(speaker[each], answers.chip[rows][each], answers.term[rows][each], language.palette)


def with_answers(language, asked):
    """The language as if speakers had been shown only the colors that `asked`, speakers by colors, marks."""
    answers = language.data.answers
    rows = np.flatnonzero(asked[answers.speaker, answers.chip])
    each = np.repeat(rows, answers.count[rows].astype(int))
    return language_of(answers.speaker[each], answers.chip[each], answers.term[each], language.palette)


def in_lists(language, lists):
    """The language as if its speakers had taken the lists in turn. `lists` numbers each color's from 0."""
    return with_answers(
        language, np.arange(len(language.data.speakers))[:, None] % (lists.max() + 1) == lists
    )


def thinned(rng, language, share):
    """The language as if each color had been shown to a random share of the speakers."""
    speakers = len(language.data.speakers)
    order = rng.random((speakers, len(language.palette))).argsort(axis=0)
    return with_answers(language, order < round(share * speakers))
