"""Is a language better formed as it stands than turned around the hue circle?"""

import pandas as pd

from chromalex.analysis import analysis
from chromalex.color.palette import Palette
from chromalex.naming.data import Naming
from chromalex.naming.language import Language
from chromalex.naming.mapping import MapSettings, apply_settings
from chromalex.naming.maps import HueStep, NamingMap, coordinates, to_json
from chromalex.partitions.indices import is_fragment, shared_chips
from chromalex.partitions.problem import Variant
from chromalex.partitions.rotations import change_on_shared_chips, rotate, score_rotations
from chromalex.result import Result


class RotationsResult(Result):
    """This is W at each rotation of a mode map around the hue circle (Regier et al. 2007)."""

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

    def tables(self) -> dict[str, pd.DataFrame]:
        columns = self.model_dump(include={"w", "change", "shared_change", "shared_chips"})
        table = pd.DataFrame({"shift": self.shifts, **columns})
        return {"rotations": table.sort_values("shift", ignore_index=True)}

    def headlines(self) -> list[str]:
        best = f"; the best is at shift {self.best_shift:+}" if self.better else ""
        return [f"{self.language.name}: {self.better} of {len(self.shifts) - 1} rotations raise W{best}"]


@analysis
def rotations(
    language: Naming | Language,
    palette: Palette | None = None,
    *,
    step: HueStep = 1,
    settings: MapSettings = MapSettings(),
    variant: Variant = Variant(),
) -> RotationsResult:
    """W at each rotation of a language around the hue circle (Regier, Kay and Khetarpal 2007).

    The table `rotations` has `shift`, in hue columns, `w`, `change`, `shared_change` and `shared_chips`.
    The other arguments are those of `mode_map`.

    Args:
        step: Hue columns between one rotation and the next.
    """
    language = apply_settings(language, settings)
    objective, labels = variant.objective(coordinates(language, palette)), language.labels
    scored = score_rotations(objective, labels, step)
    rotated, fragment = rotate(labels, scored.shifts), bool(is_fragment(labels))
    same = fragment or language.named.all()
    return RotationsResult(
        language=NamingMap.of(language),
        shifts=scored.shifts.tolist(),
        w=scored.w.tolist(),
        change=scored.change.tolist(),
        shared_change=(
            scored.change if same else change_on_shared_chips(objective, labels, rotated)
        ).tolist(),
        shared_chips=shared_chips(rotated, labels).tolist(),
        fragment=fragment,
        better=int(scored.better),
        best_shift=int(scored.best_shift),
        labels=[to_json(row) for row in rotated],
    )
