"""Scores one language on a footing, against the frontier that was traced for it."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import scipy

from chromalex.arrays import Floats, Ints
from chromalex.digest import data_sha256
from chromalex.naming.common import moved
from chromalex.naming.information.footing import Footing
from chromalex.naming.information.measures import encoder_of
from chromalex.naming.information.memo import Memo
from chromalex.naming.information.records import ColorSurprisal, Interval, LanguageEfficiency, Measure
from chromalex.naming.information.speakers import LEAST_SPEAKERS, Equated, Panel, equate
from chromalex.naming.information.surprisal import contrast_weights, log2, surprisal, warm_and_cool
from chromalex.naming.information.tracing import Fit, Frontier
from chromalex.naming.language import Language
from chromalex.naming.mapping import require_answers
from chromalex.naming.modemap import modal_terms, naming_counts

# A coarsened frontier lies too low where its systems have nearly a word for each cell.
_UNRESOLVED_BITS = 2.5
# Resampling gNID takes time as the square of the number of terms.
_MOST_TERMS_FOR_GNID = 500
# Less than this is the rounding error of single precision.
_LEAST_BITS = 1e-4


class Scored(NamedTuple):
    row: LanguageEfficiency
    by_color: ColorSurprisal


_SCORED: Memo[Scored] = Memo(600)


def is_partition(language: Language) -> bool:
    return language.source in ("optimum", "partition")


def word_counts(language: Language) -> Floats:
    """Counts of colors by words. A language's are its answers, as its mode map would overstate its loss."""
    if is_partition(language):
        return (language.labels[:, None] == np.arange(language.k)).astype(float)
    return naming_counts(require_answers(language))


@dataclass(frozen=True)
class Scorer:
    """A scorer holds what is the same for all the languages of a comparison."""

    footing: Footing
    frontier: Frontier
    speakers: int
    level: float

    def __call__(self, language: Language) -> Scored:
        key = (self._key, language.id, language.name, data_sha256(language))
        return _SCORED.get(key, partial(self._score, language))

    @cached_property
    def _key(self) -> str:
        footing = self.footing
        return data_sha256([self.frontier.key, footing.palette, footing.index, self.speakers, self.level])

    @cached_property
    def _contrast(self) -> Floats | None:
        return contrast_weights(*warm_and_cool(self.footing.palette, self.footing.index))

    @cached_property
    def _single_precision(self) -> tuple[Floats, Floats]:
        """The prior and p(m, u) for resampling, without the tiny entries that would slow it."""
        meanings = self.frontier.meanings
        prior, joint = (
            np.where(p > 1e-20, p, 0).astype(np.float32) for p in (meanings.prior, meanings.joint)
        )
        return prior, joint

    def _score(self, whole: Language) -> Scored:
        language = moved(whole, self.footing.colors)
        meanings, counts = self.frontier.meanings, word_counts(language)
        restricted = len(counts) < len(whole.labels)
        named, encoder = counts.any(axis=1), encoder_of(counts, meanings.prior)
        complexity, accuracy = meanings.complexity(encoder), meanings.accuracy(encoder)
        fit, labels = (
            self._fit(complexity, accuracy),
            _remapped(language, counts) if restricted else language.labels,
        )
        optimal = self.frontier.system(fit.beta).encoder if fit else None
        evenly = np.full(len(counts), 1 / len(counts))
        uniform = surprisal(encoder_of(counts, evenly), evenly)
        panel = _panel(language)
        equated = panel and equate(panel, meanings, partial(self._resampled, optimal), self.speakers)
        alone = not is_partition(language) and counts.sum(axis=1).max() <= 1 and not (counts % 1).any()
        caveat = f"With one answer a {whole.unit}, its loss is higher than that of many speakers pooled."
        unknown = "each name too few like colors" if panel and panel.told_apart else "are not told apart"
        remarks = {
            f"Equating takes whole counts from {LEAST_SPEAKERS} or more speakers to a color, "
            "where the prior has its weight.": not (equated or alone or is_partition(language)),
            f"Its speakers {unknown}, so it is equated by its answers and has no intervals.": equated
            and not equated.degrees_of_freedom,
            f"The {(~named).sum()} chips that it has no term for count as saying nothing.": not named.all(),
            "This is the optimum of all the chips, on those scored.": whole.source == "optimum"
            and restricted,
            "It is more complex than the coarsened frontier resolves, so it has no loss.": fit is None,
        }
        row = LanguageEfficiency(
            id=language.id,
            name=language.name,
            source=language.source,
            note=" ".join(filter(None, (language.note, caveat * bool(alone)))) or None,
            remark=" ".join(remark for remark, holds in remarks.items() if holds) or None,
            averaged=not (is_partition(language) or alone or fit is None),
            basis="partition" if is_partition(language) else "answers",
            terms=len(np.unique(labels[labels >= 0])),
            chips=int((labels >= 0).sum()),
            complexity=complexity,
            accuracy=accuracy,
            beta=fit and fit.beta,
            epsilon=fit and fit.epsilon,
            gnid=None if optimal is None else meanings.gnid(encoder, optimal),
            cost=meanings.cost(labels),
            surprisal=max(meanings.max_complexity - complexity, 0),
            warm_cool=None if self._contrast is None else uniform @ self._contrast,
            speakers=panel and np.median(panel.depth),
            equated=self._intervals(equated, optimal) if equated else {},
        )
        listed = [
            _listed(np.where(named, each, np.nan)) for each in (surprisal(encoder, meanings.prior), uniform)
        ]
        return Scored(row, ColorSurprisal(id=language.id, surprisal=listed[0], uniform=listed[1]))

    def _fit(self, complexity: float, accuracy: float) -> Fit | None:
        cells = self.frontier.meanings.cells
        if cells and complexity > np.log2(len(cells.sizes)) - _UNRESOLVED_BITS:
            return None
        beta, epsilon = self.frontier.fit(complexity, accuracy)
        # The least F is at most the language's own.
        return Fit(beta, max(epsilon, 0))

    def _resampled(self, optimal: Floats | None, counts: Floats) -> Floats:
        """Complexity, accuracy, I(W;V), I(W;W') and the warm-cool contrast of each table, or NaN."""
        prior, joint = self._single_precision
        totals = counts.sum(axis=1, keepdims=True)
        encoders = counts / np.where(totals > 0, totals, 1)
        if (silent := totals[0, 0] == 0).any():
            encoders[:, :, silent] = (encoders @ prior / (1 - prior[silent].sum() + 1e-30))[:, :, None]
        flat, usage = encoders.reshape(-1, len(prior)), encoders @ prior
        certainty = np.einsum("rwc,rwc->rc", encoders, log2(encoders))
        scores = np.full((len(counts), 5), np.nan)
        scores[:, 0] = certainty @ prior - (usage * log2(usage)).sum(axis=1)
        scores[:, 1] = _information((flat @ joint).reshape(*usage.shape, -1))
        if optimal is not None and counts.shape[1] <= _MOST_TERMS_FOR_GNID:
            weighted, best = encoders * prior, np.where(optimal > 1e-10, optimal, 0).astype(np.float32)
            scores[:, 2] = _information(weighted @ best.T)
            scores[:, 3] = _information(weighted @ encoders.transpose(0, 2, 1))
        if self._contrast is not None:
            heard = (log2(encoders.mean(axis=2))[:, None] @ encoders)[:, 0]
            scores[:, 4] = (heard - certainty) @ self._contrast
        return scores

    def _intervals(self, equated: Equated, optimal: Floats | None) -> dict[Measure, Interval]:
        freedom = equated.degrees_of_freedom
        t = scipy.special.stdtrit(freedom, (1 + self.level) / 2) if freedom else 0
        meanings, (complexity, accuracy, shared, own, contrast) = self.frontier.meanings, equated.values
        of_complexity, of_accuracy, of_shared, of_own, of_contrast = equated.deviations.T
        bits, fit = (0, meanings.max_complexity), self._fit(complexity, accuracy)
        parts: dict[Measure, tuple[float, Floats, tuple[float, float]]] = {
            "complexity": (complexity, of_complexity, bits),
            "accuracy": (accuracy, of_accuracy, (0, meanings.max_accuracy)),
            "surprisal": (meanings.max_complexity - complexity, of_complexity, bits),
            "warm_cool": (contrast, of_contrast, (-np.inf, np.inf)),
        }
        if fit:
            parts["epsilon"] = (fit.epsilon, of_complexity / fit.beta - of_accuracy, bits)
        if optimal is not None and (most := max(own, meanings.shared(optimal, optimal))) > _LEAST_BITS:
            of_most = of_own * (own == most)
            parts["gnid"] = (1 - shared / most, (of_shared - of_most * shared / most) / most, (0, 1))
        intervals = {}
        for measure, (value, deviations, limits) in parts.items():
            ends = np.clip(value + np.array([0, -t, t]) * np.linalg.norm(deviations), *limits)
            if np.isfinite(ends).all():
                low, high = ends[1:] if freedom else (None, None)
                intervals[measure] = Interval(estimate=ends[0], low=low, high=high)
        return intervals


def _remapped(language: Language, counts: Floats) -> Ints:
    """The mode map on the colors scored, in which the answers to other colors break no ties."""
    if language.data is None:
        return language.labels
    labels = modal_terms(counts, language.data.terms, language.rules).labels
    return labels if labels.max() >= 0 else counts.argmax(axis=1)


def _panel(language: Language) -> Panel | None:
    """Its answers, unless they are shares of no known number."""
    data = None if is_partition(language) else language.data
    if data is None or (not data.speakers and (data.answers.count % 1).any()):
        return None
    return Panel.of(data.answers, len(language.palette), bool(data.speakers))


def _information(joints: Floats) -> Floats:
    """The mutual information of each joint distribution in a stack."""
    rows, columns, cells = joints.sum(axis=2), joints.sum(axis=1), joints.reshape(len(joints), -1)
    of_rows, of_columns, of_cells = (np.vecdot(p, log2(p)) for p in (rows, columns, cells))
    return of_cells - of_rows - of_columns


def _listed(bits: Floats) -> list[float | None]:
    return np.where(np.isnan(bits), None, bits.round(6)).tolist()  # type: ignore[call-overload]
