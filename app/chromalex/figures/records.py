"""A figure's table, gathered only when it is asked for from the values that its marks and maps were given."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from chromalex.color.munsell import format_hue, parse_hue
from chromalex.color.palette import Palette, chip_places
from chromalex.figures.scales import Axis, HueStrip, Scale, defined
from chromalex.tables import frame

Fields = dict[str, Any]
# More columns for the table, each with one value for all rows or a list with one for each.
About = Mapping[str, Any]

_SPELLED = {"ΔE": "delta_e", "ε": "epsilon", "π": "", "β": "beta", "°": "degrees", " − ": " less ", "'": ""}
_ENDINGS = ("", "_se", "_low", "_high", "_end")
# Where marks draw the same values, such as a line through points, the first of these names their rows.
_MERGING = ("point", "line", "band")


@dataclass(frozen=True)
class Series:
    """A mark's values by role: `x` or `y`, bare or with an ending. A `name` of None is decoration."""

    mark: str
    name: str | None
    values: Mapping[str, list[Any]]
    about: About = field(default_factory=dict)


def each(option: Any, length: int) -> list[Any]:
    """An option that is one value for all, or one for each, as a list."""
    if isinstance(option, np.ndarray):
        return list(option.tolist())
    return list(option) if isinstance(option, Iterable) and not isinstance(option, str) else [option] * length


def slug(label: str, joint: str = "_") -> str:
    """A label as the name of a column or a file.

    >>> slug("Memory SD (ΔE)"), slug("L*")
    ('memory_sd_delta_e', 'L')
    """
    if label == "L*":
        return "L"
    for sign, word in _SPELLED.items():
        label = label.replace(sign, word)
    return joint.join(re.findall(r"[^\W_]+", label.lower()))


def table_of(records: Iterable[Fields]) -> pd.DataFrame:
    """The records as a data frame, without the columns that none of them fills."""
    return frame(records).dropna(axis=1, how="all")


def plot_records(drawn: Iterable[Series], across: Scale, up: Scale) -> Iterator[Fields]:
    """A record for each value on the axes, in columns that are named after those."""
    scales = {"x": replace(across, length=720), "y": replace(up, length=720)}
    stems = {role: scale.axis.column or slug(scale.axis.label) or role for role, scale in scales.items()}
    # An axis may be named after a column of the user's.
    if len({*stems.values(), "panel", "series", "mark"}) < 5:
        stems = {role: f"{stem}_{role}" for role, stem in stems.items()}
    listed = [_cells(series, scales, stems) for series in _merged(drawn)]
    records = [record for cells in listed for record in cells]
    blank = dict.fromkeys(name for record in records for name in record)
    return (blank | record for record in records)


def _merged(drawn: Iterable[Series]) -> list[Series]:
    """The data, with each line, its points and its band as one series, and then the rules and spans."""
    kept: list[Series] = []
    for series in sorted(drawn, key=lambda each: each.mark in ("rule", "span")):
        if series.name is None:
            continue
        at = next((at for at, other in enumerate(kept) if _same(other, series)), None)
        if at is None:
            kept.append(series)
        else:
            first = kept[at]
            mark, name = min(first.mark, series.mark, key=_MERGING.index), first.name or series.name
            kept[at] = Series(mark, name, {**first.values, **series.values}, {**first.about, **series.about})
    return kept


def _same(one: Series, other: Series) -> bool:
    return (
        one.mark != other.mark
        and {one.mark, other.mark} <= {*_MERGING}
        and (one.name == other.name or not (one.name and other.name))
        and all(one.values[role] == other.values[role] for role in one.values.keys() & other.values.keys())
    )


def _cells(series: Series, scales: Mapping[str, Scale], stems: Mapping[str, str]) -> Iterator[Fields]:
    count = min(map(len, series.values.values()))
    about = {name: each(values, count) for name, values in series.about.items()}
    for at in range(count):
        values = {role: column[at] for role, column in series.values.items()}
        # A curve or a bar that leaves by the top is still seen to do so. A point there is not drawn at all.
        bounded = "xy" if series.mark in ("point", "rule") else "" if series.mark == "bar" else "x"
        needed = ("y_low", "y_high") if series.mark == "band" else values.keys() & scales.keys()
        if not all(defined(values[role]) for role in needed):
            continue
        if not all(scales[role].holds(values[role]) for role in bounded if role in values):
            continue
        record: Fields = {"series": series.name or None, "mark": series.mark}
        for role, scale in scales.items():
            for ending in _ENDINGS if scale.axis.column is not None else ():
                value = values.get(role + ending)
                record[stems[role] + ending] = _worded(scale, value)
                if ending in ("", "_end") and defined(value):
                    record |= {name + ending: said for name, said in _described(scale.axis, value).items()}
        yield record | {name: column[at] for name, column in about.items()}


def _worded(scale: Scale, value: Any) -> Any:
    ticks = scale.axis.ticks
    return ticks.get(value, value) if scale.places and isinstance(ticks, Mapping) else value


def _described(axis: Axis, value: Any) -> About:
    return axis.describe(value) if axis.describe else _hue_at(axis.strip, value) if axis.strip else {}


def _hue_at(strip: HueStrip, position: float) -> Fields:
    """The hue and the color of the strip there, blended between its steps. Beyond its ends it has none."""
    if not strip.positions[0] - 1e-9 <= position <= strip.positions[-1] + 1e-9:
        return {}
    place = float(np.interp(position, strip.positions, range(len(strip.positions))))
    near = slice(int(place), int(place) + 2)
    colors, share = [bytes.fromhex(color[1:]) for color in strip.colors[near]], place % 1
    blend = bytes(round(a + (b - a) * share) for a, b in zip(colors[0], colors[-1], strict=True))
    found = {"hex": "#" + blend.hex()}
    if hues := [parse_hue(label) for label in strip.labels[near]]:
        return {"munsell_hue": format_hue(hues[0] + (hues[-1] - hues[0]) % 100 * share)} | found
    return found


def map_records(
    palette: Palette,
    labels: Sequence[int | None] | None,
    colors: Sequence[str] | None,
    names: Sequence[str] | None,
    fills: Sequence[str | None] | None,
    seen: Sequence[bool] | None,
    about: About,
) -> Iterator[Fields]:
    """A record for each color that was seen: which it is, its term or its category's label, and its paint."""
    if palette.grid is None:
        table = pd.DataFrame({"color": range(1, len(palette) + 1), "hex": palette.hex})
        table[list("Lab")] = palette.lab
    else:
        table = chip_places().assign(hex=palette.hex)
    columns: dict[str, Any] = {str(name): column.tolist() for name, column in table.items()}
    if labels is not None and names and list(names) != list(map(str, range(len(names)))):
        columns["term"] = [None if label is None else names[label] for label in labels]
    elif labels is not None:
        columns["label"] = labels
    columns |= {name: each(values, len(palette)) for name, values in about.items()}
    if fills is not None:
        columns["drawn_in"] = fills
    elif colors and labels is not None:
        columns["drawn_in"] = [None if label is None else colors[label] for label in labels]
    for index, values in enumerate(zip(*columns.values(), strict=True)):
        if seen is None or seen[index]:
            yield dict(zip(columns, values, strict=True))
