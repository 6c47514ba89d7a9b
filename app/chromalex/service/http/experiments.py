"""Set up experiments, watch them, and turn their answers into datasets and fits."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Path, Query, Request, Response

from chromalex.experiments.outline import ExperimentOutline, outline_experiment
from chromalex.experiments.settings import ExperimentDesign, LanguageTag, PresetName, design_template
from chromalex.experiments.texts import Label
from chromalex.schema import Record
from chromalex.service.experiment_datasets import AnswerDatasets
from chromalex.service.experiment_fits import AnswerFit, ExperimentFitOptions
from chromalex.service.groups import GroupSettings, LapseMinutes
from chromalex.service.http.dependencies import Services, ServicesDep
from chromalex.service.http.responses import ALSO_CSV, csv_response, json_response
from chromalex.service.jobs.erasure import erase_groups, erase_participant
from chromalex.service.recruitment import Recruitment
from chromalex.service.store.experiments import AnswerFilter, Experiment, ExperimentStore
from chromalex.service.store.places import Places, count_places
from chromalex.service.store.studies import StudyStore
from chromalex.service.study_stimuli import stimuli_of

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
    """The address to give participants, or to paste into Prolific or SONA with its placeholder."""
    open: bool
    created_at: str
    study_id: str
    designed_for: str | None
    recruitment: Recruitment
    lapse_minutes: int | None
    places: Places
    same_pairs: list[RelatedExperiment]
    """Other experiments on the same 2AFC pairs, such as another language group's."""


class ListedExperiment(Record):
    position: int
    id: str
    study_id: str
    name: str
    open: bool
    created_at: str
    participants: int


class ExperimentPage(Record):
    experiments: list[ListedExperiment]
    next: int | None
    """Give this as `before` for the next page."""


class ExperimentChange(Record):
    """Only the fields that are given change."""

    open: bool = True
    """A closed link admits nobody new. Whoever had enrolled can finish, and their answers are stored."""
    group: Label = "all"
    max_participants: int = 200
    lapse_minutes: LapseMinutes = None
    recruitment: Recruitment = Recruitment()


class TrialsQuery(AnswerFilter):
    skip_flagged: bool = False
    """The record is whole unless this is set; its columns `interrupted` and `mistimed` hold the flags."""
    format: Literal["json", "csv"] = "json"


class AnsweredTrials(Record):
    trials: list[dict[str, Any]]


class ExperimentDatasetIds(Record):
    datasets: dict[str, str]
    """The id of each that has answers: `reconstruction`, `choices`, `ratings`, `naming` (a language on its
    colors) and `wheel-naming` (for a fit's categories). In a study the last three end in `:GROUP`."""


class ExperimentFit(ExperimentDatasetIds):
    job: str
    """The id of the job, which is an earlier one if the answers and the options are the same."""


@router.get("/template", response_model=ExperimentDesign, summary="Every default of a design, to edit")
def get_template(preset: PresetName = "study1", language: LanguageTag = "en") -> Response:
    return json_response(design_template(preset, language))


@router.post("/preview", summary="Check a design without storing it")
def preview_experiment(design: ExperimentDesign, services: ServicesDep) -> ExperimentPreview:
    return ExperimentPreview(
        design=design, outline=outline_experiment(design, stimuli_of(design, services.library))
    )


@router.post("", status_code=201, summary="Create an experiment, with its link open")
def create_experiment(design: ExperimentDesign, services: ServicesDep, request: Request) -> ExperimentDetails:
    study = StudyStore(services.database).add(
        [(design, GroupSettings())], stimuli_of(design, services.library)
    )
    return details(study.groups[0], services, request)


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
def get_experiment(experiment: Stored, services: ServicesDep, request: Request) -> ExperimentDetails:
    return details(experiment, services, request)


@router.patch("/{id}", summary="Close or open the link, or change its group's name, places or recruitment")
def change_experiment(
    experiment: Stored, change: ExperimentChange, services: ServicesDep, request: Request
) -> ExperimentDetails:
    StudyStore(services.database).change_group(experiment, change.model_dump(exclude_unset=True))
    return details(services.library.experiments.get(experiment.id), services, request)


@router.delete("/{id}", status_code=204, summary="Erase an experiment, with its answers, datasets and fits")
def delete_experiment(experiment: Stored, services: ServicesDep) -> None:
    erase_groups(services.database, services.runner, experiment)


@router.delete(
    "/{id}/participants/{participant}",
    status_code=204,
    summary="Erase one participant's answers, and the datasets and fits made since they enrolled",
)
def remove_participant(
    experiment: Stored, participant: Annotated[int, Path(ge=1, lt=2**31)], services: ServicesDep
) -> None:
    erase_participant(services.database, services.runner, experiment, participant)


@router.get("/{id}/trials", response_model=AnsweredTrials, responses=ALSO_CSV, summary="Every answered trial")
def get_trials(experiment: Stored, store: Store, query: Annotated[TrialsQuery, Query()]) -> Response:
    return trials_response(store.trials(experiment, query), query, experiment.design.title)


@router.post("/{id}/datasets", summary="Make ordinary datasets from the answers so far")
def make_datasets(
    experiment: Stored,
    services: ServicesDep,
    chosen: Annotated[AnswerFilter, Body(default_factory=AnswerFilter)],
) -> ExperimentDatasetIds:
    return ExperimentDatasetIds(datasets=AnswerDatasets(services.database, experiment).refresh(chosen))


@router.post("/{id}/fit", status_code=202, summary="Make the datasets and submit their fit as a job")
def fit_experiment(
    experiment: Stored,
    services: ServicesDep,
    options: Annotated[ExperimentFitOptions, Body(default_factory=ExperimentFitOptions)],
) -> ExperimentFit:
    return submit_fit(AnswerFit(services.database, services.library, experiment, options), services)


def submit_fit(fit: AnswerFit, services: Services) -> ExperimentFit:
    return ExperimentFit(job=fit.submit(services.runner), datasets=fit.datasets)


def trials_response(trials: list[dict[str, Any]], query: TrialsQuery, name: str) -> Response:
    if query.format == "csv":
        return csv_response(trials, f"{name}-trials.csv")
    return json_response(AnsweredTrials.model_construct(trials=trials))


def details(experiment: Experiment, services: Services, request: Request) -> ExperimentDetails:
    store = services.library.experiments
    with services.database.reading() as connection:
        places = count_places(connection, experiment)
    designed = (
        bool(experiment.designed_for) and StudyStore(services.database).get(experiment.study_id).designed
    )
    return ExperimentDetails(
        id=experiment.id,
        name=experiment.design.title,
        link=experiment.link,
        url=f"{request.base_url}participate/{experiment.link}{experiment.recruitment.entry_query}",
        open=experiment.open,
        created_at=experiment.created_at,
        study_id=experiment.study_id,
        designed_for=experiment.designed_for,
        recruitment=experiment.recruitment,
        lapse_minutes=experiment.lapse_minutes,
        places=places,
        design=experiment.design,
        outline=experiment.outline.in_study(designed=designed),
        same_pairs=[RelatedExperiment(**row) for row in store.with_same_pairs(experiment)],
    )
