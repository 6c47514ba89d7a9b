"""The search on thousands of colors, against the one that went point by point, and W against a direct sum.

It needs the git history, and takes about ten minutes, nearly all of them the earlier search's.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Report, duration, median_time, missed, source_data
from benchmarks.search import REFERENCE, ROUNDING
from chromalex import Palette
from chromalex.arrays import Floats, Ints
from chromalex.color.display import srgb_to_lab
from chromalex.partitions import score

ROOT, EARLIER = Path(__file__).parents[1], "8ece026"
SEEDS = 3
# Both versions run this, each in a process of its own, after a small search that loads their kernels.
TIMED = """
import json, resource, sys, time
import chromalex
request, seeds = json.load(sys.stdin)
chromalex.run("optimize", **request | {"points": request["points"][:2100], "starts": 4})
runs = []
for seed in range(seeds):
    start = time.perf_counter()
    found = chromalex.run("optimize", **request, seed=seed)
    runs.append({"seconds": time.perf_counter() - start, "w": found.w, "labels": found.labels})
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024 ** (1 + (sys.platform == "darwin"))
json.dump([run | {"megabytes": megabytes} for run in runs], sys.stdout)
"""


def timed(checkout: Path, lab: Floats, seeds: int, **request: Any) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as home:
        answer = subprocess.run(
            [sys.executable, "-c", TIMED],
            input=json.dumps([request | {"points": lab.tolist()}, seeds]).encode(),
            env=os.environ | {"PYTHONPATH": str(checkout / "app"), "CHROMALEX_HOME": home},
            cwd=home,
            stdout=subprocess.PIPE,
            check=True,
        )
    return list(json.loads(answer.stdout))


def screen_colors(count: int, seed: int) -> Floats:
    return srgb_to_lab(np.random.default_rng(seed).random((count, 3)))


def problems(heer: Floats) -> list[tuple[str, Floats, dict[str, Any]]]:
    rng, turns = np.random.default_rng(100), np.arange(3000) * 2 * np.pi / 3000
    clumps = screen_colors(30, 101)[rng.integers(30, size=4000)] + rng.normal(0, 6, (4000, 3))
    wheel = np.column_stack([np.full(3000, 65), 50 * np.cos(turns), 50 * np.sin(turns)])
    screen = screen_colors(4000, 102)
    return [
        *(("Heer and Stone", heer, {"k": k}) for k in (11, 3, 6, 16, 20, 30)),
        ("4,000 random sRGB", screen, {"k": 11}),
        ("4,000 random sRGB", screen, {"k": 11, "similarity_scale": 0.0003}),
        ("4,000 random sRGB", screen, {"k": 11, "similarity_scale": 0.01}),
        ("4,000 random sRGB", screen, {"k": 9, "color_space": "cieluv"}),
        ("4,000 in 30 clumps", clumps, {"k": 11}),
        ("A wheel of 3,000", wheel, {"k": 6}),
    ]


def against_the_earlier_search(heer: Floats, earlier: Path) -> None:
    columns = (
        "Colors",
        "Settings",
        EARLIER,
        "Now",
        "Ratio",
        f"W less {EARLIER}'s, for each of {SEEDS} seeds",
    )
    report = Report("Against the search that went point by point", columns)
    for name, lab, request in problems(heer):
        (old,), new = timed(earlier, lab, 1, **request), timed(ROOT, lab, SEEDS, **request)
        seconds = float(np.median([run["seconds"] for run in new]))
        settings = ", ".join(f"{key} = {value}" for key, value in request.items())
        if lab is heer and request["k"] == 11:
            best = all(run["w"] >= REFERENCE["heer2012"]["w_k11"] - ROUNDING for run in new)
            met = best and seconds <= min(1.5, old["seconds"] / 5)
            settings += f" (target: the best known W, 1.5 s, 5x){missed(not met)}"
        times = duration(old["seconds"]), duration(seconds), f"{old['seconds'] / seconds:.1f}x"
        report.row(name, settings, *times, ", ".join(f"{run['w'] - old['w']:z.1f}" for run in new))


def direct_sum(lab: Floats, labels: Ints) -> float:
    total = 0.0
    for first in range(0, len(lab), 20):
        similarity = np.exp(-0.001 * cdist(lab[first : first + 20], lab[first:], "sqeuclidean"))
        terms = np.where(labels[first : first + 20, None] == labels[first:], similarity, 1 - similarity)
        total += terms.sum() - np.tril(terms[:, :20]).sum()
    return total


def at_the_limit(heer: Floats) -> None:
    report, lab = Report("100,000 colors, and scoring"), screen_colors(100_000, 103)
    (run,) = timed(ROOT, lab, 1, k=11)
    report.time("Search of 100,000 random sRGB colors, k = 11", run["seconds"], 30)
    share = run["megabytes"] / 1024
    report.row("Its memory", f"{run['megabytes']:.0f} MB", "1 GB", f"{share:.2f}{missed(share > 1)}")
    error = abs(run["w"] / direct_sum(lab, np.array(run["labels"])) - 1)
    report.row("Relative difference of its W from the direct sum", f"{error:.1e}", "", "")
    palette, labels = Palette(heer, white="D65"), (heer[:, 1] // 20 + 9).tolist()
    report.time("One W on Heer and Stone's colors", median_time(lambda: score(labels, palette)))


if __name__ == "__main__":
    bins = json.loads((source_data() / "heer2012" / "c3_data.json").read_text(encoding="utf-8"))["color"]
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", EARLIER], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        against_the_earlier_search(np.reshape(bins, (-1, 3)).astype(float), Path(folder))
    at_the_limit(np.reshape(bins, (-1, 3)).astype(float))
