"""Which of a dataset's trials are fitted, and as which conditions."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from chromalex.errors import InputError
from chromalex.memory.stimuli import listed
from chromalex.schema import Name

MOST_COMPARISONS = 40
# Rows times (categories + 2), and times the items shown where swaps are fitted.
_MOST_SIZE = 6_000_000

Conditions = Annotated[
    list[Annotated[Name, Field(coerce_numbers_to_str=True)]], Field(min_length=1, max_length=MOST_COMPARISONS)
]


def in_conditions(rows: pd.DataFrame, conditions: list[str] | None) -> pd.DataFrame:
    """Keeps the rows of the chosen conditions, or all rows if none is chosen."""
    check_conditions(rows, conditions, "conditions")
    return rows if conditions is None else rows[rows["condition"].isin(conditions)]


def check_conditions(rows: pd.DataFrame, conditions: list[str] | None, field: str) -> None:
    """Refuses a condition that the rows lack, or one that is named twice."""
    present = sorted(rows["condition"].unique()) if conditions else []
    if missing := [name for name in conditions or [] if name not in present]:
        raise InputError(f"{field}: the data have no {listed(missing)}. They have {listed(present)}.")
    if field != "conditions" and conditions and len(set(conditions)) != max(len(conditions), 2):
        raise InputError(f"{field}: give two or more conditions, each once.")


def in_order_met(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Makes those columns factors, whose levels sort in the order of their first rows."""
    return rows.assign(**{name: pd.Categorical.from_codes(*pd.factorize(rows[name])) for name in columns})


def check_count(conditions: int, field: str = "") -> None:
    """Refuses too many conditions, under the setting that can make them fewer."""
    if conditions > MOST_COMPARISONS:
        check = ", or check which column was read as the condition" * (field == "conditions")
        under = f"{field}: " if field else ""
        raise InputError(
            f"{under}the data have {conditions:,} conditions to fit, and the most is {MOST_COMPARISONS}. "
            f"Choose fewer{check}."
        )


def check_size(comparisons: int, rows: int, categories: int, items: int = 1, field: str = "") -> None:
    """Refuses a fit with too many conditions, or too many trials for its categories."""
    check_count(comparisons, field)
    if rows > (most := _MOST_SIZE // (categories + 2) // items):
        shown = f" and {items} items" * (items > 1)
        raise InputError(
            f"The data have {rows:,} rows to fit, and with {categories} categories{shown} the most is "
            f"{most:,}. Choose fewer conditions or terms."
        )
