"""What a study's groups share, and what is each one's own."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from chromalex.errors import InputError
from chromalex.experiments.outline import MAX_ANSWERS, outline_experiment
from chromalex.experiments.settings import ExperimentDesign, LanguageTag, design_template
from chromalex.experiments.stimuli import ExperimentStimuli
from chromalex.experiments.texts import Label, ParticipantTexts
from chromalex.io.table import clean
from chromalex.schema import Name, Record
from chromalex.service.recruitment import Recruitment

MAX_GROUPS = 12
LapseMinutes = Annotated[int, Field(ge=5, le=100_000)] | None


class GroupSettings(Record):
    """A field of the design that is left out comes from the shared design, or from the group's language."""

    group: Label | None = None
    language: LanguageTag | None = None
    texts: ParticipantTexts | None = None
    terms: list[Label] | None = None
    naming_terms: list[Label] | None = None
    calibrated: bool | None = None
    pixels_per_degree: float | None = None
    max_participants: int | None = None
    lapse_minutes: LapseMinutes = 60
    """A participant who has not answered for this long frees their place. With null, nobody does."""
    recruitment: Recruitment = Recruitment()
    designed_for: Name | None = None
    """Which of the languages in the study's `designed_from` this group speaks."""


Group = tuple[ExperimentDesign, GroupSettings]


def design_groups(
    shared: ExperimentDesign,
    stimuli: ExperimentStimuli,
    groups: Sequence[GroupSettings],
    earlier: Sequence[ExperimentDesign] = (),
) -> list[Group]:
    """Each group's whole design, checked against the others' and those of the study's `earlier` groups."""
    if len(earlier) + len(groups) > MAX_GROUPS:
        raise InputError(f"groups: a study has at most {MAX_GROUPS}.")
    designs = list(earlier)
    for place, settings in enumerate(groups):
        try:
            # With one seed, each group's nth participant would get the same trials.
            seed = (designs[-1].seed + 1) % 2**32 if designs else shared.seed
            design = _group_design(shared, settings, seed)
            if settings.max_participants or (not earlier and "max_participants" in shared.model_fields_set):
                check_cap(design, stimuli)
            _check_comparable(design, designs, stimuli)
        except InputError as error:
            raise error.within(f"groups[{place}].", "groups", place) if groups[1:] else error from None
        designs.append(design)
    return list(zip(designs[len(earlier) :], groups, strict=True))


def is_designed(languages: Iterable[str | None]) -> bool:
    """Tells from each group's `designed_for` whether a study's pairs are fitted with its languages."""
    return sum(map(bool, languages)) > 1


def name_key(name: str) -> str:
    """Gives what is left of a group's name in a dataset, which may read 01 as 1 and tidies spaces."""
    with suppress(ValueError):
        return str(float(name))
    return clean(name).casefold()


def check_name(design: ExperimentDesign, others: Sequence[ExperimentDesign]) -> None:
    if name_key(design.group) in (name_key(other.group) for other in others):
        raise InputError(f"group: another group is named “{design.group}”. Give each its own name.")


def check_cap(design: ExperimentDesign, stimuli: ExperimentStimuli) -> None:
    outline = outline_experiment(design, stimuli)
    if outline.capacity < design.max_participants:
        raise InputError(
            f"max_participants: a group holds {MAX_ANSWERS:,} trials, which at {outline.trials:,} each is "
            f"{outline.capacity:,} participants. Admit that many, or give each fewer trials."
        )


def _group_design(shared: ExperimentDesign, settings: GroupSettings, seed: int) -> ExperimentDesign:
    """Words are inherited only within a language."""
    fields = shared.model_dump() | {"seed": seed}
    own = settings.model_dump(include=set(fields), exclude_unset=True, exclude_none=True)
    if own.get("language", shared.language).partition("-")[0] != shared.language.partition("-")[0]:
        fields["texts"] = {}
        usual = design_template(shared.preset, shared.language)
        shown = {"terms": True, "naming_terms": shared.naming == "list" or shared.best_examples}
        for name in sorted(shown.keys() - own.keys()):
            if fields[name] and fields.pop(name) != getattr(usual, name) and shown[name]:
                raise InputError(
                    f"{name}: give this group's own, since the design's are in another language."
                )
    return ExperimentDesign(**fields | own | {"texts": fields["texts"] | own.get("texts", {})})


def _check_comparable(
    design: ExperimentDesign, others: Sequence[ExperimentDesign], stimuli: ExperimentStimuli
) -> None:
    def tasks(each: ExperimentDesign) -> set[str]:
        return {block.task for block in outline_experiment(each, stimuli).blocks}

    own = tasks(design)
    check_name(design, others)
    if others and (differing := own ^ tasks(others[0])):
        raise InputError(
            f"terms: only some of the groups would have a {min(differing)} block. Give all terms, or none."
        )
