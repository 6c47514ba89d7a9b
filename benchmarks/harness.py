"""What every benchmark shares: timing, a scratch server, and a Markdown table of the outcome."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.servers import Server, finished_job


def timings(action: Callable[[], object], repeats: int = 5, warm_ups: int = 1) -> list[float]:
    """Wall-clock seconds of each repeat, sorted."""
    seconds = []
    for _ in range(warm_ups + repeats):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return sorted(seconds[warm_ups:])


def median_time(action: Callable[[], object], repeats: int = 5, warm_ups: int = 1) -> float:
    return statistics.median(timings(action, repeats, warm_ups))


def cpu_time() -> float:
    """Seconds of CPU that this process and all that it started have used. The others' come in hundredths."""
    seconds = time.process_time() + sum(psutil.Process().cpu_times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def source_data() -> Path:
    if not os.environ.get("CHROMALEX_TEST_DATA"):
        sys.exit("This benchmark needs the public data files: set CHROMALEX_TEST_DATA.")
    return Path(os.environ["CHROMALEX_TEST_DATA"])


@contextmanager
def scratch_server(with_sources: bool = False, **settings: Any) -> Iterator[Server]:
    """Two warm workers on a new home, which the command line and the Python API then use too."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHROMALEX_HOME"] = home
        if with_sources:
            command_line("data", "add", str(source_data()))
        with Server(home, **{"workers": 2, **settings}) as server:
            server.client.timeout = httpx.Timeout(None)
            job_result(server, kind="optimize", k=20)
            time.sleep(2)  # until the server has preloaded what it will
            yield server


def job_result(server: Server, **request: Any) -> Any:
    job = finished_job(server.client, **request)
    while job["status"] in ("queued", "running"):
        job = server.client.get(f"/jobs/{job['id']}", params={"wait": 60}).json()
    assert job["status"] == "succeeded", job["error"]
    return job["result"]


def command_line(*arguments: str, request: dict[str, Any] | None = None) -> bytes:
    """Run `chromalex`; for an analysis, `command_line("run", "-", request={...})`."""
    command = [sys.executable, "-m", "chromalex", *arguments]
    return subprocess.run(
        command, input=json.dumps(request).encode(), stdout=subprocess.PIPE, check=True
    ).stdout


def missed(is_missed: bool) -> str:
    return " **missed**" if is_missed else ""


class Report:
    """Prints a Markdown table, a row at a time."""

    def __init__(
        self, title: str, columns: tuple[str, ...] = ("What", "Measured", "Target", "Measured / target")
    ) -> None:
        print(f"\n### {title}\n")
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells: object) -> None:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)

    def time(self, what: str, seconds: float, target: float | None = None) -> None:
        if target is None:
            self.row(what, duration(seconds), "", "")
        else:
            self.row(
                what, duration(seconds), duration(target), f"{seconds / target:.2f}{missed(seconds > target)}"
            )
