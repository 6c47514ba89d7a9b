"""A designed study in the form in which it is set up."""

from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict

from chromalex.experiments.outline import MAX_ANSWERS
from chromalex.experiments.settings import MAX_PARTICIPANTS

_LANGUAGE_TAGS = {"russian": "ru", "русский": "ru"}
_LONGEST_NAME = 40


class PlannedStudy(TypedDict):
    """This is a body for `POST /studies`."""

    design: dict[str, Any]
    groups: list[dict[str, Any]]
    designed_from: dict[str, Any] | None


def capacity(trials: int) -> int:
    """Gives how many participants one group can have, with so many trials each."""
    return min(MAX_PARTICIPANTS, MAX_ANSWERS // trials)


def group_names(first: str, second: str) -> list[str]:
    """Names two groups after their languages, which may have one name."""
    names = [name[:_LONGEST_NAME].strip() for name in (first, second)]
    alike = names[0].casefold() == names[1].casefold()
    return [f"{names[0]} (first)", f"{names[1]} (second)"] if alike else names


def planned_study(
    design: dict[str, Any],
    languages: Sequence[tuple[str | None, str]],
    subjects: int | None,
    designed_from: dict[str, Any] | None = None,
) -> PlannedStudy:
    """Makes a group of each language's id and name. With `designed_from`, each remembers its language."""
    groups = []
    for (language, spoken), name in zip(
        languages, group_names(*(name for _, name in languages)), strict=True
    ):
        group = {
            "group": name,
            "language": _LANGUAGE_TAGS.get(spoken.casefold()),
            "max_participants": subjects,
            "designed_for": designed_from and language,
        }
        groups.append({field: value for field, value in group.items() if value})
    name = " and ".join(str(group["group"]) for group in groups)
    return PlannedStudy(design={"name": name, **design}, groups=groups, designed_from=designed_from)
