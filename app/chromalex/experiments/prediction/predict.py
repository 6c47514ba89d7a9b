"""The memory bias that a language's categories predict for every color of its palette."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.arrays import Floats
from chromalex.color.chips import ROWS, chips
from chromalex.experiments.prediction.categories import (
    MEMORY_SD,
    REGULARIZATION,
    Basis,
    CategorySource,
    MemorySd,
    category_source,
    naming_moments,
    term_weights,
)
from chromalex.memory.gaussian import GaussianCategories, posterior
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings
from chromalex.naming.maps import PaletteColors, to_json
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.tables import frame


class FittedCategory(Record):
    term: str
    chips: int
    """The chips where it is the modal term."""
    mean: list[float]
    covariance: list[list[float]]
    sd: list[float]
    """Along its principal axes, shortest first."""
    hex: str
    """The term's color on the language's map."""


class ChipBias(Record):
    """Every bias is the reconstruction less the chip, in ΔE under illuminant C."""

    chip: int
    """Its number, among the chips or in the result's `palette`."""
    row: str | None = None
    column: int | None = None
    munsell: str | None = None
    term: str | None
    bias: float
    """The length of the whole shift."""
    lightness: float
    a: float
    b: float
    hue: float | None
    """From red toward yellow, as the columns of the grid run. Null for a neutral color."""
    chroma: float | None
    posterior_sd: float


class PredictResult(Result):
    """This is the memory bias that a language's categories predict for each chip, in ΔE."""

    language: CategorySource
    chips: list[ChipBias]
    categories: list[FittedCategory]
    labels: list[int | None]
    unseen: list[int]
    """The numbers of the chips that are known to have got no answer at all."""
    mean_bias: float
    """Over the named chips."""
    palette: PaletteColors | None = None
    """The colors, adapted to illuminant C. Null on the chips."""

    def tables(self) -> dict[str, pd.DataFrame]:
        categories = [
            {"term": category.term, "chips": category.chips}
            | dict(zip("Lab", category.mean, strict=True))
            | {f"cov_{'Lab'[i]}{'Lab'[j]}": category.covariance[i][j] for i in range(3) for j in range(i, 3)}
            for category in self.categories
        ]
        colors = frame(self.chips)
        if self.palette:
            places = pd.DataFrame(self.palette.lab, columns=list("Lab")).add_prefix("color_")
            biases = colors.drop(columns=["chip", "row", "column", "munsell"])
            colors = colors[["chip"]].assign(hex=self.palette.hex).join([places, biases])
        return {"chips": colors, "categories": frame(categories)}

    def headlines(self) -> list[str]:
        most = max((chip for chip in self.chips if chip.term is not None), key=lambda chip: chip.bias)
        where = self.palette.hex[most.chip - 1] if self.palette else most.munsell
        return [
            f"{self.language.name}: {len(self.categories)} categories, from its {self.language.fitted_to}",
            f"The mean bias is {self.mean_bias:.3g} ΔE, and the largest {most.bias:.3g}, at {where}.",
        ]


@analysis
def predict(
    language: Naming | Language,
    *,
    memory_sd: MemorySd = MEMORY_SD,
    basis: Basis = "auto",
    regularization: Annotated[float, Field(ge=0.01, le=10_000)] = REGULARIZATION,
    mode_map: MapSettings = MapSettings(),
) -> PredictResult:
    """The memory bias that a language's categories predict for each color of its palette.

    Each modal term becomes a Gaussian in CIELAB, in the category adjustment model of Cibelli et al. (2016).
    The table `chips` has each chip's `bias` in ΔE, its parts `lightness`, `a`, `b`, `hue` and `chroma`, and
    the `posterior_sd`. `categories` has each `term`'s mean (`L`, `a`, `b`) and covariance (`cov_*`).

    Args:
        language: One language's naming, of the chips or of other colors, which are adapted to illuminant C.
        regularization: Added to the diagonal of each category's covariance, in ΔE².
        mode_map: How single answers become a mode map, which decides the modal terms.
    """
    language = apply_settings(language, mode_map)
    table = language.palette.under("C")
    means, covariances = naming_moments(table.lab, term_weights(language, basis), regularization)
    memory = posterior(GaussianCategories.from_covariances(means, covariances), table.lab, memory_sd)
    shift, size = memory.bias, np.linalg.norm(memory.bias, axis=1)
    hue, chroma = hue_and_chroma(table.lab, shift)
    labels = to_json(language.labels)
    rows = [
        ChipBias(
            chip=index + 1,
            **(_place(index) if language.on_chips else {}),
            term=None if label is None else language.words[label],
            bias=size[index],
            lightness=shift[index, 0],
            a=shift[index, 1],
            b=shift[index, 2],
            hue=None if np.isnan(hue[index]) else hue[index],
            chroma=None if np.isnan(chroma[index]) else chroma[index],
            posterior_sd=sd,
        )
        for index, (label, sd) in enumerate(zip(labels, memory.sd, strict=True))
    ]
    categories = [
        FittedCategory(
            term=language.words[label],
            chips=labels.count(label),
            mean=means[label].tolist(),
            covariance=covariances[label].tolist(),
            sd=memory.categories.sd[label].tolist(),
            hex=color,
        )
        for label, color in enumerate(language.colors)
    ]
    return PredictResult(
        language=category_source(language, basis),
        chips=rows,
        categories=categories,
        labels=labels,
        unseen=(np.flatnonzero(language.unseen) + 1).tolist(),
        mean_bias=size[language.named].mean(),
        palette=PaletteColors.of(table),
    )


def _place(index: int) -> dict[str, str | int]:
    table = chips()
    return {
        "row": ROWS[table.row[index]],
        "column": int(table.column[index]),
        "munsell": table.munsell[index],
    }


def hue_and_chroma(lab: Floats, shift: Floats) -> tuple[Floats, Floats]:
    """The parts of a CIELAB `shift` round the hue circle (red to yellow positive) and away from gray, in ΔE.

    Both are NaN at a neutral color, which has no hue.
    """
    radius = np.hypot(lab[:, 1], lab[:, 2])
    a, b = lab[:, 1:].T / np.where(radius > 0.5, radius, np.nan)
    return a * shift[:, 2] - b * shift[:, 1], a * shift[:, 1] + b * shift[:, 2]
