"""What `benchmarks.interfaces` times: a small and a large request of each kind, and its page."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import httpx
import numpy as np

from benchmarks.inputs import (
    choices,
    experiment,
    language,
    line_terms,
    points,
    public_trials,
    trials,
    wheel_naming,
)

Fields = dict[str, Any]


@dataclass(frozen=True)
class Row:
    """A row is one request. Its fields are made when it is run, and fill the braces of its page's address."""

    kind: str
    input: str
    fields: Callable[[], Fields] = dict
    page: str | None = None
    exported: bool = False
    """Whether the export of its first figure, and its bundle, are timed too."""


def rows(client: httpx.Client) -> list[Row]:
    return [*_fixed(), *_memory(), *_partitions(), *_naming(), *_studies(client)]


def _fixed() -> Iterator[Row]:
    """These read only what Chromalex ships, so they have one size."""
    pages = {
        "fit-example": "/fit?example=true",
        "cibelli-1": "/papers/cibelli",
        "optima": "/optima",
        "languages": "/languages",
    }
    others = [
        "presets",
        "models",
        "chips",
        "prediction-check",
        "cibelli-1-findings",
        "cibelli-2",
        "cibelli-3",
    ]
    return (Row(kind, "shipped", page=pages.get(kind)) for kind in [*pages, *others])


def _memory() -> Iterator[Row]:
    def model(terms: int, stimuli: int) -> Fields:
        return {"categories": line_terms(terms), "memory_sd": 0.07, "stimuli": [*np.linspace(0, 1, stimuli)]}

    def pairs(terms: int, count: int) -> Fields:
        ends = np.random.default_rng(count).random((count, 2)).round(4).tolist()
        return {"categories": line_terms(terms), "memory_sd": 0.07, "pairs": ends}

    def two_groups(subjects: int, each: int) -> Fields:
        own = {"first": {"preset": "english"}, "second": {"preset": "berinmo"}}
        return {"dataset": choices(subjects, each), "group_categories": own}

    def languages(subjects: int, each: int) -> Fields:
        own = {"first": language(7, 5), "second": language(9, 13)}
        return {"dataset": choices(subjects, each), "languages": own}

    for terms, size in ((3, 17), (19, 97)):
        what, page = f"{terms} terms, {size}", "?categories={categories}"
        yield Row("reconstruct", f"{what} stimuli", partial(model, terms, size), f"/memory{page}")
        page = f"/discrimination{page}&pairs={{pairs}}"
        yield Row("simulate-2afc", f"{what} pairs", partial(pairs, terms, size), page)
    fit = partial(Row, "fit", page="/fit")
    yield fit("7 people, 3 delays, 5 terms: 1,113 trials", partial(trials, 7, 3, 53, 5), exported=True)
    yield fit("23 people, 5 delays, 9 terms: 24,265 trials", partial(trials, 23, 5, 211, 9))
    yield fit("van den Berg et al., with swaps", partial(public_trials, "vandenberg2014/*.mat", math.tau))
    yield fit("Panichello et al.", partial(public_trials, "panichello2019/*.csv", 360))
    yield fit(
        "posterior of `null`: 1,113 trials",
        lambda: trials(7, 3, 53, 5) | {"method": "bayes", "models": "null"},
    )
    for size in ((7, 97), (41, 613)):
        what = f"2 groups of {size[0]}: {2 * math.prod(size):,} choices"
        yield Row("fit-choices", what, partial(two_groups, *size), "/fit")
        yield Row("fit-pairs", what, partial(languages, *size), "/fit-pairs")


def _partitions() -> Iterator[Row]:
    def problem(colors: int, k: int) -> Fields:
        return {"dataset": points(colors), "k": k}

    def grid(weights: list[float], *k: int) -> Fields:
        return {"k": k, "s_weight": weights, "languages": [language(7, 5), language(9, 13)], "match": "all"}

    for kind, page, sizes in (
        ("optimize", "/partitions", [(137, 7), (10_007, 11)]),
        ("certify", "/optima", [(41, 3), (137, 7)]),
    ):
        for size in sizes:
            what = "{:,} screen colors, k = {}".format(*size)
            yield Row(kind, what, partial(problem, *size), page, exported=size[0] > 10_000)
    yield Row("sweep", "3 cells", partial(grid, [0.9], 3, 5, 7), "/sweeps")
    yield Row("sweep", "77 cells", partial(grid, [*np.geomspace(0.6, 1.7, 7)], *range(3, 14)), "/sweeps")


def _naming() -> Iterator[Row]:
    def named(size: tuple[int, ...], *fields: str, **others: Any) -> Fields:
        """Any second field is a language of 13 terms on the same colors."""
        both = language(*size), language(9, 13, *size[2:])
        ids = {"languages": both} if not fields else dict(zip(fields, both, strict=False))
        return ids | others

    small, many, screen = (7, 5), (311, 19), (11, 17, 3001)
    names = {
        small: "7 speakers, 5 terms",
        many: "311 speakers, 19 terms",
        screen: "3,001 screen colors, 17 terms",
        (11, 7, 97): "97 screen colors, 7 terms",
    }
    for kind, large, fields, page in (
        ("language", screen, ["id"], None),
        ("rotations", many, ["id"], None),
        ("baseline", screen, ["id"], None),
        ("rank", many, ["id"], None),
        ("nearest", many, ["id"], None),
        ("assess", screen, ["language"], "/languages/{language}"),
        ("compare", screen, ["a", "b"], "/compare?a={a}&b={b}"),
        ("jraissati-douven", many, ["french"], "/papers/jraissati-douven?french={french}"),
        ("language-optimum", screen, ["language"], "/languages"),
        ("resample", many, ["language"], "/languages"),
        ("efficiency", many, [], "/efficiency?language={first}"),
        ("optimal-system", many, ["language"], None),
        ("predict", screen, ["language"], "/predict?language={language}"),
        ("design", screen, ["a", "b"], "/design?a={a}&b={b}"),
        ("power", screen, ["a", "b"], "/design"),
    ):
        for size in (small, large):
            yield Row(kind, names[size], partial(named, size, *fields), page)
    yield Row("frontier", names[11, 7, 97], partial(named, (11, 7, 97)), "/efficiency")
    yield Row("frontier", "251 screen colors, 17 terms", partial(named, (11, 17, 251)), "/efficiency")


def _studies(client: httpx.Client) -> Iterator[Row]:
    def wheels(a: int, b: int, **others: Any) -> Fields:
        return {"a": wheel_naming(a), "b": wheel_naming(b)} | others

    def groups(people: int, *fields: str) -> Fields:
        return {field: experiment(client, people, field) for field in fields}

    for a, b in ((3, 5), (9, 11)):
        yield Row("wheel-plan", f"{a} and {b} terms", partial(wheels, a, b), "/design-wheel?a={a}&b={b}")
    for a, b, people in ((3, 5, 5), (9, 11, 17)):
        fields = partial(wheels, a, b, subjects=[people], simulations=11)
        yield Row(
            "wheel-power", f"{a} and {b} terms, 11 studies of {people} a group", fields, "/design-wheel"
        )
    for people in (3, 37):
        yield Row(
            "experiment-results", f"{people} people", partial(groups, people, "id"), "/experiments/{id}"
        )
        yield Row("interaction", f"2 groups of {people}", partial(groups, people, "id", "other"))
