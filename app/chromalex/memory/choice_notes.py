"""What the reader of a fit to 2AFC data should know about its limits."""

import numpy as np

from chromalex.memory.choice_models.drift import Drift
from chromalex.memory.choice_trials import ChoiceComparison
from chromalex.memory.comparison_result import title
from chromalex.memory.statistics import sums
from chromalex.memory.stimuli import listed

_ERRORS_FOR_A_PARAMETER = 2


def design_notes(comparisons: list[ChoiceComparison]) -> list[str]:
    """Says where the pairs cannot show a drift, and which groups lack the categories that others have."""
    blind = [
        title(**each.names) for each in comparisons if "drift" in each.shown and not each.trials.shows_drift
    ]
    note = (
        f"The pairs of {listed(blind)} cannot tell a drift from sensitivity, so none was fitted there, and "
        "a category model may gain from sensitivity alone."
    )
    bare = list(dict.fromkeys(str(each.group) for each in comparisons if not each.named.names))
    uneven = bool(bare) and any(each.named.names for each in comparisons)
    return [note] * bool(blind) + [f"No categories were given for {listed(bare)}."] * uneven


def too_few_errors(comparisons: list[ChoiceComparison]) -> list[str]:
    """A curve would thread its way between one subject's few wrong answers, so it is not fitted to them."""
    for each in comparisons:
        design, shown = each.trials.design, [each.likelihoods[name] for name in each.shown]
        errors = np.median(sums(design.subject, design.weight * (1 - each.trials.response)))
        most = max((len(one.layout) for one in shown if isinstance(one.model, Drift)), default=0)
        if design.subjects > 1 and errors < _ERRORS_FOR_A_PARAMETER * most:
            return [
                f"Subjects were not fitted alone: in “{title(**each.names)}” a typical one has {errors:.0f} "
                f"wrong answers, too few for {most} parameters. The paper's models can be fitted to each."
            ]
    return []


def large_bias_notes(comparisons: list[ChoiceComparison]) -> list[str]:
    """Says where the fitted curve is so large that memory often lies nearer to the distractor."""
    large = [
        title(**each.names)
        for each in comparisons
        if (smooth := each.outcomes.get("smooth"))
        and np.linalg.norm(smooth.fit.values["bias_curve"]) > each.trials.typical_step / 2
    ]
    note = (
        f"In {listed(large)} the fitted bias is over half the distance between the hues of a pair. Such "
        "pairs measure its size poorly, which can leave the findings unclear. Wider pairs would do better."
    )
    return [note] * bool(large)


def range_notes(comparisons: list[ChoiceComparison]) -> list[str]:
    """Says what range matching cannot give."""
    return [
        "Range matching has no likelihood, so it gives no LL, AIC, BIC, fits by subject or intervals. Nor "
        "does it give findings, which need the likelihood of held-out answers. It stretches the model's "
        "means to the observed range, and is undefined where they are all equal.",
        *["Some groups have fewer than three means, so only their order can be fitted."]
        * (min(len(each.labels) for each in comparisons) < 3),
    ]
