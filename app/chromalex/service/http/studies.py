"""Set up studies with several groups, take their answers together, and pay their participants."""

from typing import Annotated, Any, Literal

import pandas as pd
from fastapi import APIRouter, Body, Depends, Query, Request, Response
from pydantic import AfterValidator, Field
from pydantic_core import to_json
from starlette.convertors import StringConvertor, register_url_convertor

from chromalex.errors import InputError
from chromalex.experiments.outline import outline_experiment
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.texts import Label
from chromalex.schema import Name, Record, RequestRecord
from chromalex.service.experiment_datasets import AnswerDatasets
from chromalex.service.experiment_fits import AnswerFit, StudyFitOptions, chosen_groups
from chromalex.service.groups import MAX_GROUPS, GroupSettings, design_groups, is_designed
from chromalex.service.http.dependencies import Services, ServicesDep
from chromalex.service.http.experiments import (
    AnsweredTrials,
    ExperimentDatasetIds,
    ExperimentDetails,
    ExperimentFit,
    ExperimentPreview,
    TrialsQuery,
    details,
    submit_fit,
    trials_response,
)
from chromalex.service.http.responses import ALSO_CSV, csv_response, json_response
from chromalex.service.jobs.erasure import erase_groups, erase_participant
from chromalex.service.store.experiments import AnswerFilter
from chromalex.service.store.places import Places, count_places
from chromalex.service.store.recruits import Recruit, RecruitStore
from chromalex.service.store.studies import Study, StudyStore
from chromalex.service.study_stimuli import stimuli_of

router = APIRouter(prefix="/studies", tags=["Studies"])


class _Hex(StringConvertor):
    """The papers' studies are under /studies too, and a misspelled one must not be taken for an id."""

    regex = "[0-9a-f]+"


register_url_convertor("hex", _Hex())


def _stored(id: str, services: ServicesDep) -> Study:
    return StudyStore(services.database).get(id)


Stored = Annotated[Study, Depends(_stored)]


def _storable(value: dict[str, Any]) -> dict[str, Any]:
    if len(to_json(value)) > 2**20:
        raise InputError("It is over 1 MB. Name uploaded languages by their ids.")
    return value


class NewStudy(RequestRecord):
    design: ExperimentDesign
    """What the groups share. Its `name` is the study's."""
    groups: list[GroupSettings] = Field(default=[GroupSettings()], min_length=1, max_length=MAX_GROUPS)
    designed_from: Annotated[dict[str, Any], AfterValidator(_storable)] | None = None
    """The request to Design that chose the pairs, with its languages."""


class StudyChange(RequestRecord):
    name: Label


class StudyPreview(Record):
    groups: list[ExperimentPreview]


class StudyDetails(Record):
    id: str
    name: str
    created_at: str
    designed_from: dict[str, Any] | None
    groups: list[ExperimentDetails]


class ListedGroup(Record):
    id: str
    group: str
    designed_for: str | None
    places: Places


class ListedStudy(Record):
    id: str
    name: str
    created_at: str
    groups: list[ListedGroup]


class StudyPage(Record):
    studies: list[ListedStudy]
    next: int | None
    """Give this as `before` for the next page."""


class Recruits(Record):
    recruits: list[Recruit]


class Withdrawal(Record):
    outside_id: Name
    group: Name | None = None
    """Needed only if two SONA sites gave the same code."""


@router.post("/preview", summary="Check a study without storing it")
def preview_study(new: NewStudy, services: ServicesDep) -> StudyPreview:
    stimuli = stimuli_of(new.design, services.library)
    designed = is_designed(group.designed_for for group in new.groups)
    return StudyPreview(
        groups=[
            ExperimentPreview(
                design=design, outline=outline_experiment(design, stimuli).in_study(designed=designed)
            )
            for design, _ in design_groups(new.design, stimuli, new.groups)
        ]
    )


@router.post("", status_code=201, summary="Create a study with its groups, their links open")
def create_study(new: NewStudy, services: ServicesDep, request: Request) -> StudyDetails:
    stimuli = stimuli_of(new.design, services.library)
    groups = design_groups(new.design, stimuli, new.groups)
    return _details(StudyStore(services.database).add(groups, stimuli, new.designed_from), services, request)


@router.get("", summary="List studies, newest first")
def list_studies(
    services: ServicesDep,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    before: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
) -> StudyPage:
    studies = StudyStore(services.database).page(limit + 1, before)
    with services.database.reading() as connection:
        listed = [
            ListedStudy(
                id=study.id,
                name=study.name,
                created_at=study.created_at,
                groups=[
                    ListedGroup(
                        id=group.id,
                        group=group.design.group,
                        designed_for=group.designed_for,
                        places=count_places(connection, group),
                    )
                    for group in study.groups
                ],
            )
            for study in studies[:limit]
        ]
    return StudyPage(studies=listed, next=studies[-2].position if len(studies) > limit else None)


@router.get("/{id:hex}", summary="Get a study, with each group's link and places")
def get_study(study: Stored, services: ServicesDep, request: Request) -> StudyDetails:
    return _details(study, services, request)


@router.patch("/{id:hex}", summary="Rename a study")
def rename_study(id: str, change: StudyChange, services: ServicesDep, request: Request) -> StudyDetails:
    return _details(StudyStore(services.database).rename(id, change.name), services, request)


@router.delete(
    "/{id:hex}", status_code=204, summary="Erase a study, with its groups, answers, datasets and fits"
)
def delete_study(study: Stored, services: ServicesDep) -> None:
    erase_groups(services.database, services.runner, *study.groups)


@router.post("/{id}/groups", status_code=201, summary="Add a group, with the study's design")
def add_group(id: str, group: GroupSettings, services: ServicesDep, request: Request) -> StudyDetails:
    return _details(StudyStore(services.database).add_group(id, group), services, request)


@router.get("/{id}/trials", response_model=AnsweredTrials, responses=ALSO_CSV, summary="All groups' trials")
def get_study_trials(
    study: Stored, services: ServicesDep, query: Annotated[TrialsQuery, Query()]
) -> Response:
    return trials_response(StudyStore(services.database).trials(study, query), query, study.name)


@router.get("/{id}/recruits", response_model=Recruits, responses=ALSO_CSV, summary="The list for paying")
def get_recruits(study: Stored, services: ServicesDep, format: Literal["json", "csv"] = "json") -> Response:
    recruits = RecruitStore(services.database, study).for_paying()
    if format == "json":
        return json_response(Recruits(recruits=recruits))
    rows = pd.DataFrame(map(dict, recruits), columns=list(Recruit.model_fields))
    return csv_response(rows, f"{study.name}-payment.csv")


@router.delete("/{id}/recruits", status_code=204, summary="Forget every outside id, and keep the answers")
def forget_recruits(study: Stored, services: ServicesDep) -> None:
    RecruitStore(services.database, study).forget()


# The id travels in the body, which a proxy does not log.
@router.post("/{id}/withdrawals", status_code=204, summary="Erase the participant who has an outside id")
def withdraw(study: Stored, withdrawal: Withdrawal, services: ServicesDep) -> None:
    found = RecruitStore(services.database, study).participant(withdrawal.outside_id, withdrawal.group)
    erase_participant(services.database, services.runner, *found)


@router.post("/{id}/datasets", summary="Make ordinary datasets from all groups' answers so far")
def make_study_datasets(
    study: Stored, services: ServicesDep, chosen: Annotated[AnswerFilter, Body(default_factory=AnswerFilter)]
) -> ExperimentDatasetIds:
    return ExperimentDatasetIds(datasets=AnswerDatasets(services.database, study).refresh(chosen))


@router.post("/{id}/fit", status_code=202, summary="Fit the groups together, each with its own categories")
def fit_study(
    study: Stored,
    services: ServicesDep,
    options: Annotated[StudyFitOptions, Body(default_factory=StudyFitOptions)],
) -> ExperimentFit:
    chosen = chosen_groups(study, options.groups)
    return submit_fit(AnswerFit(services.database, services.library, chosen, options), services)


def _details(study: Study, services: Services, request: Request) -> StudyDetails:
    return StudyDetails(
        id=study.id,
        name=study.name,
        created_at=study.created_at,
        designed_from=study.designed_from,
        groups=[details(group, services, request) for group in study.groups],
    )
