"""Do these categories explain the bias?

Any smooth bias follows some of any pattern, and does so in every subject. So the categories must also do
better where they are than they would elsewhere on the wheel or the line.
"""

import numpy as np

from chromalex.arrays import Floats
from chromalex.memory.finding_records import Answer, CategoryBias, Finding, Findings, Placements
from chromalex.memory.findings.estimate import Interval
from chromalex.memory.findings.evidence import Evidence
from chromalex.memory.findings.wording import ordinal, scope, with_interval
from chromalex.memory.geometry import TURN, HueCategories

_PLACEMENTS = 360
_RANDOM_CURVES = 2000
# Categories whose bias has less than this share beyond the drift cannot be told from the drift.
_LEAST_BEYOND_DRIFT = 0.1
# Categories that rank below this share of their placements are no better where they are than elsewhere.
_MISPLACED = 0.25


def categories(evidence: Evidence, hue_bias: Finding) -> Findings:
    """The answer is yes if the bias follows their pattern in held-out subjects, and best where they are."""
    comparison, trials = evidence.comparison, evidence.trials
    asked = {"question": "categories", **comparison.names, "held_out": trials.design.resampled}
    if (pattern := _pattern(evidence, trials.categories)) is None:
        rival = "drift" if trials.circular else "a pull to the middle"
        text = (
            f"Over these targets the categories predict much the same as {rival}, so the trials cannot tell "
            "them from it. That takes targets on both sides of a boundary."
        )
        return Findings(findings=[Finding(**asked, answer="unclear", text=text)])

    bias, along = evidence.beyond_drift, evidence.beyond_drift.mapped(pattern[:, None])
    redrawn = [
        each @ bias.value for other in comparison.redraws if (each := _pattern(evidence, other)) is not None
    ]
    reach = along.reach(evidence.confidence, float(np.var(redrawn, ddof=1)) if redrawn[1:] else 0)
    size = Interval(*(along.value + np.array([0, -1, 1]) * reach))

    shifts, moved = _placements(evidence)
    rank = int(_ranks(bias.value[None], moved, shifts)[0])
    chance, share = _chance(evidence, rank, moved, shifts), _share(evidence, hue_bias)
    placed = chance <= 1 - evidence.confidence + 1e-9
    answer: Answer = "unclear"
    if size.lower > 0 and placed and _gain(evidence, "named") > 0:
        answer = "yes"
    elif size.lower > 0:
        answer = "no" if rank > _MISPLACED * len(shifts) else "unclear"
    elif size.upper < evidence.small:
        answer = "no"

    shown, length = size.times(trials.ruler.length), trials.ruler.length
    text = _sentences(evidence, answer, shown, share, rank, len(shifts), chance)
    finding = Finding(
        **asked,
        answer=answer,
        text=text,
        **shown._asdict(),
        share=share,
        rank=rank,
        placements=len(shifts),
        chance=chance,
    )
    predicted = abs(shown.effect) * trials.bias_basis.at(evidence.targets) @ pattern
    band = evidence.band(evidence.bias_at(evidence.targets, drift=False))
    return Findings(
        findings=[finding],
        category_bias=[CategoryBias(**comparison.names, **band, categories=predicted.tolist())],
        placements=[
            Placements(
                **comparison.names,
                shift=(length * shifts).tolist(),
                effect=(length * moved @ bias.value).tolist(),
            )
        ],
    )


def _predicted(evidence: Evidence, categories: HueCategories, targets: Floats) -> Floats:
    """Gives the bias that Eq 12 predicts at the fitted memory SD."""
    return categories.encode(targets).bias(np.exp(-2 * evidence.noise.value[0]))


def _beyond_drift(evidence: Evidence, biases: Floats) -> Floats:
    """Gives the coefficients of biases at the typical targets."""
    return biases @ evidence.trials.bias_basis.at(evidence.trials.typical_targets) / biases.shape[-1]


def _pattern(evidence: Evidence, categories: HueCategories) -> Floats | None:
    """Gives the direction of the categories' bias beyond the drift."""
    bias = _predicted(evidence, categories, evidence.trials.typical_targets)
    coefficients = _beyond_drift(evidence, bias)
    size = np.linalg.norm(coefficients)
    return coefficients / size if size > _LEAST_BEYOND_DRIFT * bias.std() + 1e-12 else None


def _placements(evidence: Evidence) -> tuple[Floats, Floats]:
    """Gives the shifts of the categories, around the wheel or by up to half the line, and their patterns."""
    trials = evidence.trials
    low, high = trials.reach
    shifts = (np.arange(_PLACEMENTS) / _PLACEMENTS - 0.5) * (high - low)
    wanted = trials.typical_targets - shifts[:, None]
    grid = np.linspace(wanted.min(), wanted.max(), 8 * _PLACEMENTS)
    patterns = _beyond_drift(evidence, np.interp(wanted, grid, _predicted(evidence, trials.categories, grid)))
    sizes = np.linalg.norm(patterns, axis=1, keepdims=True)
    return shifts, patterns / np.maximum(sizes, 1e-6 * sizes.max())


def _ranks(biases: Floats, moved: Floats, shifts: Floats) -> Floats:
    """Counts, for each bias, the placements that it follows at least as much as the true one."""
    effects = biases @ moved.T
    return (effects >= effects[:, [np.abs(shifts).argmin()]] - 1e-9 * np.abs(effects).max()).sum(axis=1)


def _chance(evidence: Evidence, rank: int, moved: Floats, shifts: Floats) -> float:
    """Gives how often an unrelated bias would rank the categories as high.

    Around a wheel no placement is special, so that is the rank's share. On a line or an arc the middle is,
    and the share is checked against random curves: single waves, and sums of three.
    """
    if evidence.trials.fills_the_circle:
        return rank / len(shifts)
    rng, targets = np.random.default_rng(0), evidence.trials.typical_targets
    cycles, phase = rng.uniform(0.5, 4, (_RANDOM_CURVES, 1)), rng.random((_RANDOM_CURVES, 1))
    along = (targets - evidence.trials.reach[0]) % TURN if evidence.trials.circular else targets
    waves = _beyond_drift(evidence, np.sin(TURN * (cycles * along / np.ptp(along) + phase)))
    sums = np.sum([np.roll(waves / cycles, step, axis=0) for step in range(3)], axis=0)
    return max(
        rank / len(shifts), *(float(np.mean(_ranks(each, moved, shifts) <= rank)) for each in (waves, sums))
    )


def _gain(evidence: Evidence, model: str) -> float:
    own, drift = (evidence.comparison.outcomes[name].folds for name in (model, "drift"))
    assert own and drift
    return float((own.ll - drift.ll).sum())


def _share(evidence: Evidence, hue_bias: Finding) -> float | None:
    """There is no share of a gain that may be noise."""
    smooth = _gain(evidence, "smooth")
    return _gain(evidence, "named") / smooth if hue_bias.answer == "yes" and smooth > 0 else None


def _sentences(
    evidence: Evidence,
    answer: Answer,
    size: Interval,
    share: float | None,
    rank: int,
    placements: int,
    chance: float,
) -> str:
    partly = share is not None and share < 0.75
    lead = {
        "yes": f"These categories explain {'part of ' * partly}the bias",
        "no": "These categories do not explain the bias",
        "unclear": "The trials do not show whether these categories explain the bias",
    }[answer]
    moves = "rotations" if evidence.trials.fills_the_circle else "shifts"
    text = f"{lead}: the part that follows them is {with_interval(evidence, size)}. They "
    if share is not None:
        portion = "all" if share >= 0.995 else "none" if share < 0.005 else f"{share:.0%}"
        text += f"get {portion} of the smooth curve's gain over drift, and "
    text += f"rank {ordinal(rank)} among {placements} {moves} of themselves"
    if size.lower > 0:
        often = f"{chance:.0%}" if chance >= 0.095 else f"{chance:.1%}"
        text += f", which an unrelated bias would give {often} of the time"
    return f"{text}. {scope(evidence.trials.design)}"
