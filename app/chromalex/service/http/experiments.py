"""Set up experiments, watch them, and turn their answers into datasets and fits."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Path, Query, Request, Response

from chromalex.experiments.outline import ExperimentOutline, outline_experiment
from chromalex.experiments.settings import ExperimentDesign, LanguageTag, PresetName, design_template
from chromalex.experiments.stimuli import build_stimuli
from chromalex.schema import Record
from chromalex.service.experiment_datasets import (
    DatasetKind,
    ExperimentDatasets,
    ExperimentFitOptions,
)
from chromalex.service.http.dependencies import ServicesDep
from chromalex.service.http.responses import ALSO_CSV, csv_response, json_response
from chromalex.service.jobs.erasure import erase
from chromalex.service.registry import ANALYSES
from chromalex.service.store.experiments import AnswerFilter, Experiment, ExperimentStore

router = APIRouter(prefix="/experiments", tags=["Experiments"])


async def _store(services: ServicesDep) -> ExperimentStore:
    return services.library.experiments


Store = Annotated[ExperimentStore, Depends(_store)]


def _stored(id: str, store: Store) -> Experiment:
    return store.get(id)


Stored = Annotated[Experiment, Depends(_stored)]


class ExperimentPreview(Record):
    design: ExperimentDesign
    outline: ExperimentOutline


class RelatedExperiment(Record):
    id: str
    name: str
    group: str


class ExperimentDetails(ExperimentPreview):
    id: str
    name: str
    """With the group, if it has one."""
    link: str
    """The secret in the participants' address."""
    url: str
    """The address to give participants."""
    open: bool
    created_at: str
    same_pairs: list[RelatedExperiment]
    """Other experiments on the same 2AFC pairs, such as another language group's."""


class ListedExperiment(Record):
    position: int
    id: str
    name: str
    open: bool
    created_at: str
    participants: int


class ExperimentPage(Record):
    experiments: list[ListedExperiment]
    next: int | None
    """Give this as `before` for the next page."""


class ExperimentChange(Record):
    open: bool
    """A closed link admits nobody new. Whoever had enrolled can finish, and their answers are stored."""


class TrialsQuery(AnswerFilter):
    skip_flagged: bool = False
    """The record is whole unless this is set; its columns `interrupted` and `mistimed` hold the flags."""
    format: Literal["json", "csv"] = "json"


class AnsweredTrials(Record):
    trials: list[dict[str, Any]]


class ExperimentDatasetIds(Record):
    datasets: dict[DatasetKind, str]
    """The id for each kind that has answers."""


class ExperimentFit(ExperimentDatasetIds):
    job: str
    """The id of the submitted job."""


@router.get("/template", response_model=ExperimentDesign, summary="Every default of a design, to edit")
def get_template(preset: PresetName = "study1", language: LanguageTag = "en") -> Response:
    return json_response(design_template(preset, language))


@router.post("/preview", summary="Check a design without storing it")
def preview_experiment(design: ExperimentDesign) -> ExperimentPreview:
    return ExperimentPreview(design=design, outline=outline_experiment(design, build_stimuli(design)))


@router.post("", status_code=201, summary="Create an experiment, with its link open")
def create_experiment(design: ExperimentDesign, store: Store, request: Request) -> ExperimentDetails:
    return _details(store.add(design), store, request)


@router.get("", summary="List experiments, newest first")
def list_experiments(
    store: Store,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    before: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
) -> ExperimentPage:
    listed = [ListedExperiment(**row) for row in store.page(limit + 1, before)]
    return ExperimentPage(
        experiments=listed[:limit], next=listed[-2].position if len(listed) > limit else None
    )


@router.get("/{id}", summary="Get an experiment and its link")
def get_experiment(experiment: Stored, store: Store, request: Request) -> ExperimentDetails:
    return _details(experiment, store, request)


@router.patch("/{id}", summary="Close or open the link")
def change_experiment(
    experiment: Stored, change: ExperimentChange, store: Store, request: Request
) -> ExperimentDetails:
    store.set_open(experiment, change.open)
    return _details(store.get(experiment.id), store, request)


@router.delete("/{id}", status_code=204, summary="Erase an experiment, with its answers, datasets and fits")
def delete_experiment(experiment: Stored, services: ServicesDep) -> None:
    erase(services.database, services.runner, experiment)


@router.delete(
    "/{id}/participants/{participant}",
    status_code=204,
    summary="Erase one participant's answers, and the datasets and fits made since they enrolled",
)
def remove_participant(
    experiment: Stored, participant: Annotated[int, Path(ge=1, lt=2**31)], services: ServicesDep
) -> None:
    erase(services.database, services.runner, experiment, participant)


@router.get("/{id}/trials", response_model=AnsweredTrials, responses=ALSO_CSV, summary="Every answered trial")
def get_trials(experiment: Stored, store: Store, query: Annotated[TrialsQuery, Query()]) -> Response:
    trials = store.trials(experiment, query)
    if query.format == "csv":
        return csv_response(trials, f"{experiment.design.title}-trials.csv")
    return json_response(AnsweredTrials.model_construct(trials=trials))


@router.post("/{id}/datasets", summary="Make ordinary datasets from the answers so far")
def make_datasets(
    experiment: Stored,
    services: ServicesDep,
    chosen: Annotated[AnswerFilter, Body(default_factory=AnswerFilter)],
) -> ExperimentDatasetIds:
    return ExperimentDatasetIds(datasets=ExperimentDatasets(services.database, experiment).refresh(chosen))


@router.post("/{id}/fit", status_code=202, summary="Make the datasets and submit their fit as a job")
def fit_experiment(
    experiment: Stored,
    services: ServicesDep,
    options: Annotated[ExperimentFitOptions, Body(default_factory=ExperimentFitOptions)],
) -> ExperimentFit:
    datasets = ExperimentDatasets(services.database, experiment)
    ids = datasets.refresh(options)
    kind, fields = datasets.fit_request(ids, options)
    analysis = ANALYSES[kind]
    job = services.runner.submit(analysis, analysis.request(**fields))
    return ExperimentFit(datasets=ids, job=job["id"])


def _details(experiment: Experiment, store: ExperimentStore, request: Request) -> ExperimentDetails:
    return ExperimentDetails(
        id=experiment.id,
        name=experiment.design.title,
        link=experiment.link,
        url=f"{request.base_url}participate/{experiment.link}",
        open=experiment.open,
        created_at=experiment.created_at,
        design=experiment.design,
        outline=experiment.outline,
        same_pairs=[RelatedExperiment(**row) for row in store.with_same_pairs(experiment)],
    )
