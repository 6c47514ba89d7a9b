"""Lists the presets of the memory model."""

from chromalex.legacy import Analysis, Request
from chromalex.memory.discrimination import PairGroup
from chromalex.memory.line_model import preset_categories
from chromalex.memory.presets import PRESETS, Preset
from chromalex.memory.stimuli import HueRange, MemoryCategory
from chromalex.result import Result
from chromalex.schema import Record
from chromalex.work import Work


class PresetsRequest(Request):
    pass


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


def _list(request: PresetsRequest, presets: list[Preset], work: Work) -> PresetsResult:
    return PresetsResult(
        presets=[
            PresetView(
                name=preset.name,
                title=preset.title,
                source=preset.source,
                spectrum=HueRange.of(preset.spectrum()),
                categories=preset_categories(preset),
                memory_sd=preset.memory_sd,
                boundary=preset.boundary,
                pairs=list(preset.pairs),
                observed=preset.observed,
                observed_se=preset.observed_se,
            )
            for preset in presets
        ]
    )


LIST_PRESETS = Analysis(
    kind="presets",
    summary="The languages that the memory model knows by name",
    request=PresetsRequest,
    result=PresetsResult,
    load=lambda request, library: list(PRESETS.values()),
    run=_list,
    route="GET /presets",
)
