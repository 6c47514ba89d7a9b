"""The plan of a joint fit: the design matrix of each parameter, and the quantities that it reports."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from chromalex.arrays import Bools, Floats, Ints
from chromalex.memory.factors import cell_name
from chromalex.memory.joint.formulas import Variation, cell_coding, formula_coding, varies_within
from chromalex.memory.stimuli import in_field

OTHERS = "*"  # in `vary`, the parameters that are not named
_MOST_LEVELS_IN_PAIRS = 6


@dataclass(frozen=True)
class Predictors:
    """These are the trials' factors and numeric predictors, with the conditions that the factors make."""

    frame: pd.DataFrame
    factors: list[str]
    subject: Ints

    def name(self, levels: dict[str, str]) -> str:
        return cell_name(levels, plain=len(self.factors) == 1)

    def cell(self) -> Ints:
        """Numbers each trial's condition."""
        return self.frame.groupby(self.factors, observed=True).ngroup().to_numpy()

    def conditions(self) -> pd.DataFrame:
        """Gives a row for each condition. A predictor that varies within them is at its overall mean."""
        numeric = self.frame.columns.difference(self.factors)
        by_cell = self.frame.groupby(self.factors, observed=True)
        rows = by_cell[list(numeric)].mean()
        varying = [name for name in numeric if (by_cell[name].nunique() > 1).any()]
        return rows.assign(**self.frame[varying].mean()).reset_index()

    def condition_levels(self) -> list[dict[str, str]]:
        return [dict(row) for _, row in self.conditions()[self.factors].iterrows()]


class Contrast(NamedTuple):
    """A contrast weights the conditions: one level of a factor less another, `within` levels of the rest."""

    factor: str
    name: str
    within: str
    weights: Floats


@dataclass(frozen=True)
class Effects:
    """These are one parameter's design matrices, and the rows and contrasts in which it is reported."""

    matrix: Floats  # distinct rows of predictors by coefficients
    terms: list[str]
    levels: Bools  # the coefficients that are values of the parameter, and not changes to it
    of_cells: bool
    varying: Bools  # the coefficients that each subject has their own of
    at_conditions: Floats
    present: Ints  # the conditions in which the parameter acts
    reported: dict[str, int]  # one condition for each value that the parameter takes
    reported_levels: dict[str, dict[str, str]]
    contrasts: list[Contrast]
    slopes: dict[str, Floats]  # the change in a row of the matrix for each unit of a predictor

    @classmethod
    def of(
        cls,
        variation: Variation,
        predictors: Predictors,
        first_rows: Ints,
        applies: Bools,
        beside: Self | None = None,
    ) -> Self:
        """`first_rows` has a trial for each distinct row, and `applies` says which the parameter acts on.

        Its reported value depends on the parameter `beside` it as well.
        """
        frame, conditions = predictors.frame[applies], predictors.conditions()
        if variation.terms is None:
            factors = predictors.factors if variation.free_by is None else variation.free_by
            coding = cell_coding(frame, factors, predictors.name)
            varying = np.ones(len(coding.terms), bool)
        else:
            coding = formula_coding(frame, variation.terms, predictors.subject[applies])
            varying = coding.levels | varies_within(coding.matrix(frame), predictors.subject[applies])
        at_conditions = coding.matrix(conditions)
        present = np.unique(predictors.cell()[applies])
        rows = np.hstack([at_conditions, beside.at_conditions]) if beside else at_conditions
        cells = conditions.loc[present, _relevant(conditions.loc[present, predictors.factors], rows[present])]
        own = _relevant(conditions.loc[present, predictors.factors], at_conditions[present])
        cells = cells.drop_duplicates() if len(cells.columns) else cells.iloc[:1]
        numeric = {each.column for each in variation.variables} - {*predictors.factors}
        plain = {each.column for each in variation.variables if each.form == "plain"}
        slope = partial(_slope, coding.matrix, conditions.loc[present], frame)
        return cls(
            coding.matrix(predictors.frame.iloc[first_rows]),
            coding.terms,
            coding.levels,
            coding.of_cells,
            varying,
            at_conditions,
            present,
            {
                predictors.name(dict(row)): at
                for at, (_, row) in zip(cells.index, cells.iterrows(), strict=True)
            },
            {predictors.name(dict(row)): dict(row) for _, row in cells.iterrows()},
            [each for each in _contrasts(cells, len(conditions), predictors.name) if each.factor in own],
            {
                f"log({name})" if name not in plain else name: slope(name)
                * (1 if name in plain else frame[name].mean())
                for name in sorted(numeric)
            },
        )


@dataclass(frozen=True)
class Plan:
    """A plan has the effects of each parameter, by name, and says which of their rows each trial has."""

    effects: Mapping[str, Effects]
    row: Ints
    cell: Ints
    conditions: list[str]
    levels: list[dict[str, str]]  # of each condition

    @classmethod
    def of(cls, predictors: Predictors, variations: Mapping[str, Variation], has_non_targets: Bools) -> Self:
        row = predictors.frame.groupby(list(predictors.frame.columns), observed=True).ngroup().to_numpy()
        first_rows, effects = np.unique(row, return_index=True)[1], dict[str, Effects]()
        for name in dict.fromkeys([OTHERS, *(each for each in variations if each != "swap"), "swap"]):
            variation = variations.get(name, variations.get(OTHERS, Variation()))
            with in_field(f"vary.{name if name in variations else OTHERS}"):
                if name != "swap":
                    effects[name] = Effects.of(variation, predictors, first_rows, np.ones(len(row), bool))
                elif has_non_targets.any():
                    lapse = effects.get("lapse", effects[OTHERS])
                    effects[name] = Effects.of(variation, predictors, first_rows, has_non_targets, lapse)
        levels = predictors.condition_levels()
        return cls(effects, row, predictors.cell(), list(map(predictors.name, levels)), levels)

    def effects_of(self, parameter: str) -> Effects:
        return self.effects.get(parameter, self.effects[OTHERS])


def _relevant(cells: pd.DataFrame, rows: Floats) -> list[str]:
    """Gives the factors that are needed to tell which row of the design a condition has."""
    kept, distinct = list(cells.columns), np.unique(rows.round(9), axis=0, return_inverse=True)[1].ravel()
    for name in reversed(kept.copy()):
        others = [cells[each].to_numpy() for each in kept if each != name] or [np.zeros(len(cells))]
        if (pd.Series(distinct).groupby(others).nunique() == 1).all():
            kept.remove(name)
    return kept


def _contrasts(
    cells: pd.DataFrame, conditions: int, name: Callable[[dict[str, str]], str]
) -> Iterator[Contrast]:
    """Yields the differences between a factor's levels: averaged over the other factors, then within them."""
    for factor in cells.columns:
        others, levels = (
            [each for each in cells.columns if each != factor],
            cells[factor].sort_values().unique(),
        )
        at: dict[str, dict[str, Floats]] = {level: {} for level in levels}
        for index, (_, row) in zip(cells.index, cells.iterrows(), strict=True):
            at[row[factor]][name(dict(row[others]))] = np.eye(conditions)[index]
        pairs = combinations(levels, 2) if len(levels) <= _MOST_LEVELS_IN_PAIRS else pairwise(levels)
        for first, second in pairs:
            # Where the factors are nested, the two levels have no other levels in common.
            shared = [each for each in at[first] if each in at[second]]
            before, after = (
                np.mean([at[x][each] for each in shared or at[x]], axis=0) for x in (first, second)
            )
            yield Contrast(factor, f"{second} − {first}", "all", after - before)
        for first, second in pairwise(levels) if others else ():
            for each in (each for each in at[first] if each in at[second]):
                yield Contrast(factor, f"{second} − {first}", each, at[second][each] - at[first][each])


def _slope(
    matrix: Callable[[pd.DataFrame], Floats], conditions: pd.DataFrame, frame: pd.DataFrame, name: str
) -> Floats:
    """Gives the slope at the predictor's mean, averaged over the conditions."""
    mean, step = frame[name].mean(), 1e-4 * frame[name].std()
    below, above = (matrix(conditions.assign(**{name: mean + side * step})) for side in (-1, 1))
    return (above - below).mean(axis=0) / (2 * step)
