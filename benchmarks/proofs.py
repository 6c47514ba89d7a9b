"""Proofs on the chips and on other points: `python -m benchmarks.proofs [K ...]`, by default for k = 7."""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import expect

import chromalex
from benchmarks.harness import Report, command_line, duration, job_result, median_time, scratch_server
from tests.browser.driving import open_browser, wait_until_drawn
from tests.servers import Server

PROOF_SECONDS, NEAR_SECONDS, VERIFY_SECONDS = 300, 15, 10
NEAR = 1e-4


def random_colors(count: int) -> list[list[float]]:
    return np.random.default_rng(count).uniform([10, -60, -60], [95, 60, 60], (count, 3)).tolist()


def prove_over_http(server: Server, report: Report, k: int, folder: Path) -> None:
    started, near = time.perf_counter(), None
    request = {"kind": "certify", "k": k, "time_limit": 2 * PROOF_SECONDS}
    path = f"/jobs/{server.client.post('/jobs', json=request).json()['id']}"
    with server.client.stream("GET", f"{path}/events") as events:
        for line in events.iter_lines():
            if line.startswith("data:"):
                job = json.loads(line.removeprefix("data:"))
                bounds = job["result"] or job["live"]
                if near is None and bounds and bounds["gap"] <= NEAR * bounds["w"]:
                    near = time.perf_counter() - started
    seconds, result = time.perf_counter() - started, job["result"]
    certificate = folder / f"k{k}.npz"
    certificate.write_bytes(server.client.get(f"{path}/files/certificate.npz").content)
    outcome = "proved" if result["proved"] else f"**not proved**, gap {result['gap']:.4f}"
    report.time(f"k = {k}, HTTP: bound within 0.01%", near or float("inf"), NEAR_SECONDS)
    report.time(f"k = {k}, HTTP: {outcome} (cases: {result['leaves']})", seconds, PROOF_SECONDS)
    verifying = median_time(lambda: command_line("verify", str(certificate)), 1, 0)
    report.time(
        f"k = {k}, `chromalex verify` ({certificate.stat().st_size / 1e6:.0f} MB)", verifying, VERIFY_SECONDS
    )


def time_dashboard(server: Server, report: Report, points: list[list[float]]) -> None:
    search = server.client.post("/jobs", json={"kind": "optimize", "k": 7, "points": points}).json()
    with open_browser() as browser:
        page = browser.new_page()

        def visit(route: str) -> None:
            page.goto("about:blank")
            page.goto(f"{server.url}/#{route}")
            wait_until_drawn(page)

        def prove() -> None:
            page.get_by_role("button", name="Prove", exact=True).click()
            expect(page.get_by_text("Download the certificate")).to_be_visible(timeout=120_000)

        report.time("Proved optima page, cold load", median_time(lambda: visit("/optima"), 1, 0), 1)
        visit(f"/partitions?job={search['id']}")
        report.time(f"{len(points)} random colors, k = 7, dashboard", median_time(prove, 1, 0))


def main() -> None:
    report = Report("Proofs")
    small: dict[str, Any] = {"k": 7, "points": random_colors(60)}
    with scratch_server() as server, tempfile.TemporaryDirectory() as folder:
        report.time("`GET /optima`", median_time(lambda: server.client.get("/optima")))
        report.time(
            "60 random colors, k = 7, HTTP",
            median_time(lambda: job_result(server, kind="certify", **small), 3, 2),
        )
        report.time(
            "60 random colors, k = 7, Python", median_time(lambda: chromalex.run("certify", **small), 3)
        )
        from_shell = median_time(lambda: command_line("run", "-", request={"kind": "certify", **small}), 1, 0)
        report.time("60 random colors, k = 7, command line", from_shell)
        time_dashboard(server, report, small["points"])
        large = job_result(server, kind="certify", k=7, points=random_colors(512), time_limit=10)
        report.row(
            f"512 random colors, k = 7: gap after {duration(10)}", f"{large['gap'] / large['w']:.4%}", "", ""
        )
        for k in [int(argument) for argument in sys.argv[1:]] or [7]:
            prove_over_http(server, report, k, Path(folder))


if __name__ == "__main__":
    main()
