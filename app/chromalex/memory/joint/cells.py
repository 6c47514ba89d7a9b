"""Which columns of the trials make a fit's groups, conditions and predictors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from chromalex.errors import InputError
from chromalex.memory.factors import column, factor_columns
from chromalex.memory.joint.formulas import Variation
from chromalex.memory.selection import MOST_COMPARISONS
from chromalex.memory.stimuli import listed

_GROUP_COLUMNS = ("group", "language")
# A rarer level is likelier a slip in a measured delay than a condition.
_FEWEST_TRIALS = 20


@dataclass(frozen=True)
class Cells:
    """The cells of a study are the combinations of its factors' levels, in each group."""

    frame: pd.DataFrame
    """This has the group, the factors and the numeric predictors of each trial."""
    group: str | None
    factors: list[str]

    @classmethod
    def of(
        cls,
        factors: Sequence[str] | None,
        group: str | None,
        has_group_categories: bool,
        variations: Mapping[str, Variation],
        frame: pd.DataFrame,
        usual: str = "condition",
        demands: Sequence[str] = (),
    ) -> Self:
        """A column that `vary` uses as a factor is one, whether or not `factors` names it.

        By default the factor is `condition`, or its copy `usual` unless that is a predictor. It is crossed
        with each of `demands` that it mixes, as far as a fit has room.
        """
        if has_group_categories and not group:
            group = next((name for name in frame.columns if str(name).lower() in _GROUP_COLUMNS), None)
            if group is None:
                raise InputError("group: name the column that says which group each trial belongs to.")
        used = {
            variable: column(frame, variable.column, f"vary.{name}")
            for name, variation in variations.items()
            for variable in variation.variables
        }
        numeric = {each.column: values for each, values in used.items() if values.dtype.kind in "iuf"}
        implied = [each.column for each in used if each.form == "factor" or each.column not in numeric]
        grouped = factor_columns(frame, [group] if group else [], "group")
        if factors is None:
            others = [frame[name] for name in (*grouped, *implied)]
            told_apart = others and (frame["condition"].groupby(others, observed=True).nunique() == 1).all()
            factors = [] if told_apart else ["condition" if usual in numeric else usual]
            for name in (each for each in demands if each not in numeric):
                crossed = [*grouped, *factors, *implied]
                before, after = (
                    frame.groupby(by, observed=True).size() for by in (crossed, [*crossed, name])
                )
                if len(before) < len(after) <= MOST_COMPARISONS and after.min() >= _FEWEST_TRIALS:
                    factors = [each for each in factors if frame[each].nunique() > 1] + [name]
        names = [name for name in dict.fromkeys([*factors, *implied]) if name != group]
        own = factor_columns(frame, names, "factors")
        predictors = {
            name: values.astype(float) for name, values in numeric.items() if name not in (*names, group)
        }
        return cls(pd.concat([grouped, own, pd.DataFrame(predictors, frame.index)], axis=1), group, names)

    @property
    def crossed(self) -> list[str]:
        """These are the group and the factors."""
        return [self.group] * bool(self.group) + self.factors  # type: ignore[return-value]

    @property
    def lone_factor(self) -> str | None:
        """This is the column whose bare levels name the conditions, unless it is `condition` itself."""
        return self.factors[0] if len(self.factors) == 1 and self.factors != ["condition"] else None

    @property
    def groups(self) -> list[str]:
        return self.frame[self.group].cat.categories.tolist() if self.group else []

    def check_order(self, order: Sequence[str] | None) -> None:
        """Refuses an order that is not of one factor's levels."""
        if not order:
            return
        if len(set(order)) != max(len(order), 2):
            raise InputError("order: give two or more conditions, each once.")
        levels = [self.frame[name].cat.categories.tolist() for name in self.factors] or [[]]
        nearest = max(levels, key=lambda own: len({*own} & {*order}))
        if missing := [name for name in order if name not in nearest]:
            raise InputError(f"order: the data have no {listed(missing)}. They have {listed(nearest)}.")
