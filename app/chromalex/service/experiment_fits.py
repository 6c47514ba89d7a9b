"""The request that fits an experiment's answers, or a study's groups together."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from chromalex.color.munsell import parse_notation
from chromalex.color.spaces import Spectrum
from chromalex.errors import ConflictError, InputError, NotFoundError
from chromalex.experiments.naming_block import main_terms
from chromalex.experiments.wheels import ColorWheel
from chromalex.io.observations import NamingCounts
from chromalex.io.rows import as_text
from chromalex.memory.axis import choose_axis
from chromalex.memory.selection import MOST_COMPARISONS
from chromalex.memory.stimuli import HueRange, listed
from chromalex.naming.data import Naming
from chromalex.schema import Name
from chromalex.service.experiment_datasets import AnswerDatasets
from chromalex.service.groups import name_key
from chromalex.service.jobs.runner import JobRunner
from chromalex.service.kinds.memory import CategorySource
from chromalex.service.kinds.prediction import first_language
from chromalex.service.store.database import Database
from chromalex.service.store.experiments import AnswerFilter, Experiment
from chromalex.service.store.library import Library
from chromalex.service.store.studies import Study, StudyStore

Request = tuple[str, dict[str, Any]]


class ExperimentFitOptions(AnswerFilter):
    task: Literal["reconstruction", "choices"] | None = None
    """Left out, reconstruction if it has answers."""
    categories: CategorySource | None = None
    """For every group. Left out, each group has those of its own naming or ratings, if there are any, and a
    2AFC study from Design has the languages that it was designed from."""


class StudyFitOptions(ExperimentFitOptions):
    groups: Annotated[list[Name], Field(min_length=1, max_length=12)] | None = None
    """The names of the groups to fit. Left out, all. The finding about language compares two."""


class AnswerFit:
    """Makes the datasets of the answers so far, and the `request` of the job that fits them."""

    def __init__(
        self, database: Database, library: Library, source: Experiment | Study, options: ExperimentFitOptions
    ) -> None:
        self._library, self._options = library, options
        if (
            isinstance(source, Experiment)
            and source.designed_for
            and not (source.design.has_wheel or options.categories)
        ):
            # Its pairs were chosen to tell two languages apart, which one group alone cannot do.
            source = StudyStore(database).get(source.study_id)
        self._made = AnswerDatasets(database, source)
        self._design, self._stimuli = self._made.groups[0].design, self._made.groups[0].stimuli

    @cached_property
    def datasets(self) -> dict[str, str]:
        return self._made.refresh(self._options)

    def submit(self, runner: JobRunner) -> str:
        """Gives the job's id. A fit that is refused leaves no dataset behind."""
        with self._made.undone_on_failure():
            return str(runner.submit(*self.request, reuse=True)[0]["id"])

    @property
    def request(self) -> Request:
        task = self._options.task or ("reconstruction" if "reconstruction" in self.datasets else "choices")
        if task not in self.datasets:
            raise ConflictError(
                "task: a fit needs reconstruction or 2AFC answers, and has none of that kind."
            )
        trials = self._library.datasets.get(self.datasets[task])
        answered = trials.levels.get("group")
        levels = answered or next((each.levels for each in trials.factors if each.name == "group"), None)
        written = {name_key(as_text(level)): as_text(level) for level in levels or ()}
        groups = [
            each for each in self._made.groups if not answered or name_key(each.design.group) in written
        ]
        kind, fields = self._of_choices(groups) if task == "choices" else self._of_reconstructions(groups)
        for by_group in fields.keys() & {"group_categories", "languages"}:
            fields[by_group] = {
                written.get(name_key(name), name): own for name, own in fields[by_group].items()
            }
        return kind, fields

    def _of_reconstructions(self, groups: list[Experiment]) -> Request:
        design, wheel = self._design, self._stimuli.wheel
        fields = {"dataset": self.datasets["reconstruction"], **self._categories(groups)}
        if len(groups) > 1:
            fields["group"] = "group"
        if len(design.set_sizes) > 1:
            delays = len(design.delays_ms) + design.simultaneous
            crossed = delays <= MOST_COMPARISONS // len(groups) // len(design.set_sizes)
            fields["factors"] = ["delay_ms"] * crossed + ["set_size"]
        given = self._options.categories
        if isinstance(wheel, ColorWheel) and not (given and given.own_spectrum()):
            ends = {"start": design.hue_start, "end": design.hue_end}
            fields["spectrum"] = ends | {"value": wheel.value, "chroma": wheel.chroma}
        return "fit", fields

    def _of_choices(self, groups: list[Experiment]) -> Request:
        fields: dict[str, Any] = {"dataset": self.datasets["choices"]}
        given, level, study = self._options.categories, self._stimuli.pair_level(), self._made.study
        spoken = {each.design.group: each.designed_for for each in self._made.groups if each.designed_for}
        if study and study.designed and not given:
            if waiting := [name for name in spoken if name not in (each.design.group for each in groups)]:
                raise ConflictError(
                    f"The group {listed(waiting)} has no answers yet, and the fit compares two."
                )
            for name, language in spoken.items():
                try:
                    first_language(self._library, a=language)
                except NotFoundError:
                    raise ConflictError(
                        f"The naming that the group {name!r} was designed for has been deleted. Import its "
                        "file again with the same settings, which gives it the same id."
                    ) from None
            planned = study.designed_from or {}
            fields |= {name: planned[name] for name in ("memory_sd", "basis") if name in planned}
            colors = None if level else self._stimuli.pairs_on_a_line()
            return "fit-pairs", fields | {"languages": spoken, "colors": colors}
        if given or (level and isinstance(self._stimuli.wheel, ColorWheel)):
            fields |= self._categories(groups)
        if level and given and not given.own_spectrum() and given.numbers_given():
            hues = [parse_notation(color.munsell).hue for pair in self._stimuli.pairs for color in pair]
            spectrum = choose_axis(Spectrum(*level), np.array(hues), None).spectrum
            fields["spectrum"] = spectrum and HueRange.of(spectrum)
        return "fit-choices", fields

    def _categories(self, groups: list[Experiment]) -> dict[str, Any]:
        """Every group's come from the same task, since naming and ratings give categories of other widths."""
        if self._options.categories:
            return {"categories": self._options.categories}
        for source_of in (self._named, self._rated):
            sources = {each.design.group: source_of(each) for each in groups}
            if all(sources.values()):
                return {"group_categories": sources} if groups[1:] else {"categories": sources.popitem()[1]}
        for name, why in self._made.off_the_wheel.items():
            raise ConflictError(
                f"The naming of {name!r} gives no categories on this wheel: {why} Open the answers as "
                "datasets, and fit them with other categories or none."
            )
        if groups[1:] and (self._design.naming or self._design.terms):
            source_of = self._named if self._design.naming else self._rated
            waiting = [each.design.group for each in groups if not source_of(each)]
            raise ConflictError(
                f"The group {listed(waiting)} has no categories yet: they come from the last block. Wait for "
                "more participants to finish, or fit a group alone."
            )
        return {}

    def _named(self, group: Experiment) -> CategorySource | None:
        """Gives the main terms, once nearly all of the wheel has been named."""
        if not (dataset := self.datasets.get(self._made.key("wheel-naming", group))):
            return None
        answers = Naming.of(self._library.dataset(dataset, NamingCounts)).frame
        block = next(block for block in group.outline.blocks if block.task == "naming")
        # Naming of other colors is on the wheel only if it covers it.
        partial = group.design.names_wheel and answers["stimulus"].nunique() < 0.9 * block.trials
        if partial or not (terms := main_terms(answers)):
            return None
        return CategorySource(naming=dataset, terms=terms)

    def _rated(self, group: Experiment) -> CategorySource | None:
        """Gives the terms that have been rated at every hue."""
        if not (dataset := self.datasets.get(self._made.key("ratings", group))):
            return None
        means = self._library.experiments.curves(group, self._options).ratings
        rated = Counter(mean.condition for mean in means)
        if not (terms := [term for term in group.design.terms if rated[term] == group.design.hue_count]):
            return None
        return CategorySource(
            ratings=dataset, terms=terms if len(terms) < len(rated) else None, rating_scale=(0, 1)
        )


def chosen_groups(study: Study, names: list[str] | None) -> Study:
    """Gives the study with only the groups of those names."""
    known = {each.design.group: each for each in study.groups}
    if unknown := [name for name in names or () if name not in known]:
        raise InputError(f"groups: the study has no {listed(unknown)}, only {listed(list(known))}.")
    return replace(study, groups=[each for name, each in known.items() if not names or name in names])
