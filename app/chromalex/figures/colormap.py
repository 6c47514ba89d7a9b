"""A map of any palette's colors, with their categories or a value for each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chromalex.color.chips import CHIP_COUNT
from chromalex.color.distinct import distinct_colors
from chromalex.color.palette import Palette
from chromalex.figures.chart import Chart
from chromalex.figures.munsell import munsell_grid
from chromalex.figures.records import About, each, map_records, slug
from chromalex.figures.scales import defined
from chromalex.figures.sheets import Layout
from chromalex.figures.slices import Look, tiled_map
from chromalex.figures.text import number
from chromalex.figures.theme import Ramp

# Finer shades than these cannot be told apart, and each one is another shape in the file.
_SHADES = 48


def color_map(
    palette: Palette,
    labels: Sequence[int | None] | None = None,
    colors: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
    *,
    values: Sequence[float | None] | None = None,
    ramp: Ramp | None = None,
    fills: Sequence[str | None] | None = None,
    opacity: Sequence[float] | None = None,
    seen: Sequence[bool] | None = None,
    marks: Sequence[tuple[int, str]] = (),
    tips: Sequence[str] | None = None,
    layout: Layout = "auto",
    compact: bool = False,
    tags: bool = True,
    legend: bool = True,
    about: About | None = None,
    column: str = "",
) -> Chart:
    """Draws WCS chips on their chart, and other colors as lightness slices or a hue strip.

    Args:
        labels: Each color's category, which is outlined. None is unnamed, and is crossed out.
        colors: Each category's paint, which is moved if it is too like another's. Without these, `values`
            or `fills`, a color is painted as itself.
        names: Each category's name, for the legend and, unless `tags` is false, the map.
        values: A number for each color, shaded by `ramp`, which is drawn under the map.
        fills: Each color's paint.
        opacity: For each color, from 0 to 1.
        seen: False for a color that nobody was shown, which stays blank.
        marks: Pairs of a color's index and `dot`, `ring`, `star` or another shape.
        tips: Each color's tooltip. The default is its name and its value.
        layout: `slices` or `strip` insists on that, for the chips too.
        compact: Whether to leave out the axes, names, legend and tooltips.
        about: More columns for the figure's table, each with a value for every color.
        column: What the table calls `values`. By default they are named after the ramp's label.
    """
    places = _chip_places(palette) if layout == "auto" else None
    more = dict(about or {})
    if values is not None:
        known = [value for value in values if value is not None and defined(value)]
        ramp = ramp or Ramp(min(known, default=0), max(known, default=1))
        fills = _shades(values, ramp, exact=places is not None)
        tips = tips or _value_tips(values, labels, names)
        more = {column or slug(ramp.label) or "value": values} | more
    if places is None:
        colors = colors and distinct_colors(colors)
        look = Look(labels, colors, names, fills, opacity, seen, marks, tips, tags)
        chart = tiled_map(palette, look, layout, compact)
        chart = replace(
            chart,
            legend=legend and not compact,
            records=lambda: map_records(palette, labels, colors, names, fills, seen, more),
        )
    else:
        chart = munsell_grid(
            _on_chart(labels, places, None),
            colors,
            names,
            fills=_on_chart(fills, places, None),
            opacity=_on_chart(opacity, places, 1),
            seen=_on_chart([True] * len(places) if seen is None else seen, places, False),
            marks=[(places[index], shape) for index, shape in marks],
            tips=_on_chart(tips, places, ""),
            compact=compact,
            tags=tags,
            legend=legend,
            about={name: _on_chart(each(own, len(places)), places, None) for name, own in more.items()},
        )
    return chart.with_ramp(ramp) if ramp and not compact else chart


def _chip_places(palette: Palette) -> list[int] | None:
    """Each color's index among the chips, if all are chips."""
    if len(palette) > CHIP_COUNT:
        return None
    found = Palette.wcs().find(palette)
    return found.tolist() if found.min() >= 0 else None


def _on_chart(items: Sequence[Any] | None, places: list[int], missing: Any) -> list[Any] | None:
    if items is None:
        return None
    given = dict(zip(places, items, strict=True))
    return [given.get(chip, missing) for chip in range(CHIP_COUNT)]


def _shades(values: Sequence[float | None], ramp: Ramp, exact: bool) -> list[str | None]:
    numbers = np.array(values, dtype=float)
    if not exact and ramp.high != ramp.low:
        step = (ramp.high - ramp.low) / _SHADES
        numbers = ramp.low + ((numbers - ramp.low) / step).round() * step
    distinct, index = np.unique(numbers, return_inverse=True)
    shades = [ramp(value) if defined(value) else None for value in distinct.tolist()]
    return [shades[at] for at in index.tolist()]


def _value_tips(
    values: Sequence[float | None], labels: Sequence[int | None] | None, names: Sequence[str] | None
) -> list[str]:
    tips = [number(value) if defined(value) else "no value" for value in values]
    if labels is None or not names:
        return tips
    return [
        tip if label is None else f"{names[label]}: {tip}" for label, tip in zip(labels, tips, strict=True)
    ]
