"""What a participant's link can do: enroll, read that one session, and answer its trials."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json

from chromalex.errors import ConflictError, InputError, NotFoundError
from chromalex.experiments.answers import TrialAnswer, score_answer
from chromalex.experiments.plan import PlannedTrial, TrialPlan, participant_seed, plan_trials
from chromalex.service.store.database import Database, timestamp
from chromalex.service.store.experiments import (
    ANSWERED,
    Experiment,
    enrolled_in,
    experiment_from,
    experiments,
    participants,
    trials,
)

_SESSION = sa.and_(
    participants.c.experiment_id == sa.bindparam("experiment"), participants.c.key == sa.bindparam("key")
)
_BY_LINK = experiments.select().where(experiments.c.link == sa.bindparam("link"))
_PLANNED = sa.select(
    participants.c.id, ANSWERED, sa.func.json_extract(participants.c.plan, sa.bindparam("path"))
).where(_SESSION)


@dataclass(frozen=True)
class Session:
    experiment: Experiment
    participant: int
    answered: int
    plan: TrialPlan


class ParticipantStore:
    """Every call is safe to repeat. A closed link enrolls nobody, and serves those who had enrolled."""

    def __init__(self, database: Database, link: str) -> None:
        self._database, self._link = database, link

    def experiment(self) -> Experiment:
        with self._database.reading() as connection:
            return self._experiment(connection)

    def enroll(self, key: str) -> Session:
        with self._database.writing() as connection:
            experiment = self._experiment(connection)
            enrolled = connection.execute(
                sa.select(*participants.c["key", "cell"]).where(enrolled_in(experiment))
            )
            cells: dict[str, int] = dict(enrolled.all())
            if key not in cells:
                _add_participant(connection, experiment, key, Counter(cells.values()))
        return self.session(key)

    def session(self, key: str) -> Session:
        query = sa.select(participants.c.number, ANSWERED, participants.c.plan).where(_SESSION)
        with self._database.reading() as connection:
            experiment = self._experiment(connection)
            number, answered, plan = _session_row(connection, query, experiment=experiment.id, key=key)
        return Session(experiment, number, answered, TrialPlan.model_validate_json(plan))

    def answer(self, key: str, number: int, answer: TrialAnswer) -> tuple[int, bool]:
        """The count of answered trials, and whether this answer was new. A trial's first answer stands."""
        with self._database.writing() as connection:
            experiment = self._experiment(connection)
            participant_id, answered, planned = _session_row(
                connection, _PLANNED, experiment=experiment.id, key=key, path=f"$.trials[{number}]"
            )
            if number < answered:
                return answered, False
            if planned is None:
                raise InputError(f"trial: the trials run from 0 to {experiment.outline.trials - 1}.")
            if number > answered:
                raise InputError(f"trial: answers are stored in order. Send trial {answered} first.")
            trial = PlannedTrial.model_validate_json(planned)
            scored = score_answer(trial, answer, experiment.stimuli.wheel, experiment.design.stimulus_ms)
            row = {
                "participant_id": participant_id,
                "number": number,
                **trial.model_dump(include={"task", "condition", "stimulus"}),
                "outcome": scored.outcome,
                "flagged": scored.flagged,
                "record": to_json(scored.row).decode(),
            }
            connection.execute(trials.insert(), row)
        return answered + 1, True

    def _experiment(self, connection: sa.Connection) -> Experiment:
        row = connection.execute(_BY_LINK, {"link": self._link}).first()
        if row is None:
            raise NotFoundError("This link does not open an experiment. Check that it was copied whole.")
        return experiment_from(row)


def _add_participant(
    connection: sa.Connection, experiment: Experiment, key: str, filled: Counter[int]
) -> None:
    if not experiment.open or filled.total() >= experiment.outline.capacity:
        raise ConflictError(experiment.design.texts.closed)
    number = connection.execute(
        experiments.update()
        .where(experiments.c.id == experiment.id)
        .values(last_participant=experiments.c.last_participant + 1)
        .returning(experiments.c.last_participant)
    ).scalar_one()
    # The emptiest cell, so that a removed participant's place goes to the next one.
    cell = min(range(experiment.outline.orders), key=filled.__getitem__)
    seed = participant_seed(experiment.design, number)
    plan = plan_trials(experiment.design, experiment.stimuli, cell, seed)
    connection.execute(
        participants.insert().values(
            experiment_id=experiment.id,
            key=key,
            number=number,
            cell=cell,
            seed=seed,
            started_at=timestamp(),
            plan=plan.model_dump_json(exclude_none=True),
        )
    )


def _session_row(
    connection: sa.Connection, query: sa.Select[Any, Any, Any], **values: str
) -> sa.Row[Any, Any, Any]:
    row = connection.execute(query, values).first()
    if row is None:
        raise NotFoundError("This session is not known. Open the link again to start a new one.")
    return row
