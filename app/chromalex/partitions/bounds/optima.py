"""The best partitions of the 330 chips and their bounds, as scripts/build_optima.py stored them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from chromalex.arrays import Ints
from chromalex.assets import asset_path
from chromalex.partitions.bounds.tolerance import is_proved

TABLE = asset_path("data", "optima.json")
SIZES = range(2, 21)


@dataclass(frozen=True)
class StoredOptimum:
    k: int
    w: float
    upper_bound: float
    leaves: int
    steps: int
    labels: Ints

    @property
    def gap(self) -> float:
        return self.upper_bound - self.w

    @property
    def proved(self) -> bool:
        return is_proved(self.w, self.upper_bound)


@cache
def stored_optima() -> Mapping[int, StoredOptimum]:
    """By k, from 2 to 20. Labels run from 0 for the lightest category, in chip-number order."""
    optima = {}
    for row in json.loads(TABLE.read_text(encoding="utf-8")):
        labels = np.array(row["labels"])
        labels.setflags(write=False)
        optima[row["k"]] = StoredOptimum(**row | {"labels": labels})
    return optima


def store_optima(optima: Mapping[int, StoredOptimum]) -> None:
    """Replace the table, with one line for each k."""
    rows = (asdict(optima[k]) | {"labels": optima[k].labels.tolist()} for k in sorted(optima))
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    TABLE.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
    stored_optima.cache_clear()
