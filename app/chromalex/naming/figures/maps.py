"""Naming maps, on the Munsell grid or on slices of any other colors."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from chromalex.errors import InputError
from chromalex.figures import Chart, Key, Layout, color_map, figure, panels, text
from chromalex.naming.description import LanguageResult
from chromalex.naming.listing import LanguagesResult
from chromalex.naming.maps import NamingMap
from chromalex.naming.neighbors import NearestResult


def term_names(terms: Sequence[str], words: Sequence[str]) -> list[str]:
    """Each term's word in its first spelling, with the abbreviation if two terms share it."""
    names = [
        word if word == term else word.split("/")[0].strip() for term, word in zip(terms, words, strict=True)
    ]
    return [
        name if names.count(name) == 1 else f"{name} ({term})"
        for name, term in zip(names, terms, strict=True)
    ]


def has_words(language: NamingMap) -> bool:
    """Whether its categories have names, which those of a bare partition do not."""
    return language.source not in ("optimum", "partition")


def naming_grid(language: NamingMap, labels: Sequence[int | None] | None = None, **options: Any) -> Chart:
    """A language's map, or other labels in its terms. A color that nobody saw stays blank."""
    names, labeled = term_names(language.terms, language.words), has_words(language) or bool(language.palette)
    options = {"legend": labeled, "tags": labeled} | options
    if language.unseen:
        options["seen"] = [label is not None for label in labels] if labels else language.seen()
    return color_map(language.as_palette(), labels or language.labels, language.colors, names, **options)


@figure(LanguageResult, name="map")
def mode_map(
    result: LanguageResult, *, foci: bool = True, ties: bool = False, layout: Layout = "auto"
) -> Chart:
    """The mode map: the term that was given most often to each chip.

    With `foci`, stars mark the chips picked most as best examples. With `ties`, dots mark the tied chips.
    `layout` insists on lightness `slices` or a hue `strip`.
    """
    picked = [each.focus_chip for each in result.categories if foci and each.focus_basis == "picked"]
    tied = result.answers.tied_chips if ties and result.answers else []
    names = term_names(result.terms, result.words)
    shares = result.answers.agreement if result.answers else [None] * len(result.labels)
    tips = [
        "unnamed"
        if label is None
        else names[label] + (f", {text.percent(share)} of answers" if share else "")
        for label, share in zip(result.labels, shares, strict=True)
    ]
    marks = [(chip - 1, "dot") for chip in tied] + [(chip - 1, "star") for chip in picked]
    numbers = range(1, len(result.labels) + 1)
    about = {
        "share_of_answers": shares,
        "best_example": np.isin(numbers, picked) if picked else None,
        "tied": np.isin(numbers, tied) if tied else None,
    }
    chart = naming_grid(result, marks=marks, tips=tips, layout=layout, about=about).with_keys(
        Key("Picked most as a best example", shape="star") if picked else None,
        Key(f"Tied ({text.count(len(tied), result.unit)})", shape="circle") if tied else None,
    )
    return chart.titled(f"Mode map of {result.name}")


def _has_maps(result: LanguagesResult | NearestResult) -> bool:
    return bool(result.languages and result.languages[0].labels)


@figure(LanguagesResult, NearestResult, when=_has_maps)
def gallery(
    result: LanguagesResult | NearestResult, *, limit: Annotated[int, Field(ge=1, le=120)] = 12
) -> Chart:
    """The bare mode maps of the first languages listed, up to `limit` of them."""
    grids = [(listed.name, naming_grid(listed, compact=True)) for listed in result.languages[:limit]]
    return panels(grids, min_width=220)


@figure(LanguagesResult, NearestResult, when=_has_maps)
def thumbnail(result: LanguagesResult | NearestResult, *, language: str | None = None) -> Chart:
    """The bare mode map of the listed language with that id, or of the first."""
    for listed in result.languages:
        if language in (None, listed.id):
            return naming_grid(listed, compact=True).titled(f"Mode map of {listed.name}")
    raise InputError(f"language: {language!r} is not among this result's languages.")
