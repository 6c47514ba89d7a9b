"""How the category adjustment model remembers a stimulus."""

import math

from chromalex.figures import INK, SERIES, Axis, Chart, dots, figure, line, plot, rule_x, rule_y
from chromalex.memory.figures.parts import hue_axis
from chromalex.memory.reconstruction import ReconstructResult
from chromalex.memory.stimuli import CategoryView

# The bias axis grows in steps, so that the curve is seen to swell and shrink as a slider moves.
_BIAS_STEP = 0.15


def _color(category: CategoryView, index: int) -> str:
    return category.hex or SERIES[(index + 1) % len(SERIES)]


@figure(ReconstructResult)
def bias(result: ReconstructResult, *, fit_axis: bool = False) -> Chart:
    """The bias in memory of each stimulus, with the prototypes and the boundaries."""
    largest, chosen = max(map(abs, result.bias)), result.densities
    stepped = _BIAS_STEP * max(1, math.ceil(largest * 1.1 / _BIAS_STEP))
    reach = largest * 1.15 if fit_axis and largest else stepped
    return plot(
        rule_y(0, color="#999999"),
        [
            rule_x(category.mean, color=_color(category, index), width=1.5, text=category.name)
            for index, category in enumerate(result.categories)
        ],
        rule_x(result.boundaries, dash=(3, 3), row=1, text="boundary" if len(result.boundaries) < 4 else ""),
        line(
            *zip(*sorted(zip(result.stimuli, result.bias, strict=True)), strict=True), width=2.25, name="Bias"
        ),
        dots(
            [each.stimulus for each in chosen],
            [each.reconstruction - each.stimulus for each in chosen],
            color=[each.hex or INK for each in chosen],
            r=5,
            tips="The chosen stimulus",
        ),
        x=hue_axis(result.spectrum),
        y=Axis("Bias (remembered − true position)", (-reach, reach)),
        height=270,
    )
