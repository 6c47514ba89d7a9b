"""Studies. Each has one or more groups, which are experiments with one design and the same stimuli."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from chromalex.errors import NotFoundError, TooLargeError
from chromalex.experiments.outline import MAX_ANSWERS, outline_experiment
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.stimuli import ExperimentStimuli
from chromalex.service.groups import Group, GroupSettings, check_cap, check_name, design_groups, is_designed
from chromalex.service.store.database import Database, timestamp
from chromalex.service.store.experiments import AnswerFilter, Experiment, ExperimentStore, experiment_from
from chromalex.service.store.study_tables import ANSWERED, experiments, participants, studies

# They are put together in memory, at about 2.5 kB each.
_MOST_TOGETHER = 3 * MAX_ANSWERS


@dataclass(frozen=True)
class Study:
    position: int
    id: str
    created_at: str
    designed_from: dict[str, Any] | None
    groups: list[Experiment]
    """In the order in which they were added."""

    @property
    def name(self) -> str:
        return self.groups[0].design.name

    @property
    def designed(self) -> bool:
        return is_designed(group.designed_for for group in self.groups)


class StudyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, groups: Sequence[Group], stimuli: ExperimentStimuli, designed_from: dict[str, Any] | None = None
    ) -> Study:
        study_id = secrets.token_hex(8)
        with self._database.writing() as connection:
            connection.execute(
                studies.insert().values(id=study_id, created_at=timestamp(), designed_from=designed_from)
            )
            _add_groups(connection, study_id, groups, stimuli)
            return _study(connection, study_id)

    def add_group(self, study_id: str, settings: GroupSettings) -> Study:
        """The newcomer gets the stimuli as they were stored, which an upgrade cannot have changed."""
        with self._database.writing() as connection:
            earlier = _study(connection, study_id).groups
            # What one lab says of its displays does not hold for another group's.
            shared = earlier[0].design.model_copy(update={"calibrated": False, "pixels_per_degree": None})
            stimuli = earlier[0].stimuli
            added = design_groups(shared, stimuli, [settings], [group.design for group in earlier])
            _add_groups(connection, study_id, added, stimuli)
            return _study(connection, study_id)

    def change_group(self, group: Experiment, changes: dict[str, Any]) -> None:
        """Of the design, only what no participant sees can change: `group` and `max_participants`."""
        with self._database.writing() as connection:
            designs = {each.id: each.design for each in _study(connection, group.study_id).groups}
            edited = {name: changes[name] for name in changes.keys() & ExperimentDesign.model_fields}
            design = ExperimentDesign(**designs.pop(group.id, group.design).model_dump() | edited)
            check_name(design, list(designs.values()))
            if "max_participants" in edited:
                check_cap(design, group.stimuli)
            others = {name: changes[name] for name in changes.keys() - edited}
            _update_group(connection, group, design, others)

    def rename(self, study_id: str, name: str) -> Study:
        """No participant sees the name. Datasets that were made earlier keep theirs."""
        with self._database.writing() as connection:
            for group in _study(connection, study_id).groups:
                _update_group(connection, group, group.design.model_copy(update={"name": name}), {})
            return _study(connection, study_id)

    def get(self, study_id: str) -> Study:
        with self._database.reading() as connection:
            return _study(connection, study_id)

    def page(self, limit: int, before: int | None) -> list[Study]:
        """Newest first, from just below the position `before`."""
        query = sa.select(studies.c.id).where(studies.c.id.in_(sa.select(experiments.c.study_id)))
        if before is not None:
            query = query.where(studies.c.position < before)
        with self._database.reading() as connection:
            ids = connection.scalars(query.order_by(studies.c.position.desc()).limit(limit)).all()
            return [_study(connection, study_id) for study_id in ids]

    def trials(self, study: Study, chosen: AnswerFilter) -> list[dict[str, Any]]:
        """Every group's. Each numbers its own participants, so here a `subject` is a group and a number."""
        stored = sa.select(sa.func.sum(ANSWERED)).select_from(participants.join(experiments))
        with self._database.reading() as connection:
            count = connection.scalar(stored.where(experiments.c.study_id == study.id)) or 0
        if count > _MOST_TOGETHER:
            raise TooLargeError(
                f"The study has {count:,} trials, and at most {_MOST_TOGETHER:,} are exported together. "
                "Export each group's from its own page."
            )
        rows = [
            row for group in study.groups for row in ExperimentStore(self._database).trials(group, chosen)
        ]
        for row in rows:
            row["subject"] = subject_in_study(row)
        return rows


def subject_in_study(trial: dict[str, Any]) -> str:
    """Names a trial's participant among those of all groups."""
    return f"{trial['group']}-{trial['subject']}"


def _study(connection: sa.Connection, study_id: str) -> Study:
    query = experiments.select().where(experiments.c.study_id == study_id).order_by(experiments.c.position)
    groups = list(map(experiment_from, connection.execute(query)))
    if not groups:
        raise NotFoundError(f"id: there is no study {study_id[:60]!r}. It may have been deleted.")
    row = connection.execute(studies.select().where(studies.c.id == study_id)).one()
    return Study(**row._mapping, groups=groups)


def _update_group(
    connection: sa.Connection, group: Experiment, design: ExperimentDesign, others: dict[str, Any]
) -> None:
    values = others | {"name": design.title, "design": design.model_dump_json()}
    connection.execute(experiments.update().where(experiments.c.id == group.id).values(values))


def _add_groups(
    connection: sa.Connection, study_id: str, groups: Sequence[Group], stimuli: ExperimentStimuli
) -> None:
    for design, settings in groups:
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
            "study_id": study_id,
            **settings.model_dump(include={"designed_for", "recruitment", "lapse_minutes"}),
        }
        connection.execute(experiments.insert(), row)
