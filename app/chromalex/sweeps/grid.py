"""Finds the optimum for each cell of a grid of assumptions, and sets it against real languages."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from chromalex.analysis import analysis
from chromalex.color.colorimetry import ColorSpace
from chromalex.color.palette import Palette
from chromalex.errors import InputError
from chromalex.naming.data import Naming, as_language
from chromalex.naming.language import Language
from chromalex.naming.shipped import shipped_languages
from chromalex.partitions.objective import SIMILARITY_SCALE
from chromalex.partitions.problem import WCS, SimilarityScale, SWeight, Variant, check_size
from chromalex.running import working
from chromalex.schema import Seed
from chromalex.sweeps.cells import Cell, Grid, NamedPalette, Solved, solve_cells
from chromalex.sweeps.results import SweepResult, summarize, summarize_part

MAX_CELLS = 5000
MAX_COMPARISONS = 100_000
MAX_PALETTE = 20_000

Scales = Annotated[list[SimilarityScale], Field(min_length=1, max_length=100)]
Languages = Naming | Language | Sequence[Naming | Language] | Mapping[str, Naming | Language]


@analysis
def sweep(
    languages: Languages | None = None,
    palettes: Palette | Mapping[str, Palette] = WCS,
    *,
    k: Annotated[list[Annotated[int, Field(ge=1, le=50)]], Field(min_length=1, max_length=50)],
    s_weight: Annotated[list[SWeight], Field(min_length=1, max_length=100)] = [1.0],  # noqa: B006
    similarity_scale: Scales = [SIMILARITY_SCALE],  # noqa: B006
    color_space: Annotated[list[ColorSpace], Field(min_length=1, max_length=4)] = ["cielab"],  # noqa: B006
    match: Literal["same-terms", "all"] = "same-terms",
    thorough: bool = False,
    seed: Seed = 0,
) -> SweepResult:
    """Finds the optimum under each combination of W's assumptions, and compares it with real languages.

    Each list is an axis of the grid, and each combination of their values a cell. Every table has the indices
    `ari`, `sj`, `nmi`, `vi`, `jaccard` and `fm`: `comparisons` for each cell and `language`, and their means
    in `cells` (with `w`, `s`, `d` and the `nearest` language), `assumptions` (over k, the highest ARI first)
    and `means` (for each `row` and `column` of any two axes).

    Args:
        languages: What the optima are compared with: one, a list, or a dict by name. By default, the World
            Color Survey's 110, English and Russian.
        palettes: Up to 20,000 colors to partition, or a dict of such palettes by name. By default, the chips.
        k: The most categories to use.
        s_weight: The weights of S against D.
        similarity_scale: The values of c in sim = exp(-c·distance²).
        color_space: Where distances are measured.
        match: Compare a cell's optimum with the languages that have k modal terms, or with all.
        thorough: Give each cell the whole budget of `optimize`, not a third. It takes about twice as long.
    """
    named, chosen = _named_palettes(palettes, max(k), color_space), _as_languages(languages)
    given: list[Any] = [named, color_space, similarity_scale, s_weight, k]
    axes = {name: list(dict.fromkeys(values)) for name, values in zip(Cell._fields, given, strict=True)}
    if (count := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"k: the grid has {count:,} cells, and the limit is {MAX_CELLS:,}. Shorten a list.")
    matching = {size: [i for i, each in enumerate(chosen) if match == "all" or each.k == size] for size in k}
    grid = Grid(axes, named, chosen, matching)
    comparisons = sum(len(matching[cell.k]) for cell in grid.cells)
    if comparisons > MAX_COMPARISONS:
        raise InputError(
            f"languages: this makes {comparisons:,} comparisons, and the limit is {MAX_COMPARISONS:,}. "
            "Choose fewer languages or a smaller grid."
        )
    if not comparisons:
        counts = ", ".join(map(str, sorted({each.k for each in chosen})))
        raise InputError(
            f"k: no language has that many terms; they have {counts}. Add one, or set `match` to all."
        )
    with working("Sweeping") as work:
        solved: list[Solved] = []
        work.findings = lambda: summarize_part(grid, solved.copy())
        solve_cells(grid, seed, thorough, work, solved)
        return summarize(grid, solved)


def _named_palettes(
    given: Palette | Mapping[str, Palette], k: int, spaces: list[ColorSpace]
) -> dict[str, Palette]:
    named = dict(given) if isinstance(given, Mapping) else {"chips" if given is WCS else "palette": given}
    if not named or not all(
        isinstance(name, str) and isinstance(each, Palette) for name, each in named.items()
    ):
        raise InputError("palettes: give a Palette, or a dict of them by name.")
    for name, palette in named.items():
        if not k <= len(palette) <= MAX_PALETTE:
            called = palette.name if isinstance(palette, NamedPalette) else name
            raise InputError(
                f"palette: {called} has {len(palette):,} points; this needs {k} to {MAX_PALETTE:,}."
            )
        check_size(palette, k)
        for space in spaces if palette.grid is None else ():  # every space defines the chips
            Variant(color_space=space).objective(palette)  # refuses points that the space does not define
    return named


def _as_languages(given: Languages | None) -> list[Language]:
    if given is None:
        return list(shipped_languages().values())
    listed = (
        given.values() if isinstance(given, Mapping) else given if isinstance(given, Sequence) else [given]
    )
    if not listed or not all(isinstance(each, Naming | Language) for each in listed):
        raise InputError("languages: give a Naming or a Language, a list of them, or a dict of them by name.")
    chosen = list(map(as_language, listed))
    if isinstance(given, Mapping):
        return [replace(each, id=name, name=name) for name, each in zip(map(str, given), chosen, strict=True)]
    if len({each.id for each in chosen}) < len({(each.id, *each.labels) for each in chosen}):
        raise InputError("languages: two different ones have the same name. Give a dict of them by name.")
    return chosen
