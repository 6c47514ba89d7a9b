"""The columns of the trials that a fit takes as factors or predictors, and the conditions that they make."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from chromalex.errors import InputError
from chromalex.io.factors import Factor, find_factors
from chromalex.io.table import header_key
from chromalex.memory.data import Trials
from chromalex.memory.selection import MOST_COMPARISONS, check_count
from chromalex.memory.stimuli import listed

BARE_NUMBER = re.compile(r"[\d.,-]+")
_NUMBER = re.compile(r"(?:(?<![^\s=(])[-+])?(?:\d+(?:[.,]\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d+\b)?")
_DURATION = re.compile(r"0|\d.*[^\W\d]")
_DECIMAL_COMMA = re.compile(r",(?!\d{3}\b)")
_DEMAND = re.compile(
    r"(delay|duration|retention|(memory)?load|setsize|n(um)?items)"
    r"(time|interval|duration|length|period)?(m?s|m?secs?)?"
)
_MOST_DEMANDS = 10
_RESPONSES = re.compile(r"subject|response(_number)?|error")


def by_number(labels: Sequence[str]) -> list[str] | None:
    """Sorts labels that differ only in their numbers, or that are durations. Others give None.

    >>> by_number(["set 10", "set 2"]), by_number(["1 s", "20 ms"]), by_number(["late", "early"])
    (['set 2', 'set 10'], ['20 ms', '1 s'], None)
    """
    if len({_NUMBER.sub("0", label) for label in labels}) <= 1:
        return sorted(labels, key=lambda label: [float(n.replace(",", ".")) for n in _NUMBER.findall(label)])
    if all(map(_DURATION.fullmatch, labels)):
        with suppress(ValueError, OverflowError):
            return sorted(labels, key=lambda label: pd.Timedelta(_DECIMAL_COMMA.sub(".", label)))
    return None


def as_factor(values: "pd.Series[Any]") -> "pd.Series[str]":
    """Gives the values as text. An ordered categorical stays one.

    Other levels go by number, or else in a categorical's own order, or as met.
    """
    ordered = isinstance(values.dtype, pd.CategoricalDtype) and bool(values.dtype.ordered)
    codes, distinct = pd.factorize(values, sort=isinstance(values.dtype, pd.CategoricalDtype))
    labels = [f"{value:.12g}" if isinstance(value, float) else str(value) for value in distinct]
    unique = list(dict.fromkeys(labels))
    order = pd.Index(unique if ordered else by_number(unique) or unique)
    return pd.Series(
        pd.Categorical.from_codes(order.get_indexer(pd.Index(labels))[codes], order, ordered), values.index
    )


def column(frame: pd.DataFrame, name: str, field: str) -> "pd.Series[Any]":
    """Gives a column that can be a factor or a predictor."""
    usable = [each for each in frame.columns if isinstance(each, str) and not _RESPONSES.fullmatch(each)]
    if name not in usable:
        raise InputError(
            f"{field}: {name[:60]!r} is not a column to fit by. The trials have {listed(usable)}."
        )
    values = frame[name]
    if missing := int((values.isna() | values.isin([np.inf, -np.inf, ""])).sum()):
        raise InputError(f"{field}: {missing:,} trials have no {name!r}. Fill it in, or filter them out.")
    return values


def factor_columns(frame: pd.DataFrame, names: Iterable[str], field: str) -> pd.DataFrame:
    """Gives the named columns as factors."""
    factors = pd.DataFrame({name: as_factor(column(frame, name, field)) for name in names}, frame.index)
    for name, values in factors.items():
        if (count := len(values.cat.categories)) > MOST_COMPARISONS:
            if name == "condition":
                check_count(count, "conditions")
            raise InputError(
                f"{field}: {name!r} has {count:,} values, and a factor can have {MOST_COMPARISONS}. A number "
                "can go in a formula in `vary`, as a predictor."
            )
    return factors


def usual_factor(frame: pd.DataFrame) -> str:
    """Names the column that `condition` copies, such as `set_size`, which says better what its levels are."""
    first = as_factor(frame["condition"].head(1)).tolist()
    alike = [name for name, values in frame.head(1).items() if as_factor(values.dropna()).tolist() == first]
    conditions = as_factor(frame["condition"])
    for each in _factors_among(frame, alike):
        own = as_factor(frame[each.name])
        if own.equals(conditions) and own.cat.categories.equals(conditions.cat.categories):
            return each.name
    return "condition"


def demands(frame: pd.DataFrame) -> list[str]:
    """Names the columns that are headed as a delay or a load, and have a few levels."""
    headed = [name for name in frame.columns if _DEMAND.fullmatch(header_key(str(name)))]
    return [each.name for each in _factors_among(frame, headed) if each.distinct <= _MOST_DEMANDS]


def usual_demands(trials: Trials, usual: str) -> list[str]:
    """Names the delays and loads that a fit crosses unasked: none, if the user chose the conditions."""
    own = trials.frame["condition"].nunique() > 1 and not _DEMAND.fullmatch(header_key(usual))
    if own or trials.conditions_declared:
        return []
    # A bare duration is as often the sample's, over which studies pool.
    return [name for name in demands(trials.frame) if not header_key(name).startswith("duration")]


def _factors_among(frame: pd.DataFrame, names: Iterable[object]) -> list[Factor]:
    own = [name for name in names if isinstance(name, str) and not _RESPONSES.fullmatch(name)]
    found = find_factors(frame[list(dict.fromkeys(["subject", "condition", *own]))])
    return [each for each in found if each.name != "condition" and each.levels and not each.missing]


def cell_name(levels: dict[str, str], plain: bool) -> str:
    """Names a combination of levels. Unless `plain`, each level follows its factor's name."""
    return ", ".join(level if plain else f"{name} {level}" for name, level in levels.items()) or "all"
