"""Lists the presets of the memory model."""

from chromalex.analysis import analysis
from chromalex.memory.discrimination import PairGroup
from chromalex.memory.presets import PRESETS
from chromalex.memory.stimuli import HueRange, MemoryCategory
from chromalex.result import Result
from chromalex.schema import Record


class PresetView(Record):
    name: str
    title: str
    source: str
    spectrum: HueRange
    categories: list[MemoryCategory]
    memory_sd: float
    boundary: str | None
    """The hue at which speakers' naming changes."""
    pairs: list[tuple[str, str]]
    observed: dict[PairGroup, float] | None
    """Speakers' 2AFC accuracy on those pairs."""
    observed_se: dict[PairGroup, float] | None


class PresetsResult(Result):
    presets: list[PresetView]

    def headlines(self) -> list[str]:
        return [
            f"{each.name}: {', '.join(category.name for category in each.categories)}"
            for each in self.presets
        ]


@analysis
def list_presets() -> PresetsResult:
    """List the languages that the memory model knows by name, which are those of Cibelli et al. (2016)."""
    views = [
        {name: value for name, value in vars(preset).items() if name in PresetView.model_fields}
        | {"spectrum": HueRange.of(preset.spectrum()), "categories": preset.typed()}
        for preset in PRESETS.values()
    ]
    return PresetsResult(presets=[PresetView(**view) for view in views])
