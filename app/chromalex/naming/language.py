"""A naming system: a language's mode map, or any other partition of the chips."""

import string
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.color.chips import CHIP_COUNT, chips
from chromalex.io.answers import NamingData
from chromalex.naming.modemap import Rules, mode_map, naming_counts, naming_proportions
from chromalex.partitions.objective import UNNAMED
from chromalex.partitions.summary import centroids, nearest

LanguageSource = Literal["wcs", "marjieh", "berlin-kay", "upload"]
Source = Literal[LanguageSource, "optimum", "partition"]
LABEL_CHARACTERS = "_" + string.digits + string.ascii_letters


@dataclass(frozen=True, kw_only=True)
class Language:
    id: str = field(compare=False)
    name: str
    source: Source
    # For each chip in number order, an index into `terms`, or -1 for unnamed.
    labels: Ints = field(default_factory=lambda: np.full(CHIP_COUNT, UNNAMED))
    # The modal terms as the data write them, and the words they stand for.
    terms: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    country: str | None = None
    family: str | None = None
    # A caveat to show wherever the language is.
    note: str | None = None
    # The single answers, where they are at hand, and the chips on which they tie.
    data: NamingData | None = None
    tied: tuple[int, ...] = ()

    @property
    def k(self) -> int:
        return len(self.terms)

    @property
    def named(self) -> Bools:
        return self.labels >= 0

    @cached_property
    def colors(self) -> tuple[str, ...]:
        """For each term, the color of the chip nearest its centroid."""
        table = chips()
        return tuple(table.hex[chip] for chip in nearest(centroids(table.lab, self.labels), table.lab))

    @property
    def columns(self) -> list[int]:
        """Where each modal term stands among all the terms of `data`."""
        return [self.data.terms.index(term) for term in self.terms] if self.data else []

    @property
    def proportions(self) -> Floats | None:
        """330 by k: the share of each chip's answers that went to each modal term."""
        return naming_proportions(self.data)[:, self.columns] if self.data else None

    def mapped_from(self, data: NamingData, rules: Rules) -> "Language":
        """This language with the mode map that `data` give under `rules`."""
        modal = mode_map(naming_counts(data), data.terms, rules)
        words = data.words or data.terms
        return replace(
            self,
            labels=modal.labels,
            terms=tuple(data.terms[term] for term in modal.terms),
            words=tuple(words[term] for term in modal.terms),
            data=data,
            tied=tuple(np.flatnonzero(modal.tied).tolist()),
        )


def encode_labels(labels: Ints) -> str:
    """One character a chip: `_` for unnamed, then 0-9, a-z and A-Z for up to 62 categories."""
    return "".join(LABEL_CHARACTERS[label + 1] for label in labels)


def decode_labels(text: str) -> Ints:
    return np.array([LABEL_CHARACTERS.index(character) - 1 for character in text])


def consecutive(labels: Ints) -> tuple[Ints, Ints]:
    """`labels` renumbered from 0 without gaps, -1 kept, and the label that each new number had."""
    used = np.unique(labels[labels >= 0])
    return np.where(labels >= 0, np.searchsorted(used, labels), -1), used
