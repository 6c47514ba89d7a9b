"""The figures printed in the paper's text, each beside ours."""

import math
from statistics import fmean, stdev

from chromalex.papers.jraissati_douven.models import NamingStudyRow, PageTest, StudiedLanguage

FRENCH = {
    "ari": 0.30,
    "sj": 269,
    "nmi": 0.57,
    "vi": 1.89,
    "jaccard": 0.24,
    "fm": 0.40,
    "random_higher": 841,
    "better_rotations": 10,
}
_MEASURES = {
    "ari": "ARI with the solution",
    "sj": "split/join distance from the solution",
    "nmi": "NMI with the solution",
    "vi": "VI from the solution",
    "jaccard": "Jaccard index with the solution",
    "fm": "Fowlkes-Mallows index with the solution",
    "random_higher": "random clusterings with a higher W, of 1,000",
    "better_rotations": "rotations with a higher W",
}


def _row(label: str, paper: float | None, ours: float | None, note: str | None = None) -> NamingStudyRow:
    return NamingStudyRow(label=label, published=paper, computed=ours, note=note)


def six_term_rows(six: list[StudiedLanguage]) -> list[NamingStudyRow]:
    """Sets our values for the six-term languages beside the paper's."""
    beaten = [language.random_lower for language in six]
    unrotated, one_off = (sum(abs(language.best_shift) == shift for language in six) for shift in (0, 1))
    buglere = next((abs(language.best_shift) for language in six if language.name == "Buglere"), None)
    return [
        _row(
            "WCS languages with six terms",
            15,
            len(six),
            "The paper does not give its rule for ties and minor terms, so its set is not ours.",
        ),
        _row(
            "Six terms: random clusterings with a lower W, of 1,000 (mean)",
            653.6,
            fmean(beaten),
            "The languages and the random draws differ, and the paper does not say where in CIELAB its "
            "centers were drawn. Ours are uniform in the chips' bounding box.",
        ),
        _row("Six terms: random clusterings with a lower W, of 1,000 (SD)", 288.9, stdev(beaten)),
        _row(
            "Six terms: languages best unrotated", 13, unrotated, f"Of 15 in the paper, and {len(six)} here."
        ),
        _row(
            "Six terms: share best unrotated",
            13 / 15,
            unrotated / len(six),
            f"Another {one_off} of ours peak one column off, which a few tied chips can decide.",
        ),
        _row("Buglere: columns from unrotated to its best rotation", 1, buglere),
    ]


def eleven_term_rows(eleven: list[StudiedLanguage], stand_in: StudiedLanguage | None) -> list[NamingStudyRow]:
    """Sets our values at k = 11 beside the paper's, with any language in French's place."""
    note = f"Computed for {stand_in.name}." if stand_in else "The French answers are not included."
    rows = [
        _row(f"French: {label}", FRENCH[name], getattr(stand_in, name) if stand_in else None, note)
        for name, label in _MEASURES.items()
    ]
    for name, label in _MEASURES.items() if eleven else ():
        mean = fmean(getattr(language, name) for language in eleven)
        rows.append(_row(f"WCS languages with 11 terms: {label} (mean)", None, mean))
    return rows + [_row(f"Largest VI for k = {k}", vi, 2 * math.log(k)) for k, vi in ((6, 3.6), (11, 4.8))]


def trend_rows(trend: PageTest) -> list[NamingStudyRow]:
    """Sets our Page's test beside the paper's."""
    return [
        _row(
            "Page's L",
            53468,
            trend.statistic,
            f"Our blocks are the six indices, so L is at most {trend.maximum:.0f}. The paper does not give "
            "its blocks; with six values of k, its L needs at least 588 of them.",
        ),
        _row(
            "Page's test: p",
            0.001,
            trend.p,
            "The paper says p < .001. Ours reorders k in all six indices at once, since they measure the "
            f"same partitions, so it cannot fall below 1 in {math.factorial(len(trend.treatments))}.",
        ),
    ]
