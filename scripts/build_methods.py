"""Builds data/methods.json: the partition of the chips that each of the 2017 paper's optimizers finds."""

import json

import numpy as np

from chromalex.assets import asset_path
from chromalex.naming.language import encode_labels
from chromalex.naming.shipped import METHOD_SIZES, METHODS
from chromalex.partitions import optimize
from chromalex.partitions.methods import Method, default_starts

# As Jraissati and Douven (2017) report them. The other methods keep their default budgets.
STARTS = {"rkk": 20, "pam": 2500}


def record(method: Method, k: int) -> dict[str, object]:
    settings = {"method": method, "k": k, "starts": STARTS.get(method, default_starts(method, k)), "seed": 0}
    found = optimize(**settings)
    # The paper took PAM's solution as R gives it, by PAM's own criterion.
    return settings | {"labels": encode_labels(np.array((found.own_choice or found).labels))}


if __name__ == "__main__":
    lines = [json.dumps(record(method, k)) for method in METHODS for k in METHOD_SIZES]
    asset_path("data", "methods.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
