"""The chips and their W-optimal partitions."""

from typing import Annotated, Literal

from pydantic import Field

from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.io.observations import Points
from chromalex.partitions import list_chips, optimize
from chromalex.partitions.problem import MAX_POINTS, WCS, Lab, check_size
from chromalex.schema import Name
from chromalex.service.kind import Kind
from chromalex.service.store.library import Library


def find_palette(name: str, library: Library) -> Palette:
    """Finds a built-in palette by its name, or uploaded points by their id."""
    if name == "chips":
        return WCS
    if name == "wcs-table":
        return Palette(library.wcs_table().lab, WCS.grid)
    return Palette.munsell() if name == "munsell" else Palette(library.dataset(name, Points).lab)


def chosen_palette(
    library: Library,
    *,
    palette: Literal["chips", "wcs-table", "munsell"] = "chips",
    points: Annotated[list[Lab], Field(min_length=1, max_length=MAX_POINTS)] | None = None,
    dataset: Name | None = None,
) -> Palette:
    """Finds the colors to partition.

    Args:
        palette: The 330 chips, the same with the WCS's own coordinates, or the 2,734 real Munsell colors.
        points: CIELAB triples to partition, in place of a palette.
        dataset: The id of uploaded points to partition, in place of a palette.
    """
    if (palette != "chips") + (points is not None) + (dataset is not None) > 1:
        raise InputError("points: give only one of palette, points and dataset.")
    if dataset is None:
        return find_palette(palette, library) if points is None else Palette(points)
    uploaded = Palette(library.dataset(dataset, Points).lab)
    check_size(uploaded, field="dataset")
    return uploaded


ANALYSES = (Kind("chips", list_chips, "GET /chips"), Kind("optimize", optimize, palette=chosen_palette))
