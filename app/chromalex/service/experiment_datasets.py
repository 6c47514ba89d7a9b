"""The answers of an experiment, or of a study's groups, as ordinary datasets."""

import hashlib
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from chromalex.errors import ConflictError, InputError, NotFoundError
from chromalex.experiments.naming_block import answers_of, on_wheel, spelling_settings
from chromalex.experiments.settings import DEGREES
from chromalex.experiments.trials import Task
from chromalex.experiments.wheels import LabWheel
from chromalex.io.settings import ImportSettings, Kind
from chromalex.service.store.database import Database
from chromalex.service.store.datasets import Datasets
from chromalex.service.store.experiments import AnswerFilter, Experiment, ExperimentStore
from chromalex.service.store.studies import Study, subject_in_study

Rows = list[dict[str, Any]]

# Held while answers are copied into datasets, and while they are erased, so that no copy is missed.
COPYING_ANSWERS = threading.RLock()


@dataclass(frozen=True)
class _Answers:
    """These are the chosen trials of one experiment or of a whole study, whose id begins their datasets'."""

    id: str
    title: str
    trials: Rows
    flagged: dict[str, int]
    chosen: AnswerFilter

    def of(self, task: Task) -> Rows:
        return [trial for trial in self.trials if trial["task"] == task]


class AnswerDatasets:
    """Makes the datasets of some groups with one design: their memory trials together, and each one's words.

    Their keys are `reconstruction`, `choices`, and `ratings`, `naming` and `wheel-naming`, which in a study
    end in a colon and the group's name.
    """

    def __init__(self, database: Database, source: Experiment | Study) -> None:
        self._store, self._datasets = ExperimentStore(database), Datasets(database)
        self.study = source if isinstance(source, Study) else None
        self.groups = source.groups if isinstance(source, Study) else [source]
        self.off_the_wheel: dict[str, str] = {}
        """For each group whose naming does not cover the wheel, this says so."""
        self._added: list[str] = []

    @contextmanager
    def undone_on_failure(self) -> Iterator[None]:
        """Deletes the datasets added within, if that fails. Meanwhile no other request is given them."""
        with COPYING_ANSWERS:
            try:
                yield
            except Exception:
                while self._added:
                    with suppress(NotFoundError):
                        self._datasets.delete(self._added.pop())
                raise

    def key(self, kind: str, group: Experiment) -> str:
        return f"{kind}:{group.design.group}" if self.study else kind

    def refresh(self, chosen: AnswerFilter) -> dict[str, str]:
        """Gives the id of each dataset with answers. An id names its rows, so a fit keeps its own."""
        with self.undone_on_failure():
            apart = [self._answers(group, chosen) for group in self.groups]
            whole = _together(self.study, apart) if self.study else apart[0]
            made = {"reconstruction": self._reconstructions(whole), "choices": self._choices(whole)}
            for group, answers in zip(self.groups, apart, strict=True):
                words = {"ratings": self._ratings(answers), **self._naming(group, answers)}
                made |= {self.key(kind, group): dataset for kind, dataset in words.items()}
        if ids := {key: dataset for key, dataset in made.items() if dataset}:
            return ids
        if whole.flagged and chosen.skip_flagged:
            raise ConflictError(
                f"skip_flagged: all {sum(whole.flagged.values()):,} answers were interrupted or mistimed, "
                "and are left out. To use them all the same, turn this off."
            )
        whose = " from anyone who finished" * chosen.finished_only
        whose += " that pass `max_failed_checks`" * (chosen.max_failed_checks is not None)
        raise ConflictError(f"There are no answers{whose} yet. Participants answer through a group's link.")

    def _answers(self, group: Experiment, chosen: AnswerFilter) -> _Answers:
        trials, flagged = self._store.trials(group, chosen), self._store.flagged(group, chosen)
        return _Answers(group.id, group.design.title, trials, flagged, chosen)

    def _reconstructions(self, answers: _Answers) -> str | None:
        design, columns = self.groups[0].design, ["subject", "condition", "target", "response"]
        columns += ["group"] * bool(self.study)
        if design.space == "cielab":
            columns += ["delay_ms", "set_size", *(f"non_target_{n}" for n in range(1, max(design.set_sizes)))]
        rows = [
            {name: trial.get(name, 0 if name == "delay_ms" else None) for name in columns}
            for trial in answers.of("reconstruction")
        ]
        settings = self._wheel_space | {"columns": {"condition": "condition"}}
        return self._put(answers, "reconstruction", "reconstruction", rows, settings)

    def _ratings(self, answers: _Answers) -> str | None:
        columns = {"subject": "subject", "stimulus": "target", "term": "condition", "rating": "rating"}
        rows = [{name: trial[field] for name, field in columns.items()} for trial in answers.of("rating")]
        return self._put(answers, "rating", "ratings", rows, self._wheel_space)

    def _choices(self, answers: _Answers) -> str | None:
        columns = ("subject", "group", "condition", "target", "distractor", "correct")
        rows, stimuli = (
            [{name: trial[name] for name in columns} for trial in answers.of("choice")],
            self.groups[0].stimuli,
        )
        if not rows:
            return None
        if level := stimuli.pair_level():
            return self._put(answers, "choice", "choices", rows, _munsell(*level))
        line = stimuli.pairs_on_a_line()
        rows = [{**row, "target": line[row["target"]], "distractor": line[row["distractor"]]} for row in rows]
        # A designed study's fit reads the positions only as codes for the colors.
        ending = "" if self.study and self.study.designed else ", projected on a line"
        return self._put(answers, "choice", "choices", rows, {"space": "line"}, ending=ending)

    def _naming(self, group: Experiment, answers: _Answers) -> dict[str, str | None]:
        """Gives the naming as a language on its colors, and on the wheel, for a fit's categories."""
        named, picks = (answers_of(answers.of(task)) for task in ("naming", "focus"))
        if named.empty:
            return {}
        design = group.design
        spelled = spelling_settings(named, picks, design)
        color = ["chip"] if "chip" in named else ["L", "a", "b", "white_point"]
        language = {"language": design.name if design.group == "all" else design.group}
        rows = [
            language | row | ({"best_example": picked} if len(picks) else {})
            for picked, own in enumerate((named, picks))
            for row in own.filter(["speaker", *color, "term"]).to_dict("records")
        ]
        clipped = (~named["target_in_gamut"]).sum()
        notes = [f"Answers to colors outside sRGB, which were shown clipped: {clipped:,}."] * bool(clipped)
        made = {"naming": self._put(answers, "naming", "naming", rows, spelled, notes)}
        if design.has_wheel:
            try:
                rows = on_wheel(named, design, group.stimuli).to_dict("records")
            except InputError as error:
                self.off_the_wheel[design.group] = str(error)
                return made
            notes += ["Each hue has the answers to the nearest colors that were named."] * (
                not design.names_wheel
            )
            # Counts on a wheel keep no language, so its name stands in the dataset's settings.
            settings = spelled | self._wheel_space | {"constants": language}
            made["wheel-naming"] = self._put(
                answers, "naming", "naming", rows, settings, notes, ", on the wheel"
            )
        return made

    @property
    def _wheel_space(self) -> dict[str, Any]:
        wheel = self.groups[0].stimuli.wheel
        if isinstance(wheel, LabWheel):
            return {"space": "circle", "period": DEGREES}
        return _munsell(wheel.value, wheel.chroma)

    def _put(
        self, answers: _Answers, task: Task, kind: Kind, rows: list[dict[Any, Any]], settings: dict[str, Any],
        notes: Sequence[str] = (), ending: str = "",
    ) -> str | None:  # fmt: skip
        if not rows:
            return None
        chosen, filters = answers.chosen, ", finished only" * answers.chosen.finished_only
        if chosen.max_failed_checks is not None:
            filters += f", at most {chosen.max_failed_checks} failed checks"
        if flagged := answers.flagged.get(task):
            fate = "left out" if chosen.skip_flagged else "included"
            filters += f", {flagged:,} flagged {fate}"
            notes = [*notes, f"Trials that were interrupted or mistimed, and are {fate}: {flagged:,}."]
        name = f"{answers.title[:90]}: {kind} ({len(answers.of(task)):,} trials{filters})"
        dataset_id = f"{answers.id}-{kind}-{hashlib.sha256(to_json([name, rows])).hexdigest()[:8]}"
        with suppress(NotFoundError):
            return self._datasets.get(dataset_id).id
        declared = ImportSettings(kind=kind, name=name + ending, **settings)
        self._added.append(dataset_id)
        return self._datasets.put_rows(dataset_id, declared, rows, notes).id


def _together(study: Study, groups: Sequence[_Answers]) -> _Answers:
    trials = [trial | {"subject": subject_in_study(trial)} for each in groups for trial in each.trials]
    flagged = sum((Counter(each.flagged) for each in groups), Counter[str]())
    return _Answers(study.id, study.name, trials, flagged, groups[0].chosen)


def _munsell(value: float, chroma: float) -> dict[str, Any]:
    return {"space": "munsell", "value": value, "chroma": chroma}
