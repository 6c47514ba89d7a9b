"""A naming system: a language's mode map, or any other partition of some colors."""

import string
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from chromalex.arrays import Bools, Floats, Ints
from chromalex.color.distinct import distinct_colors
from chromalex.color.palette import Palette
from chromalex.io.answers import NamingData
from chromalex.io.frames import Observations
from chromalex.naming.modemap import Rules, modal_terms, naming_counts, naming_proportions
from chromalex.partitions.summary import centroids, nearest

LanguageSource = Literal["wcs", "marjieh", "berlin-kay", "upload"]
Source = Literal[LanguageSource, "optimum", "partition"]
LABEL_CHARACTERS = "_" + string.digits + string.ascii_letters


@dataclass(frozen=True, kw_only=True, repr=False)
class Language:
    """A language is a mode map, with the answers behind it where they are at hand.

    Get one from `load_language`, `Naming.languages` or `partition_language`.
    """

    id: str = field(compare=False)
    name: str = field(compare=False)
    source: Source
    palette: Palette = field(default_factory=Palette.wcs)
    # For each color of the palette, an index into `terms`, or -1 for unnamed.
    labels: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    # The modal terms as the data write them, and the words they stand for.
    terms: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    country: str | None = None
    family: str | None = None
    # A caveat to show wherever the language is.
    note: str | None = None
    # The single answers, and the rules by which they gave `labels`.
    data: NamingData | None = None
    rules: Rules = field(default_factory=Rules)
    import_notes: tuple[str, ...] = field(default=(), compare=False)
    # Which colors got an answer, where that is known.
    shown: Bools | None = field(default=None, compare=False)
    # The id of the language that this one is a restriction of.
    part_of: str | None = field(default=None, compare=False)
    # The `Naming` that `data` were taken from, and the language's name there.
    taken_from: tuple[Observations, str] | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"Language {self.name}: {self.k} terms on {self.named.sum():,} {self.unit}s"

    @property
    def k(self) -> int:
        return len(self.terms)

    @property
    def named(self) -> Bools:
        return self.labels >= 0

    @property
    def unseen(self) -> Bools:
        """The colors that are known to have got no answer at all."""
        return ~self.named & (False if self.shown is None else ~self.shown)

    @property
    def on_chips(self) -> bool:
        """Whether its colors are the World Color Survey's chips, all of them or some."""
        return self.palette.grid is not None

    @property
    def unit(self) -> str:
        """The word for one of its colors."""
        return "chip" if self.on_chips else "color"

    @cached_property
    def colors(self) -> tuple[str, ...]:
        """For each term, the color of the palette that is nearest its centroid, or one like it if taken."""
        lab = self.palette.lab
        return distinct_colors([self.palette.hex[at] for at in nearest(centroids(lab, self.labels), lab)])

    @property
    def columns(self) -> list[int]:
        """Where each modal term stands among all the terms of `data`."""
        return [self.data.terms.index(term) for term in self.terms] if self.data else []

    @property
    def proportions(self) -> Floats | None:
        """The share of each chip's answers (rows) that went to each modal term (columns)."""
        return naming_proportions(self.data)[:, self.columns] if self.data else None

    def mapped_from(self, data: NamingData, rules: Rules) -> "Language":
        """This language with the mode map that `data` give under `rules`."""
        counts = naming_counts(data)
        modal = modal_terms(counts, data.terms, rules)
        words = data.words or data.terms
        return replace(
            self,
            palette=data.palette,
            labels=modal.labels,
            terms=tuple(data.terms[term] for term in modal.terms),
            words=tuple(words[term] for term in modal.terms),
            shown=counts.sum(axis=1) > 0,
            data=data,
            rules=rules,
        )


def encode_labels(labels: Ints) -> str:
    """One character a chip: `_` for unnamed, then 0-9, a-z and A-Z for up to 62 categories."""
    return "".join(LABEL_CHARACTERS[label + 1] for label in labels)


def decode_labels(text: str) -> Ints:
    """Reverses `encode_labels`."""
    return np.array([LABEL_CHARACTERS.index(character) - 1 for character in text])


def consecutive(labels: Ints) -> tuple[Ints, Ints]:
    """`labels` renumbered from 0 without gaps, -1 kept, and the label that each new number had."""
    used = np.unique(labels[labels >= 0])
    return np.where(labels >= 0, np.searchsorted(used, labels), -1), used
