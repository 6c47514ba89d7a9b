"""What a study of two languages on the full wheel comes to, before it is simulated."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.experiments.handover import PlannedStudy, capacity, planned_study
from chromalex.experiments.outline import ExperimentOutline, outline_experiment
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.simulation.analysis import WHEEL
from chromalex.experiments.simulation.languages import Speakers, Speech, speakers_of
from chromalex.experiments.simulation.people import USUAL_PEOPLE, Assumptions, Session, category_curve
from chromalex.experiments.stimuli import build_stimuli
from chromalex.experiments.wheels import LabWheel
from chromalex.memory.geometry import TURN
from chromalex.memory.groups import GroupCategories, group_table, view_groups
from chromalex.result import Result
from chromalex.schema import Name, Record, validated

DesignFields = Annotated[
    dict[str, Any] | None,
    Field(
        description="The fields in which the experiment differs from the preset `wheel`, such as "
        "`set_sizes`, `delays_ms`, `repetitions`, `lightness` and `naming_count`."
    ),
]
GroupNames = Annotated[
    list[Name | None] | None,
    Field(min_length=2, max_length=2, description="What to call each group. By default, as its language."),
]


class WheelCondition(Record):
    condition: str
    trials: int
    """For each subject."""
    memory_sd: float
    """The median subject's, in degrees."""


class WheelPlanResult(Result):
    """This is a study on the wheel: its conditions, and the categories that its two groups have there."""

    conditions: list[WheelCondition]
    groups: list[GroupCategories]
    correlation: float | None
    """Between the biases that the two groups' categories predict, beyond the drift. The nearer it is to 1,
    the less a study can tell them apart. Null if either predicts none."""
    wheel: list[str]
    """The color of each degree."""
    trials: int
    """All that one participant answers."""
    minutes: float
    capacity: int
    """The most participants that a group can have."""
    study: PlannedStudy
    """For `POST /studies`."""
    notes: list[str]

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = super().tables()
        del tables["groups"]
        return tables | {"categories": group_table(self.groups)}


@dataclass(frozen=True)
class WheelPlan:
    """A plan has a design as it was given and as it comes out, and what its participants are like."""

    fields: dict[str, Any]
    outline: ExperimentOutline
    session: Session
    speakers: list[Speakers]
    assumptions: Assumptions

    @classmethod
    def of(cls, a: Speech, b: Speech, fields: dict[str, Any] | None, assumptions: Assumptions) -> Self:
        fields = {"preset": "wheel", **(fields or {})}
        try:
            design = validated(ExperimentDesign, fields)
            if not (design.space == "cielab" and design.has_wheel and design.names_wheel):
                raise InputError("this needs memory trials on the CIELAB wheel, and naming of that wheel.")
            outline = outline_experiment(design, stimuli := build_stimuli(design))
        except InputError as error:
            raise error.within("design: ", "design") from None
        assert isinstance(stimuli.wheel, LabWheel)
        speakers = [speakers_of(each, stimuli.wheel, field) for each, field in ((a, "a"), (b, "b"))]
        return cls(fields, outline, Session.of(design, stimuli), speakers, assumptions)

    def result(self, subjects: int | None, names: list[str | None] | None) -> WheelPlanResult:
        """`subjects` is how many each group of the study admits."""
        languages = [
            (each.id, (name or "").strip() or each.name or f"Group {letter}")
            for each, name, letter in zip(self.speakers, names or [None, None], "AB", strict=True)
        ]
        study, sd_in = planned_study(self.fields, languages, subjects), self.assumptions.sd_in
        named = {
            group["group"]: each.named for group, each in zip(study["groups"], self.speakers, strict=True)
        }
        first, second = (category_curve(each.categories, self.assumptions) for each in named.values())
        sizes = np.linalg.norm(first) * np.linalg.norm(second)
        return WheelPlanResult(
            conditions=[
                WheelCondition(condition=cell.name, trials=len(cell.shown), memory_sd=np.degrees(sd_in(cell)))
                for cell in self.session.cells
            ],
            groups=view_groups(named, WHEEL, (0, TURN)),
            correlation=first @ second / sizes if sizes > 1e-12 else None,
            wheel=self.outline.wheel,
            trials=self.outline.trials,
            minutes=self.outline.minutes,
            capacity=capacity(self.outline.trials),
            study=study,
            notes=[note for each in named.values() for note in each.notes],
        )


@analysis
def wheel_plan(
    a: Speech,
    b: Speech,
    *,
    names: GroupNames = None,
    design: DesignFields = None,
    assumptions: Assumptions = USUAL_PEOPLE,
) -> WheelPlanResult:
    """Gives two groups' categories on a study's wheel, and how alike the biases are that they predict.

    It takes what `wheel_power` does, and answers at once. The table `conditions` has the trials and the
    assumed `memory_sd` of each, and `categories` each group's.

    Args:
        a: The first group's categories: naming of any colors or of the wheel, or a list of categories, each
            with a `name`, and a `mean` and an `sd` in degrees.
        b: The second group's.
        assumptions: What the participants are like.
    """
    return WheelPlan.of(a, b, design, assumptions).result(None, names)
