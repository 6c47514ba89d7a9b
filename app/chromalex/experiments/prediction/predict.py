"""The memory bias that a language's categories predict for every chip."""

from typing import Annotated

import numpy as np
from pydantic import Field

from chromalex.arrays import Floats
from chromalex.color.chips import CHIP_COUNT, ROWS, chips
from chromalex.errors import InputError
from chromalex.experiments.prediction.categories import (
    MEMORY_SD,
    Basis,
    CategorySource,
    ChipNaming,
    MemorySd,
    chip_naming,
)
from chromalex.experiments.prediction.from_naming import REGULARIZATION, hue_and_chroma, naming_moments
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.memory.gaussian import posterior
from chromalex.naming.mapping import MapSettings, apply_settings, partition_language
from chromalex.partitions.summary import nearest
from chromalex.result import Result, Table
from chromalex.schema import Record
from chromalex.service.languages import LanguageId, resolve_language
from chromalex.work import Work

_Label = Annotated[int, Field(ge=0, lt=CHIP_COUNT)]


class PredictRequest(MapSettings):
    language: LanguageId | None = None
    labels: list[_Label | None] | None = Field(None, min_length=CHIP_COUNT, max_length=CHIP_COUNT)
    """Any partition of the chips, in place of `language`."""
    memory_sd: MemorySd = MEMORY_SD
    basis: Basis = "auto"
    regularization: float = Field(REGULARIZATION, ge=0.01, le=10_000)
    """Added to the diagonal of each category's covariance, in ΔE²."""


class FittedCategory(Record):
    term: str
    chips: int
    """The chips where it is the modal term."""
    mean: list[float]
    covariance: list[list[float]]
    sd: list[float]
    """Along its principal axes, shortest first."""
    hex: str
    """The color of the chip nearest to its mean."""


class ChipBias(Record):
    """Every bias is the reconstruction less the chip, in ΔE under illuminant C."""

    chip: int
    row: str
    column: int
    munsell: str
    term: str | None
    bias: float
    """The length of the whole shift."""
    lightness: float
    a: float
    b: float
    hue: float | None
    """Toward the next column of the grid. Null for the neutral chips."""
    chroma: float | None
    posterior_sd: float


class PredictResult(Result):
    language: CategorySource
    chips: list[ChipBias]
    categories: list[FittedCategory]
    labels: list[int | None]
    mean_bias: float
    """Over the named chips."""

    def tables(self) -> dict[str, Table]:
        categories = [
            {"term": category.term, "chips": category.chips}
            | dict(zip("Lab", category.mean, strict=True))
            | {f"cov_{'Lab'[i]}{'Lab'[j]}": category.covariance[i][j] for i in range(3) for j in range(i, 3)}
            for category in self.categories
        ]
        return {"chips": [chip.model_dump() for chip in self.chips], "categories": categories}


def _load(request: PredictRequest, library: Library) -> ChipNaming:
    if request.language is not None and request.labels is None:
        return chip_naming(resolve_language(request.language, library, request), request.basis)
    if request.labels is not None and request.language is None:
        labels = np.array([-1 if label is None else label for label in request.labels])
        return chip_naming(apply_settings(partition_language(labels), request), request.basis)
    raise InputError("language: give either a language id, such as wcs-16, or `labels`, but not both.")


def _run(request: PredictRequest, naming: ChipNaming, work: Work) -> PredictResult:
    table = chips()
    memory = posterior(naming.categories(request.regularization), table.lab, request.memory_sd)
    shift, size = memory.bias, np.linalg.norm(memory.bias, axis=1)
    hue, chroma = (_nullable(part) for part in hue_and_chroma(table.lab, shift))
    labels = [None if label < 0 else label for label in naming.labels.tolist()]
    rows = [
        ChipBias(
            chip=index + 1,
            row=ROWS[table.row[index]],
            column=int(table.column[index]),
            munsell=table.munsell[index],
            term=None if label is None else naming.words[label],
            bias=size[index],
            lightness=shift[index, 0],
            a=shift[index, 1],
            b=shift[index, 2],
            hue=hue[index],
            chroma=chroma[index],
            posterior_sd=sd,
        )
        for index, (label, sd) in enumerate(zip(labels, memory.sd, strict=True))
    ]
    return PredictResult(
        language=naming.source,
        chips=rows,
        categories=_describe(naming, request.regularization, memory.categories.sd),
        labels=labels,
        mean_bias=size[naming.labels >= 0].mean(),
    )


def _describe(naming: ChipNaming, regularization: float, sds: Floats) -> list[FittedCategory]:
    table = chips()
    means, covariances = naming_moments(table.lab, naming.weights, regularization)
    return [
        FittedCategory(
            term=naming.words[label],
            chips=int((naming.labels == label).sum()),
            mean=means[label].tolist(),
            covariance=covariances[label].tolist(),
            sd=sds[label].tolist(),
            hex=table.hex[chip],
        )
        for label, chip in enumerate(nearest(means, table.lab))
    ]


def _nullable(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else value for value in values.tolist()]


PREDICT = Analysis(
    kind="predict",
    summary="The memory bias that a language's categories predict for each chip",
    request=PredictRequest,
    result=PredictResult,
    load=_load,
    run=_run,
    route="POST /predict",
)
