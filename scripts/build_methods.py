"""Builds data/methods.json: the partition of the chips that each of the 2017 paper's optimizers finds."""

import json

import numpy as np

import chromalex
from chromalex.assets import asset_path
from chromalex.naming.language import encode_labels
from chromalex.naming.shipped import METHOD_SIZES, METHODS

# As Jraissati and Douven (2017) report them. The other methods keep their default budgets.
STARTS = {"rkk": 20, "pam": 2500}


def record(method: str, k: int) -> dict[str, object]:
    result = chromalex.run("optimize", k=k, method=method, starts=STARTS.get(method), seed=0)
    settings = {name: result.provenance.request[name] for name in ("method", "k", "starts", "seed")}
    return settings | {"labels": encode_labels(np.array(result.labels))}


if __name__ == "__main__":
    lines = [json.dumps(record(method, k)) for method in METHODS for k in METHOD_SIZES]
    asset_path("data", "methods.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
