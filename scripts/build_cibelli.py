"""Writes data/cibelli_study1.json: the per-hue summaries of Cibelli et al.'s (2016) Study 1.

python scripts/build_cibelli.py FOLDER, where FOLDER holds the authors' S1Data.mat.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from chromalex.assets import asset_path
from chromalex.io.public import read_study1
from chromalex.memory.paper import summarize_study1


def main(folder: str) -> None:
    summary = asdict(summarize_study1(read_study1(Path(folder))))
    text = json.dumps(summary, default=lambda array: np.round(array, 10).tolist())
    asset_path("data", "cibelli_study1.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
