"""The service: start-up, latency idle and under load, jobs through each interface, and long lists."""

import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import psutil
import sqlalchemy as sa

import chromalex
from benchmarks.harness import Report, command_line, job_result, median_time, scratch_server, timings
from chromalex.service.store.database import Database
from chromalex.service.store.jobs import jobs, labels
from tests.servers import Server

HUES = [f"{step}{family}" for family in ("GY", "G", "BG", "B") for step in (2.5, 5, 7.5, 10)]
MODEL = {"preset": "english", "memory_sd": 0.1}
USUAL = {
    "/reconstruct": {**MODEL, "stimuli": HUES},
    "/simulate-2afc": {**MODEL, "pairs": list(pairwise(HUES[:9]))},
}


def latency(report: Report, server: Server) -> None:
    calls = {
        path: lambda path=path: server.client.post(path, json=USUAL[path]).raise_for_status()
        for path in USUAL
    }
    for path, call in calls.items():
        report.time(f"`POST {path}`, median", median_time(call, 300, 20), 0.003)
    endless = {"kind": "optimize", "k": 11, "method": "rkk", "starts": 1_000_000}
    busy = [server.client.post("/jobs", json=endless).json()["id"] for _ in range(4)]
    for path, call in calls.items():
        report.time(
            f"`POST {path}`, 99th percentile while jobs fill the workers", timings(call, 1000)[989], 0.05
        )
    for job_id in busy:
        server.client.delete(f"/jobs/{job_id}")
    time.sleep(1)


def peak_memory(server: Server, action: Callable[[], object]) -> float:
    """In MB: the resident memory of the server and its workers together."""
    processes, peak = [psutil.Process(server.process.pid), *server.workers()], 0
    running = threading.Thread(target=action)
    running.start()
    while running.is_alive():
        peak = max(peak, sum(process.memory_info().rss for process in processes))
        time.sleep(0.05)
    return peak / 2**20


def optimizing(report: Report, server: Server) -> None:
    points = np.random.default_rng(1).uniform([10, -70, -70], [95, 70, 70], (10_000, 3)).round(3).tolist()
    problems: list[tuple[str, dict[str, Any], float, int]] = [
        ("the chips", {}, 0.1, 15),
        ("the 2,734 real Munsell colors", {"palette": "munsell"}, 2, 3),
        ("10,000 random colors", {"points": points}, 30, 1),
    ]
    for name, fields, target, repeats in problems:
        request = {"kind": "optimize", "k": 11, **fields}
        measure = partial(median_time, repeats=repeats, warm_ups=int(repeats > 1))
        report.time(
            f"`optimize`, k = 11, {name}: HTTP", measure(partial(job_result, server, **request)), target
        )
        report.time("The same: Python", measure(partial(chromalex.run, **request)))
        report.time(
            "The same: command line", median_time(partial(command_line, "run", "-", request=request), 1, 0)
        )
    peak = peak_memory(server, partial(job_result, server, **request))
    report.row(
        "10,000 colors: peak memory of server and workers", f"{peak:.0f} MB", "1 GB", f"{peak / 1024:.2f}"
    )


def listing(report: Report, server: Server) -> None:
    def page_times() -> list[float]:
        queries = ("", "&kind=certify", "&status=failed", "&kind=optimize&status=failed")
        return [median_time(partial(server.client.get, f"/jobs?limit=10{query}"), 100) for query in queries]

    few = page_times()
    with Database(server.home).writing() as connection:
        stored = connection.execute(sa.select(jobs).limit(1)).mappings().one()
        copies = [{**stored, "position": None, "id": f"copy-{number}"} for number in range(10_000)]
        connection.execute(jobs.insert(), copies)
        labeled = [{"job_id": each["id"], "title": each["id"], "fingerprint": each["id"]} for each in copies]
        connection.execute(labels.insert().values(datasets={}), labeled)
    many = page_times()
    report.time("A page of jobs, with 10,000 stored", many[0])
    report.row(
        "That, and its filters, against a few dozen stored: worst ratio",
        f"{max(np.divide(many, few)):.2f}x",
        "",
        "",
    )


def main() -> None:
    report = Report("The service")
    with scratch_server() as server:
        latency(report, server)
        optimizing(report, server)
        listing(report, server)
        starts = []
        for _ in range(5):
            server.stop()
            starts.append(median_time(server.start, 1, 0))
        report.time("From `chromalex serve` to a healthy answer, warm", float(np.median(starts)), 2)


if __name__ == "__main__":
    main()
