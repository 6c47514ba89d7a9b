"""Computes the shipped prior and efficiency frontier: python scripts/build_efficiency.py WCS_FOLDER"""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from chromalex.color.chips import chips
from chromalex.io.public import read_survey
from chromalex.naming.information.bottleneck import infer_prior
from chromalex.naming.information.measures import Meanings
from chromalex.naming.information.shipped import ANCHORS_FILE, PRIOR_FILE, PRIOR_LANGUAGES, STEPS_FILE
from chromalex.naming.information.tracing import Step, trace_frontier
from chromalex.naming.modemap import naming_counts
from chromalex.work import Work


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def main(folder: Path) -> None:
    languages = read_survey("wcs", folder)
    prior, unfinished = infer_prior([naming_counts(languages[name]) for name in PRIOR_LANGUAGES], Work())
    frontier = trace_frontier(Meanings(chips().lab, prior), Work())
    if unfinished or any(step.stopped_by != "converged" for step in frontier.steps):
        sys.exit("A solve stopped at its iteration limit, so nothing was written.")
    write_csv(PRIOR_FILE, ["chip", "probability"], enumerate(prior.tolist(), 1))
    write_csv(STEPS_FILE, Step._fields, frontier.steps)
    anchors = {str(step): encoder for step, encoder in frontier.anchors.items()}
    np.savez_compressed(ANCHORS_FILE, allow_pickle=False, **anchors)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
