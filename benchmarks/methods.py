"""W and time for every optimizer on the chips, and ours beside the R packages that the 2017 paper used."""

import time
from typing import Any

from benchmarks.harness import Report, duration, job_result, missed, scratch_server
from chromalex.naming.shipped import METHOD_SIZES, METHODS
from tests.servers import Server

# Measured once with R, at k = 6 on the WCS's own coordinates: the request that matches, W and seconds.
IN_R = {
    "cluster::pam, 2,500 starts": ({"method": "pam", "starts": 2500}, 46_639.9, 81.0),
    "hydroPSO, one run": ({"method": "pso", "starts": 1}, 46_710.0, 8.0),
}


def optimize(server: Server, **request: Any) -> tuple[float, float]:
    start = time.perf_counter()
    found = job_result(server, kind="optimize", **request)
    # As R would, PAM and cross-entropy choose among their starts by their own criteria.
    return (found["own_choice"] or found)["w"], time.perf_counter() - start


def main() -> None:
    methods = ("search", *METHODS)
    with scratch_server(with_sources=True) as server:
        for method in methods:
            optimize(server, k=3, method=method, starts=4)
        report = Report("W and time of each method, at its default budget", ("k", *methods))
        for k in METHOD_SIZES:
            runs = (optimize(server, k=k, method=method) for method in methods)
            report.row(k, *(f"{w:,.1f} in {duration(seconds)}" for w, seconds in runs))
        report = Report(
            "Against R at k = 6 (R's figures are from another run; ours are the median of five seeds)",
            ("Method", "R's W", "Our W", "R's time", "Our time"),
        )
        for name, (request, their_w, their_seconds) in IN_R.items():
            runs = (optimize(server, k=6, palette="wcs-table", seed=seed, **request) for seed in range(5))
            w, seconds = (sorted(values)[2] for values in zip(*runs, strict=True))
            mark = missed(round(w, 1) < their_w or seconds > their_seconds)
            report.row(
                name + mark, f"{their_w:,.1f}", f"{w:,.1f}", duration(their_seconds), duration(seconds)
            )


if __name__ == "__main__":
    main()
