"""The optimal soft naming system at one β, beside a language's own."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from chromalex.analysis import analysis
from chromalex.errors import InputError
from chromalex.naming.data import Naming, as_language
from chromalex.naming.information.bottleneck import MAX_BETA
from chromalex.naming.information.measures import encoder_of
from chromalex.naming.information.scores import LanguageEfficiency, score_languages, word_counts
from chromalex.naming.information.shipped import shipped_frontier, shipped_system
from chromalex.naming.information.soft_map import OptimalMap, SoftMap, optimal_map, soft_map
from chromalex.naming.language import Language
from chromalex.result import Result

Beta = Annotated[float, Field(ge=1, le=MAX_BETA)]


class OptimalSystemResult(Result):
    optimal: OptimalMap
    language: SoftMap | None = None
    score: LanguageEfficiency | None = None
    gnid: float | None = None
    """The distance between the language and the optimal system at this β."""

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: system.rows() for name, system in self if isinstance(system, SoftMap)}

    def headlines(self) -> list[str]:
        best = self.optimal
        bits = f"complexity {best.complexity:.3f}, accuracy {best.accuracy:.3f} bits"
        own = [self.score.headline()] if self.score else []
        return [f"optimal at β = {best.beta:.5g}: {len(best.words)} words, {bits}", *own]


@analysis
def optimal_system(
    language: Naming | Language | None = None, *, beta: Beta | None = None
) -> OptimalSystemResult:
    """The most efficient soft naming system at any β, or at a language's fitted β (Zaslavsky et al. 2018).

    The tables `optimal` and `language` have the `probability` of each `word` for each `chip`, from 0.001 up.

    Args:
        language: A language to set beside it.
        beta: The weight of accuracy against complexity. By default, the language's fitted β.
    """
    meanings = shipped_frontier().meanings
    if language is None:
        if beta is None:
            raise InputError("beta: give a β from 1 to 8192, or a `language` whose fitted β to use.")
        return OptimalSystemResult(optimal=optimal_map(meanings, beta, shipped_system(beta)))
    own = as_language(language)
    (score,) = score_languages(shipped_frontier(), [own], shipped_system)
    beta, encoder = beta or score.beta, encoder_of(word_counts(own), meanings.prior)
    return OptimalSystemResult(
        optimal=optimal_map(meanings, beta, shipped_system(beta)),
        language=soft_map(meanings, encoder, (own.data.words or own.data.terms) if own.data else own.words),
        score=score,
        gnid=meanings.gnid(encoder, shipped_system(beta).encoder),
    )
