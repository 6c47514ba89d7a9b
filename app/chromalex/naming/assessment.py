"""Every naming analysis in one call, for a language or for labels."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from chromalex.color.chips import CHIP_COUNT
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.naming.baselines import (
    BaselineInputs,
    BaselineResult,
    BaselineSettings,
    baseline_inputs,
    measure,
)
from chromalex.naming.description import LanguageResult, describe
from chromalex.naming.neighbors import (
    NearestInputs,
    NearestResult,
    NearestSettings,
    find_nearest,
    nearest_inputs,
)
from chromalex.naming.ranking import RankInputs, RankResult, RankSettings, rank, rank_inputs
from chromalex.naming.resolve import LanguageId, apply_settings, partition_language, resolve_language
from chromalex.naming.rotation import RotationSettings, RotationsResult, turn
from chromalex.naming.subject import Labels, Subject, from_json
from chromalex.result import Result, Table
from chromalex.work import Work


class AssessRequest(RotationSettings, BaselineSettings, RankSettings, NearestSettings):
    language: LanguageId | None = None
    labels: Annotated[Labels, Field(min_length=CHIP_COUNT, max_length=CHIP_COUNT)] | None = None
    """In place of `language`: a category for each chip in number order, null for unnamed."""


class AssessResult(Result):
    language: LanguageResult
    rotations: RotationsResult
    baseline: BaselineResult
    rank: RankResult
    nearest: NearestResult

    def tables(self) -> dict[str, Table]:
        return (
            self.language.tables()
            | self.rotations.tables()
            | self.baseline.tables()
            | {"rank": self.rank.tables()["languages"], "nearest": self.nearest.tables()["languages"]}
        )


@dataclass(frozen=True)
class AssessInputs:
    baseline: BaselineInputs
    rank: RankInputs
    nearest: NearestInputs


def load(request: AssessRequest, library: Library) -> AssessInputs:
    if request.language is not None and request.labels is None:
        language = resolve_language(request.language, library, request)
    elif request.labels is not None and request.language is None:
        language = apply_settings(partition_language(from_json(request.labels)), request)
    else:
        raise InputError("language, labels: give exactly one of them.")
    subject = Subject.of(language, request, library)
    return AssessInputs(
        baseline_inputs(subject, request, library),
        rank_inputs(subject, request, library),
        nearest_inputs(language, request, library),
    )


def run(request: AssessRequest, inputs: AssessInputs, work: Work) -> AssessResult:
    subject = inputs.baseline.subject
    return AssessResult(
        language=describe(request, subject, work),
        rotations=turn(request, subject, work),
        baseline=measure(request, inputs.baseline, work),
        rank=rank(request, inputs.rank, work),
        nearest=find_nearest(request, inputs.nearest, work),
    )


ASSESS = Analysis(
    kind="assess",
    summary="Mode map, rotations, baseline, rank and nearest languages of a language or of labels",
    request=AssessRequest,
    result=AssessResult,
    load=load,
    run=run,
    route="POST /assess",
)
