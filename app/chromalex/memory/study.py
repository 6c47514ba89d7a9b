"""The trials that a fit takes: on its axis, sorted into cells, and with each group's categories."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.io.factors import varies_within
from chromalex.memory.axis import Axis
from chromalex.memory.category_fits import NamedCategories
from chromalex.memory.category_sources import CategoriesLike, place_categories
from chromalex.memory.data import Trials
from chromalex.memory.factors import cell_name, demands
from chromalex.memory.geometry import HueCategories
from chromalex.memory.groups import categories_of_groups, view_groups
from chromalex.memory.joint.cells import Cells
from chromalex.memory.selection import check_conditions, check_size, in_conditions, in_order_met
from chromalex.memory.stimuli import HueRange, Stimulus
from chromalex.memory.trial_rows import chosen_trials, on_axis


@dataclass(frozen=True)
class Study:
    """A study has the `rows` to fit, among `everything` in its dataset, and the cells that they make."""

    axis: Axis
    has_targets: bool
    everything: pd.DataFrame
    rows: pd.DataFrame
    cells: Cells
    named: Mapping[str, NamedCategories]
    """These are each group's categories. With no groups, the one key is empty."""
    notes: list[str]
    demands: pd.DataFrame
    """These are the rows' delays and loads, whether or not they are factors."""

    @classmethod
    def of(
        cls,
        trials: Trials,
        categories: CategoriesLike | None,
        group_categories: Mapping[str, CategoriesLike],
        cells_of: Callable[[pd.DataFrame], Cells],
        spectrum: HueRange | None,
        conditions: list[str] | None,
        target_range: tuple[Stimulus, Stimulus] | None,
        as_published: bool,
        with_non_targets: bool,
    ) -> Self:
        check_conditions(trials.frame, conditions, "conditions")
        cells = cells_of(asked := in_conditions(trials.frame, conditions))
        sources = categories_of_groups(cells.groups, cells.groups or [""], categories, group_categories)
        if sources and (without := [name for name in cells.groups if name not in sources]):
            raise InputError(f"group_categories: the group {without[0]!r} has none. Give every group some.")
        targets = trials.stimuli("target") if trials.has_targets else np.zeros(len(trials))
        chosen = partial(chosen_trials, trials, conditions, target_range)
        axis, found = place_categories(
            dict(sources.values()), trials.space, targets, spectrum, as_published, chosen
        )
        none = NamedCategories((), HueCategories.of(axis.geometry, [], []))
        named = {name: found[sources[name][0]] if sources else none for name in cells.groups or [""]}

        everything = on_axis(trials, axis, with_non_targets)
        rows, notes = (
            everything[kept := chosen(axis)],
            [note for each in found.values() for note in each.notes],
        )
        if len(rows) < len(asked):
            notes.append(f"The target range leaves out {len(asked) - len(rows):,} of {len(asked):,} trials.")
            cells = cells_of(trials.frame[kept])
        named = {name: named[name] for name in cells.groups or [""]}
        study = cls(
            axis,
            trials.has_targets,
            everything,
            in_order_met(rows, "subject"),
            cells,
            named,
            axis.notes() + notes,
            trials.frame[demands(trials.frame)][kept],
        )
        most = max(len(each.names) for each in named.values())
        check_size(study.cell.max() + 1, len(rows), most, 1 + rows.filter(like="item_").shape[1], "factors")
        return study

    @property
    def has_categories(self) -> bool:
        return all(each.names for each in self.named.values())

    @cached_property
    def cell(self) -> "np.ndarray[Any, Any]":
        """This numbers each row's cell."""
        if not self.cells.crossed:
            return np.zeros(len(self.rows), np.intp)
        return self.cells.frame.groupby(self.cells.crossed, observed=True).ngroup().to_numpy()

    def pooling_notes(self) -> list[str]:
        """Names the delays and loads that the cells mix, since the fit cannot say whether they matter."""
        return [
            f"This fit pools the {values.nunique()} levels of {name!r}. To compare them, make it a factor."
            for name, values in self.demands.items()
            if name not in self.cells.frame and varies_within(pd.factorize(values)[0], self.cell)
        ]

    @cached_property
    def orders(self) -> dict[str, list[str]]:
        """These are the levels of each ordered factor. A lone factor's name is empty."""
        factors = {name: self.cells.frame[name].cat for name in self.cells.factors}
        return {
            name if len(factors) > 1 else "": own.categories.tolist()
            for name, own in factors.items()
            if own.ordered
        }

    @cached_property
    def domain(self) -> tuple[float, float]:
        return self.axis.domain(
            self.rows["target"].to_numpy(), *(each.stimuli for each in self.named.values())
        )

    def by_cell(self) -> Iterator[tuple[str, dict[str, str], pd.DataFrame]]:
        """Yields each cell's group, the levels of its factors, and its rows."""
        for at, first in zip(*np.unique(self.cell, return_index=True), strict=True):
            levels = {name: self.cells.frame[name].iloc[first] for name in self.cells.crossed}
            yield levels.pop(self.cells.group or "", ""), levels, self.rows[self.cell == at]

    def labeled_rows(self) -> pd.DataFrame:
        """Gives the rows in the order of their cells, with each cell's name as the `condition`."""
        return pd.concat(
            rows.assign(condition=", ".join(filter(None, [group, condition_name(levels)])))
            for group, levels, rows in self.by_cell()
        )

    def category_fields(self) -> dict[str, Any]:
        """Gives the fields of a result that describe the categories."""
        shared = self.named.get("") or NamedCategories((), HueCategories.of(self.axis.geometry, [], []))
        grouped = self.cells.group and self.has_categories
        return {
            "categories": shared.view(self.axis),
            "category_curves": shared.curves(self.axis, self.domain),
            "groups": view_groups(self.named, self.axis, self.domain) if grouped else None,
        }


def condition_name(levels: dict[str, str]) -> str:
    """Names a condition within its group."""
    return cell_name(levels, plain=len(levels) == 1)
