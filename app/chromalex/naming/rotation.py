"""Is a language better formed as it stands than turned around the hue circle?"""

from pydantic import Field

from chromalex.color.chips import HUE_COLUMNS
from chromalex.legacy import Analysis
from chromalex.naming.subject import (
    NamingMap,
    NamingRequest,
    OneLanguage,
    Subject,
    load_subject,
    naming_map,
    to_json,
)
from chromalex.partitions.indices import is_fragment, shared_chips
from chromalex.partitions.rotations import change_on_shared_chips, rotate, score_rotations
from chromalex.result import Result, Table
from chromalex.work import Work


class RotationSettings(NamingRequest):
    step: int = Field(1, ge=1, le=HUE_COLUMNS // 2)
    """Hue columns between one rotation and the next."""


class RotationsRequest(RotationSettings, OneLanguage):
    pass


class RotationsResult(Result):
    language: NamingMap
    shifts: list[int]
    """Hue columns to the right: 0 first, up to 20, then the shifts to the left."""
    w: list[float]
    """For each shift, unrotated first. A partial map takes its gaps with it."""
    change: list[float]
    """W less that of the unrotated map. For a fragment, it is `shared_change`."""
    shared_change: list[float]
    """The same on only the chips that both maps name, which differs if the map is partial."""
    shared_chips: list[int]
    fragment: bool
    """Over a quarter of the chips are unnamed, so `w` says more about where they fall than about the map."""
    better: int
    """How many rotations have a positive `change`."""
    best_shift: int
    labels: list[list[int | None]]
    """The map at each shift."""

    def tables(self) -> dict[str, Table]:
        columns = ("w", "change", "shared_change", "shared_chips")
        return {
            "rotations": [
                {"shift": shift} | {name: getattr(self, name)[self.shifts.index(shift)] for name in columns}
                for shift in sorted(self.shifts)
            ]
        }


def turn(request: RotationSettings, subject: Subject, work: Work) -> RotationsResult:
    labels = subject.language.labels
    rotations = score_rotations(subject.objective, labels, request.step)
    rotated, change = rotate(labels, rotations.shifts), rotations.change
    fragment = bool(is_fragment(labels))
    same = fragment or subject.language.named.all()
    return RotationsResult(
        language=naming_map(subject.language),
        shifts=rotations.shifts.tolist(),
        w=rotations.w.tolist(),
        change=change.tolist(),
        shared_change=(
            change if same else change_on_shared_chips(subject.objective, labels, rotated)
        ).tolist(),
        shared_chips=shared_chips(rotated, labels).tolist(),
        fragment=fragment,
        better=int(rotations.better),
        best_shift=int(rotations.best_shift),
        labels=[to_json(row) for row in rotated],
    )


ROTATIONS = Analysis(
    kind="rotations",
    summary="W at each rotation of a language around the hue circle",
    request=RotationsRequest,
    result=RotationsResult,
    load=load_subject,
    run=turn,
    route="GET /languages/{id}/rotations",
)
