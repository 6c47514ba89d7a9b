"""How much a sweep's optima resemble the languages."""

from chromalex.checker import COLOR_SPACES
from chromalex.errors import InputError
from chromalex.figures import Chart, Drawable, Ramp, dots, figure, heatmap, munsell_grid, panels, plot, text
from chromalex.partitions.indices import IndexName
from chromalex.sweeps.results import SweepAxis, SweepResult

_AXES = {
    "k": "Categories, k",
    "s_weight": "Weight of S against D",
    "similarity_scale": "Similarity scale",
    "color_space": "Color space",
    "palette": "Palette",
    "language": "Language",
}
_MEASURES = {"ari": "ARI", "nmi": "NMI", "jaccard": "Jaccard", "fm": "Fowlkes-Mallows"}
_DISTANCES = {"vi": "VI", "sj": "Split/join"}
_ASSUMPTIONS = {"palette", "color_space", "similarity_scale", "s_weight"}
_MOST_MAPS = 12


class SweepProgress(Drawable):
    """The cells that a running sweep has finished: the k of each, and its mean ARI."""

    k: list[int]
    ari: list[float | None]


def _axis(result: SweepResult, option: str, name: str | None, taken: str | None) -> SweepAxis:
    """The axis of that name, or else the first that is not taken. One of W's assumptions comes before k."""
    free = {axis.name: axis for axis in result.axes if axis.name != taken}
    if name is None:
        return min(free.values(), key=lambda axis: axis.name not in _ASSUMPTIONS)
    if name not in free:
        raise InputError(f"{option}: use one of {', '.join(free)}.")
    return free[name]


@figure(SweepResult)
def heat_map(
    result: SweepResult, *, measure: IndexName = "ari", rows: str | None = None, columns: str | None = None
) -> Chart:
    """How much the optima resemble the languages, over two of the sweep's axes.

    `rows` and `columns` name the axes. Each square is the mean of `measure` over all the others.
    """
    down = _axis(result, "rows", rows, columns)
    across = _axis(result, "columns", columns, down.name)
    names = {"color_space": COLOR_SPACES, "palette": result.palette_names()}
    x, y = ([names.get(axis.name, {}).get(each, each) for each in axis.labels] for axis in (across, down))
    label, digits = (_MEASURES | _DISTANCES)[measure], 0 if measure == "sj" else 3
    values: list[list[float | None]] = [[None] * len(x) for _ in y]
    tips = [[""] * len(x) for _ in y]
    for mean in result.means:
        place = {mean.row_axis: mean.row, mean.column_axis: mean.column}
        if place.keys() == {down.name, across.name}:
            row, column = down.values.index(place[down.name]), across.values.index(place[across.name])
            values[row][column] = value = getattr(mean, measure)
            over = text.count(mean.comparisons, "comparison")
            tips[row][column] = f"{y[row]}, {x[column]}\n{label} {text.fixed(value, digits)} over {over}"
    known = [value for cells in values for value in cells if value is not None]
    closer = "lower" if measure in _DISTANCES else "higher"
    ramp = Ramp(min(known, default=0), max(known, default=1), f"Mean {label} ({closer} is closer)")
    return plot(
        heatmap(x, y, values, ramp, format=lambda value: text.fixed(value, digits), tips=tips),
        x=_AXES[across.name],
        y=_AXES[down.name],
        height=max(200, len(y) * (16 if len(y) > 12 else 40) + 60),
    )


@figure(SweepResult, when=lambda result: result.assumptions)
def best_maps(result: SweepResult, *, measure: IndexName = "ari") -> Chart:
    """The optima under the assumptions that bring them closest to the languages, for the first 12 k."""
    best = (min if measure in _DISTANCES else max)(result.assumptions, key=lambda row: getattr(row, measure))
    cells = [
        cell
        for cell in result.cells
        if all(getattr(cell, name) == getattr(best, name) for name in _ASSUMPTIONS)
    ]
    charts = [
        (
            f"k = {cell.k}",
            munsell_grid(cell.labels, cell.colors, compact=True).about(
                **{name: getattr(cell, name) for name in ("k", *sorted(_ASSUMPTIONS))}
            ),
        )
        for cell in cells[:_MOST_MAPS]
    ]
    return panels(charts, min_width=260)


@figure(SweepProgress)
def cells(progress: SweepProgress) -> Chart:
    """Each finished cell's optimum against the languages, by k."""
    cloud = dots(map(str, progress.k), progress.ari, opacity=0.5)
    return plot(cloud, x=_AXES["k"], y="Mean ARI (higher is closer)")
