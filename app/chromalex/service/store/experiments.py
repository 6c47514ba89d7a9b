"""Experiments, their participants and their answers. Nothing here identifies a person or a computer."""

import secrets
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd
import sqlalchemy as sa
from pydantic_core import from_json, to_json

from chromalex.analysis import Options
from chromalex.errors import NotFoundError
from chromalex.experiments.curves import AnswerCurves, results
from chromalex.experiments.outline import ExperimentOutline, outline_experiment
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.stimuli import ExperimentStimuli, build_stimuli
from chromalex.service.store.database import Database, Selection, metadata, timestamp

experiments = sa.Table(
    "experiments",
    metadata,
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("link", sa.Text, nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("open", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Text, nullable=False),
    sa.Column("last_participant", sa.Integer, nullable=False),
    sa.Column("design", sa.Text, nullable=False),
    # Colors and plans are stored as computed, so that an upgrade cannot change a study under way.
    sa.Column("stimuli", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)
participants = sa.Table(
    "participants",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("experiment_id", sa.Text, sa.ForeignKey("experiments.id", ondelete="CASCADE"), nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("cell", sa.Integer, nullable=False),
    sa.Column("seed", sa.Integer, nullable=False),
    sa.Column("started_at", sa.Text, nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.UniqueConstraint("experiment_id", "key"),
)
trials = sa.Table(
    "trials",
    metadata,
    sa.Column(
        "participant_id", sa.Integer, sa.ForeignKey("participants.id", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("task", sa.Text, nullable=False),
    sa.Column("condition", sa.Text, nullable=False),
    sa.Column("stimulus", sa.Integer, nullable=False),
    sa.Column("outcome", sa.Float),
    sa.Column("flagged", sa.Boolean, nullable=False),
    sa.Column("record", sa.Text, nullable=False),
)

_SCORES = {"reconstruction": "bias", "rating": "rating", "choice": "correct"}
_OWN_TRIALS = trials.c.participant_id == participants.c.id
# Trials are stored in order, so the highest number tells how many there are.
ANSWERED = (
    sa.select(sa.func.coalesce(sa.func.max(trials.c.number) + 1, 0)).where(_OWN_TRIALS).scalar_subquery()
).label("answered")


class AnswerFilter(Options):
    finished_only: bool = False
    """Leave out participants who have not answered every trial."""
    skip_flagged: bool = True
    """Leave out trials that were interrupted or mistimed."""


@dataclass(frozen=True)
class Experiment:
    id: str
    link: str
    open: bool
    created_at: str
    design: ExperimentDesign
    stimuli: ExperimentStimuli
    outline: ExperimentOutline


class ExperimentStore:
    """The researcher's side, by an experiment's id."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, design: ExperimentDesign) -> Experiment:
        stimuli = build_stimuli(design)
        outline_experiment(design, stimuli)  # refuses a design with too many trials
        row = {
            "id": secrets.token_hex(8),
            "link": secrets.token_urlsafe(24),
            "name": design.title,
            "open": True,
            "created_at": timestamp(),
            "last_participant": 0,
            "design": design.model_dump_json(),
            "stimuli": stimuli.model_dump_json(),
        }
        with self._database.writing() as connection:
            return experiment_from(connection.execute(experiments.insert().returning(experiments), row).one())

    def get(self, experiment_id: str) -> Experiment:
        with self._database.reading() as connection:
            row = connection.execute(experiments.select().where(experiments.c.id == experiment_id)).first()
        if row is None:
            raise NotFoundError(f"id: there is no experiment {experiment_id!r}. It may have been deleted.")
        return experiment_from(row)

    def page(self, limit: int, before: int | None) -> list[sa.RowMapping]:
        """Newest first, from just below the position `before`."""
        count = sa.select(sa.func.count()).where(participants.c.experiment_id == experiments.c.id)
        listed = experiments.c["position", "id", "name", "open", "created_at"]
        query = sa.select(*listed, count.scalar_subquery().label("participants"))
        if before is not None:
            query = query.where(experiments.c.position < before)
        with self._database.reading() as connection:
            return list(
                connection.execute(query.order_by(experiments.c.position.desc()).limit(limit)).mappings()
            )

    def with_same_pairs(self, experiment: Experiment) -> list[sa.RowMapping]:
        if not experiment.design.pairs:
            return []
        group, pairs = (sa.func.json_extract(experiments.c.design, path) for path in ("$.group", "$.pairs"))
        query = sa.select(experiments.c.id, experiments.c.name, group.label("group")).where(
            pairs == to_json(experiment.design.pairs).decode(), experiments.c.id != experiment.id
        )
        with self._database.reading() as connection:
            return list(
                connection.execute(query.order_by(experiments.c.position.desc()).limit(50)).mappings()
            )

    def set_open(self, experiment: Experiment, is_open: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(
                experiments.update().where(experiments.c.id == experiment.id).values(open=is_open)
            )

    def rows_of(self, experiment: Experiment, number: int | None) -> tuple[str, list[Selection]]:
        """When a participant enrolled, and their rows; with no number, the whole experiment's."""
        theirs = enrolled_in(experiment)
        if number is not None:
            theirs &= participants.c.number == number
        answers = trials.c.participant_id.in_(sa.select(participants.c.id).where(theirs))
        rows = [Selection(trials, answers), Selection(participants, theirs)]
        if number is None:
            return "", [*rows, Selection(experiments, experiments.c.id == experiment.id)]
        with self._database.reading() as connection:
            started = connection.scalar(sa.select(participants.c.started_at).where(theirs))
        if started is None:
            raise NotFoundError(f"participant: this experiment has no participant {number}.")
        return started, rows

    def participants(self, experiment: Experiment) -> list[sa.RowMapping]:
        flagged = sa.select(sa.func.count()).where(_OWN_TRIALS, trials.c.flagged)
        strategy = sa.select(sa.func.json_extract(trials.c.record, "$.text")).where(
            _OWN_TRIALS, trials.c.number == experiment.outline.trials - 1
        )
        query = sa.select(
            participants.c.number.label("participant"),
            *participants.c["cell", "seed", "started_at"],
            ANSWERED,
            flagged.scalar_subquery().label("flagged"),
            strategy.scalar_subquery().label("strategy"),
        ).where(enrolled_in(experiment))
        with self._database.reading() as connection:
            return list(connection.execute(query.order_by(participants.c.number)).mappings())

    def trials(self, experiment: Experiment, chosen: AnswerFilter) -> list[dict[str, Any]]:
        query = (
            sa.select(
                participants.c.number,
                participants.c.seed,
                participants.c.cell,
                trials.c.number,
                trials.c.record,
            )
            .select_from(participants.join(trials))
            .where(*_passing(experiment, chosen))
            .order_by(participants.c.number, trials.c.number)
        )
        design = experiment.design
        shared = {"group": design.group, "display": "calibrated" if design.calibrated else "uncalibrated"}
        with self._database.reading() as connection:
            return [
                {
                    "subject": subject,
                    **shared,
                    "seed": seed,
                    "cell": cell,
                    "trial": number,
                    **from_json(record),
                }
                for subject, seed, cell, number, record in connection.execute(query)
            ]

    def flagged(self, experiment: Experiment, chosen: AnswerFilter) -> dict[str, int]:
        """For each task, how many of the chosen participants' trials were interrupted or mistimed."""
        everything = AnswerFilter(finished_only=chosen.finished_only, skip_flagged=False)
        query = (
            sa.select(trials.c.task, sa.func.count())
            .select_from(participants.join(trials))
            .where(*_passing(experiment, everything), trials.c.flagged)
        )
        with self._database.reading() as connection:
            return dict(connection.execute(query.group_by(trials.c.task)).all())

    def means(
        self, experiment: Experiment, chosen: AnswerFilter, participant: int | None = None
    ) -> pd.DataFrame:
        """Each participant's mean answer to each stimulus, under the column names of the table of trials."""
        cell = trials.c["task", "condition", "stimulus"]
        query = (
            sa.select(participants.c.number, *cell, sa.func.avg(trials.c.outcome), sa.func.count())
            .select_from(participants.join(trials))
            .where(*_passing(experiment, chosen), trials.c.outcome.is_not(None))
            .group_by(participants.c.key, *cell)
        )
        if participant is not None:
            query = query.where(participants.c.number == participant)
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        means = pd.DataFrame(rows, columns=["subject", "task", "condition", "stimulus", "mean", "trials"])
        means = means.astype({"task": "category", "condition": "category", "mean": float})
        mean = means.pop("mean")
        return means.assign(**{name: mean.where(means["task"] == task) for task, name in _SCORES.items()})

    def curves(
        self, experiment: Experiment, chosen: AnswerFilter, participant: int | None = None
    ) -> AnswerCurves:
        """The mean answers alone. A participant may see these, so they carry no provenance."""
        means = self.means(experiment, chosen, participant)
        full = results(means, experiment.design, experiment.outline.hues)
        return AnswerCurves(**{name: getattr(full, name) for name in AnswerCurves.model_fields})


def _passing(experiment: Experiment, chosen: AnswerFilter) -> list[sa.ColumnElement[bool]]:
    tests = [enrolled_in(experiment)]
    if chosen.finished_only:
        finished = sa.select(participants.c.id).where(
            enrolled_in(experiment), sa.literal(experiment.outline.trials) == ANSWERED
        )
        tests.append(trials.c.participant_id.in_(finished.correlate(None)))
    if chosen.skip_flagged:
        tests.append(~trials.c.flagged)
    return tests


def enrolled_in(experiment: Experiment) -> sa.ColumnElement[bool]:
    return participants.c.experiment_id == experiment.id


def experiment_from(row: Any) -> Experiment:
    return Experiment(row.id, row.link, row.open, row.created_at, *_parse(row.design, row.stimuli))


@lru_cache(maxsize=64)
def _parse(
    design_json: str, stimuli_json: str
) -> tuple[ExperimentDesign, ExperimentStimuli, ExperimentOutline]:
    design = ExperimentDesign.model_validate_json(design_json)
    stimuli = ExperimentStimuli.model_validate_json(stimuli_json)
    return design, stimuli, outline_experiment(design, stimuli)
