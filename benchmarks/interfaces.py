"""Every kind of request, and importing, exporting and bundling, through each interface.

python -m benchmarks.interfaces [KIND ...] [--through python,http,cli,dashboard] [--cpu]

The inputs are those of `benchmarks.inputs`, which nothing was tuned to. "First" is Python's first call, which
may compile or load what later calls find ready. The other times are of a second call with another seed, and
in brackets are their ratios to Python's. The command line starts a process each time. The dashboard's time is
from following a link, or submitting a job, until every figure of the page is drawn.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import pandas as pd
from playwright.sync_api import Page
from pydantic_core import to_json, to_jsonable_python

import chromalex as cx
from benchmarks import inputs
from benchmarks.harness import Report, command_line, cpu_time, duration, job_result, scratch_server
from benchmarks.rows import Row, rows
from chromalex.service.registry import ANALYSES
from tests.browser.driving import export, open_browser, wait_until_drawn
from tests.servers import Server, finished_job

INTERFACES = {"python": "Python", "http": "HTTP", "cli": "Command line", "dashboard": "Dashboard"}
OTHER_TASKS = "import", "figure", "bundle"

# Given a number that no earlier call had, this prepares a call and gives the part to time.
Way = Callable[[int], Callable[[], object]]


@dataclass(frozen=True)
class Task:
    name: str
    input: str
    ways: dict[str, Way]


@dataclass(frozen=True)
class Bench:
    server: Server
    folder: Path
    tab: Callable[[], Page]

    @property
    def client(self) -> httpx.Client:
        return self.server.client

    def visit(self, address: str) -> None:
        page = self.tab()
        page.evaluate(_FOLLOW, address)
        wait_until_drawn(page)
        assert not (refusals := page.locator("main .notice.error:visible").all_inner_texts()), refusals


_FOLLOW = """(address) => new Promise((done) => {
    if (location.hash === `#${address}`) return done();
    addEventListener("hashchange", () => done(), { once: true });
    location.hash = address;
})"""


def analysis(bench: Bench, row: Row) -> Task:
    kind = ANALYSES[row.kind]

    def fields(call: int) -> dict[str, Any]:
        """Baselines and frontiers are kept, so no call repeats an earlier one's."""
        fresh = {"seed": call, "steps": 1500 + call}
        return to_jsonable_python(row.fields()) | {
            n: fresh[n] for n in fresh if n in kind.request.model_fields
        }

    def http(call: int) -> Callable[[], object]:
        given = fields(call)
        if not kind.route:
            return partial(job_result, bench.server, kind=row.kind, **given)
        method, path = kind.route.split()
        path = path.format(id=given.pop("id", None))
        sent = {"params" if method == "GET" else "json": given}
        return lambda: bench.client.request(method, path, **sent).raise_for_status().json()

    def dashboard(call: int) -> Callable[[], object]:
        given, address = fields(call), str(row.page)
        bench.visit("/start")
        if kind.route:
            texts = {
                n: each if isinstance(each, str) else to_json(each).decode() for n, each in given.items()
            }
            first = {"first": given["languages"][0]} if "languages" in given else {}
            return partial(bench.visit, address.format(**{n: quote(texts[n]) for n in texts}, **first))
        submit = partial(bench.client.post, "/jobs", json={"kind": row.kind, **given})
        return lambda: bench.visit(f"{address}?job={submit().raise_for_status().json()['id']}")

    ways: dict[str, Way] = {
        "python": lambda call: partial(cx.run, row.kind, **fields(call)),
        "http": http,
        "cli": lambda call: partial(command_line, "run", "-", request={"kind": row.kind, **fields(call)}),
    }
    return Task(row.kind, row.input, ways | ({"dashboard": dashboard} if row.page else {}))


def importing(bench: Bench, what: str, make: Callable[[], pd.DataFrame]) -> Task:
    frame = cache(make)

    def file(call: int) -> Path:
        """A file that was imported before would only be recognized."""
        frame().iloc[call:].to_csv(path := bench.folder / f"simulated-{call}.csv", index=False)
        return path

    def http(call: int) -> Callable[[], object]:
        files = {"file": ("simulated.csv", file(call).read_bytes())}
        return lambda: bench.client.post("/datasets", files=files).raise_for_status()

    def dashboard(call: int) -> Callable[[], object]:
        page, path = bench.tab(), file(call)
        bench.visit("/datasets")

        def preview_and_import() -> None:
            page.get_by_label("Drop files here").set_input_files(path)
            page.get_by_role("button", name=re.compile(r"^Import .* rows")).click()
            page.get_by_role("heading", name="How it was read").wait_for()

        return preview_and_import

    ways: dict[str, Way] = {
        "python": lambda call: partial(cx.add_dataset, file(call)),
        "http": http,
        "cli": lambda call: partial(command_line, "data", "import", str(file(call))),
        "dashboard": dashboard,
    }
    return Task("import", what, ways)


def exports(bench: Bench, row: Row) -> Iterator[Task]:
    """The command line has no result at hand, so its time includes the analysis."""
    request = cache(lambda: {"kind": row.kind, **row.fields()})
    result = cache(lambda: cx.run(**request()))
    job = cache(lambda: finished_job(bench.client, **request())["id"])

    def download(format: str, _: int) -> Callable[[], object]:
        path = f"/jobs/{job()}?format={format}"
        return lambda: bench.client.get(path).raise_for_status()

    def from_menu(item: str, _: int) -> Callable[[], object]:
        bench.visit("/start")
        bench.visit(f"{row.page}?job={job()}")
        return partial(export, bench.tab(), bench.tab().locator("figure:has(.chart)").first, item)

    def run(*options: str) -> Callable[[], object]:
        return partial(command_line, "run", "-", *options, request=request())

    def save(result: Any) -> None:
        result.plot().save(bench.folder / "figure.pdf")

    bundle = bench.folder / "bundle.zip"
    figure: dict[str, Way] = {
        "python": lambda _: partial(save, result()),
        "http": partial(download, "pdf"),
        "cli": lambda _: run("--pdf", result().figures()[0]),
        "dashboard": partial(from_menu, "PDF"),
    }
    bundled: dict[str, Way] = {
        "python": lambda _: partial(cx.save_bundle, result(), bundle),
        "http": partial(download, "bundle"),
        "cli": lambda _: run("--bundle", str(bundle)),
        "dashboard": partial(from_menu, "Bundle"),
    }
    yield Task("figure", f"PDF of `{row.kind}`, {row.input}", figure)
    yield Task("bundle", f"`{row.kind}`, {row.input}", bundled)


def tasks(bench: Bench) -> Iterator[Task]:
    listed = rows(bench.client)
    if missing := ANALYSES.keys() - {row.kind for row in listed}:
        sys.exit(f"benchmarks/rows.py has no row for {', '.join(sorted(missing))}.")
    yield from (analysis(bench, row) for row in listed)
    yield importing(bench, "2,310 answers, CSV", partial(inputs.naming_frame, 7, 5))
    yield importing(bench, "303,101 answers to screen colors", partial(inputs.naming_frame, 101, 17, 3001))
    for row in listed:
        if row.exported:
            yield from exports(bench, row)


def measure(task: Task, through: list[str], clock: Callable[[], float]) -> Iterator[str]:
    """Yields the row's times. The server is warmed by a first call too, unless that would take long."""
    calls, python = iter(range(1, 100)), None

    def seconds(interface: str) -> float:
        action, start = task.ways[interface](next(calls)), clock()
        action()
        return clock() - start

    for interface in through:
        if interface not in task.ways:
            yield ""
        elif interface == "python":
            yield duration(seconds(interface))
            yield duration(python := seconds(interface))
        else:
            if interface == "http" and (python or 0) < 2:
                seconds(interface)
            taken = seconds(interface)
            yield duration(taken) + (f" ({taken / python:,.1f}x)" if python else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"or {', '.join(OTHER_TASKS)}; default: all")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as a busy machine needs")
    parser.add_argument("--through", default=",".join(INTERFACES))
    chosen, failed = parser.parse_args(), False
    if not (through := [each for each in INTERFACES if each in chosen.through.split(",")]):
        parser.error(f"--through takes any of {', '.join(INTERFACES)}")
    if unknown := set(chosen.kinds) - {*ANALYSES, *OTHER_TASKS}:
        parser.error(f"there is no kind {', '.join(sorted(unknown))}")
    with ExitStack() as stack:
        server = stack.enter_context(scratch_server(with_sources=True))

        @cache
        def tab() -> Page:
            page = stack.enter_context(open_browser()).new_page(viewport={"width": 1280, "height": 800})
            page.goto(f"{server.url}/#/memory")
            wait_until_drawn(page)
            return page

        bench = Bench(server, Path(stack.enter_context(tempfile.TemporaryDirectory())), tab)
        columns = ["First"] * ("python" in through) + [INTERFACES[each] for each in through]
        report = Report("Every feature through every interface", ("What", "Input", *columns))
        for task in tasks(bench):
            if task.name in chosen.kinds or not chosen.kinds:
                cells = [f"`{task.name}`", task.input]
                try:
                    cells += measure(task, through, cpu_time if chosen.cpu else time.perf_counter)
                except Exception as error:  # the other rows are still worth their minutes
                    failed = True
                    cells.append(f"**failed**: {error!r:.300}")
                report.row(*cells)
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
