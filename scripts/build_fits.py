"""Writes data/example_fit.json and data/cibelli_study1_fit.json: the two fits that open at once.

python -m scripts.build_fits FOLDER, where FOLDER holds the authors' S1Data.mat.
"""

import json
import sys
from pathlib import Path

import pandas as pd

import chromalex as cx
from chromalex.assets import asset_path
from chromalex.io.public import read_study1
from chromalex.papers.cibelli.findings import fit_study1
from chromalex.service.examples import EXAMPLES


def fit_simulated_subjects() -> cx.memory.FitResult:
    trials, naming = (pd.DataFrame(EXAMPLES[name].rows()) for name in ("wheel-trials", "wheel-naming"))
    return cx.memory.fit(cx.Trials(trials, cx.Circle(360)), cx.Naming(naming, cx.Circle(360)))


def main(folder: str) -> None:
    fits = {
        "example_fit": fit_simulated_subjects(),
        "cibelli_study1_fit": fit_study1(read_study1(Path(folder))),
    }
    for name, fit in fits.items():
        fields = json.loads(fit.model_dump_json(exclude={"provenance"}), parse_float=_shortened)
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        asset_path("data", f"{name}.json").write_text(text + "\n", encoding="utf-8")


def _shortened(number: str) -> float:
    return float(f"{float(number):.7g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
