"""How an analysis gets stored data as arrays, without knowing where it is kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from chromalex.arrays import Floats
from chromalex.io.answers import NamingData
from chromalex.io.observations import Study1Data

if TYPE_CHECKING:
    from chromalex.service.store.experiments import ExperimentStore

Content = TypeVar("Content")
Survey = Literal["wcs", "berlin-kay", "marjieh"]


@dataclass(frozen=True)
class Points:
    """Colors in CIELAB, n by 3."""

    lab: Floats


@dataclass(frozen=True)
class Prior:
    """A probability for each of the 330 chips, in chip-number order."""

    probability: Floats


class Library(Protocol):
    """Unknown ids raise NotFoundError; a public source that has not been added, MissingSourceError."""

    experiments: "ExperimentStore"

    def noting(self, notes: list[str]) -> "Library":
        """The same library, which adds to `notes` the import notes of every upload that it gives out."""

    def dataset(self, dataset_id: str, content: type[Content]) -> Content:
        """An upload as Reconstructions, Ratings, NamingCounts, Choices, Points or Prior, or InputError."""

    def uploaded_languages(self) -> Mapping[str, NamingData]:
        """The languages of every upload that names the chips, by language id."""

    def has_source(self, name: str) -> bool: ...

    def survey(self, name: Survey) -> Mapping[str, NamingData]:
        """By language id: `wcs-1`..`wcs-110`; `bk-1`..`bk-20`; `marjieh-english` and `marjieh-russian`."""

    def wcs_table(self) -> Points:
        """The source `wcs-table`: the WCS's own CIELAB coordinates, in chip-number order."""

    def study1(self) -> Study1Data:
        """The source `cibelli`."""
