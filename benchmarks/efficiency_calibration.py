"""What equating leaves of the bias from few speakers, its intervals' coverage, and coarsening's error."""

from itertools import compress

import numpy as np
import pandas as pd

import chromalex as cx
from benchmarks.harness import Report, source_data
from chromalex.arrays import Floats
from chromalex.color.chips import chips
from chromalex.naming.information.bottleneck import solve
from chromalex.naming.information.cells import gather
from chromalex.naming.information.measures import Meanings, encoder_of
from chromalex.naming.information.tracing import trace_frontier
from chromalex.naming.language import Language
from chromalex.naming.mapping import require_answers
from chromalex.naming.modemap import naming_counts
from chromalex.work import Work
from tests.efficiency.public import gibson_open, heer
from tests.efficiency.simulated import in_lists, simulated_language, thinned, with_speakers

MEASURES = ["complexity", "accuracy", "epsilon", "gnid", "warm_cool"]
EQUATED = [f"{measure}_equated" for measure in MEASURES]
REPEATS = 400


def scores(languages: list[Language], prior: str = "uniform", speakers: int = 25) -> pd.DataFrame:
    return cx.naming.efficiency(languages, prior, speakers=speakers).table()


def _speakers(language: Language) -> int:
    return len(require_answers(language).speakers)


def _survey() -> list[Language]:
    survey = cx.read_naming(next((source_data() / "wcs").glob("*.zip"))).languages().values()
    return [each for each in survey if _speakers(each) == 25 and each.named.all()]


def bias() -> None:
    columns = ("Data", "Speakers", *MEASURES, "ε interval holds all speakers' value")
    report = Report("Mean change from all the speakers' score: uncorrected → equated", columns)
    rng, tsimane, full = np.random.default_rng(0), gibson_open(source_data())["Tsimane"], _survey()
    for name, wholes, prior, repeats, sizes in (
        ("Tsimane', 58 speakers", [tsimane], "uniform", 200, (3, 5, 10, 20, 40)),
        (f"{len(full)} WCS languages of 25", full, "wcs", 3, (3, 5, 10, 20)),
    ):
        of_all = scores(wholes * repeats, prior)
        for size in sizes:
            drawn = [
                with_speakers(each, rng.permutation(_speakers(each))[:size]) for each in wholes * repeats
            ]
            # A draw that leaves a chip unanswered would narrow everyone's colors.
            complete = [each.named.sum() == wholes[0].named.sum() for each in drawn]
            found, truth = scores(list(compress(drawn, complete)), prior), of_all[complete].reset_index()
            raw, left = ((found[names] - truth[names]).mean() for names in (MEASURES, EQUATED))
            held = truth["epsilon_equated"].between(found["epsilon_low"], found["epsilon_high"]).mean()
            cells = [f"{a:+.3f} → {b:+.3f}" for a, b in zip(raw, left, strict=True)]
            report.row(name, size, *cells, f"{held:.0%}")


def part_of_the_colors() -> None:
    columns = ("Data", "Each speaker names", "Equated to", *MEASURES, "ε interval holds the whole's value")
    report = Report("Mean change in the equated score, had each speaker named only some colors", columns)
    rng, gibson = np.random.default_rng(2), gibson_open(source_data())
    designs = {
        "A third, at random": lambda each: thinned(rng, each, 1 / 3),
        "One of three fixed lists": lambda each: in_lists(each, rng.integers(3, size=len(each.palette))),
        "Every third column": lambda each: in_lists(each, chips().column % 3),
        "A third of the hue circle": lambda each: in_lists(each, chips().column // 14),
    }
    for name, wholes, prior, size in (
        ("Gibson et al.'s three", list(gibson.values()) * 10, "uniform", 25),
        ("WCS", _survey(), "wcs", 8),
        ("WCS", _survey(), "wcs", 25),
    ):
        truth = scores(wholes, prior, size)
        for design, shown in designs.items():
            found = scores([shown(each) for each in wholes], prior, size)
            held = truth["epsilon_equated"].between(found["epsilon_low"], found["epsilon_high"]).mean()
            changes = (found[EQUATED] - truth[EQUATED]).mean()
            report.row(name, design, size, *(f"{change:+.3f}" for change in changes), f"{held:.0%}")


def coverage() -> None:
    report = Report(
        f"Coverage of 95% intervals, in {REPEATS} simulated studies a row",
        ("Speakers", "How many", *MEASURES, "Mean error of ε"),
    )
    rng = np.random.default_rng(1)
    for name, population, studies in (
        ("Differ in prototypes and vocabulary", {}, [{"speakers": n} for n in (3, 5, 10, 25, 60, 200)]),
        ("Differ twice as much", {"shift": 20, "knows": 0.5}, [{"speakers": n} for n in (5, 25)]),
        ("Alike but for noise", {"shift": 0, "knows": 1}, [{"speakers": n} for n in (5, 25)]),
        ("Differ; each names a third", {}, [{"speakers": n, "shown": 1 / 3} for n in (30, 150)]),
        ("Differ; each names a tenth", {}, [{"speakers": 500, "shown": 0.1}]),
    ):
        truth = scores([simulated_language(rng, 25, **population) for _ in range(1500)])[MEASURES].mean()
        for study in studies:
            found = scores([simulated_language(rng, **study, **population) for _ in range(REPEATS)])
            held = [
                ((found[f"{m}_low"] <= truth[m]) & (truth[m] <= found[f"{m}_high"])).mean() for m in MEASURES
            ]
            error = found["epsilon_equated"].mean() - truth["epsilon"]
            report.row(name, study["speakers"], *(f"{share:.0%}" for share in held), f"{error:+.3f}")


def coarsening() -> None:
    language = heer(source_data())
    lab, prior = language.palette.lab, np.full(len(language.palette), 1 / len(language.palette))
    exact, coarse = Meanings(lab, prior), trace_frontier(Meanings(lab, prior, gather(lab)), Work())
    columns = ("System", "Complexity", "Accuracy on cells", "Exact", "ε", "After solving on every color")
    report = Report("Coarsening Heer and Stone's 8,325 colors", columns)
    systems: dict[str, Floats] = {
        "Their English": encoder_of(naming_counts(require_answers(language)), prior)
    }
    for k in (5, 20, 80):
        cells = gather(lab, k)
        assert cells is not None
        systems[f"k-means, k = {k}"] = np.eye(k)[:, cells.of_color]
    for name, encoder in systems.items():
        complexity, accuracy = exact.complexity(encoder), coarse.meanings.accuracy(encoder)
        beta, epsilon = coarse.fit(complexity, accuracy)
        best = solve(exact, coarse.system(beta).encoder, beta, max_iterations=40).encoder
        gain = exact.accuracy(best) - exact.accuracy(encoder)
        solved = (complexity - exact.complexity(best)) / beta + gain
        values = complexity, accuracy, exact.accuracy(encoder), epsilon, solved
        report.row(name, *(f"{value:.4f}" for value in values))


if __name__ == "__main__":
    bias()
    part_of_the_colors()
    coverage()
    coarsening()
