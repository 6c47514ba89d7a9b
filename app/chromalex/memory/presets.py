"""The languages of Cibelli et al. (2016): their categories, stimulus pairs and observed accuracies."""

from dataclasses import dataclass
from typing import Literal

from chromalex.analysis import analysis
from chromalex.color.munsell import parse_hue
from chromalex.color.spectrum import STUDIES_2_AND_3, STUDY_1, HueLine, build_spectrum
from chromalex.memory.discrimination import PairGroup
from chromalex.memory.gaussian import GaussianCategories, Rule
from chromalex.memory.stimuli import HueRange, MemoryCategory
from chromalex.result import Result
from chromalex.schema import Record

PresetName = Literal["study1-english", "english", "berinmo", "himba"]
HuePairs = tuple[tuple[str, str], ...]


def hue_pairs(text: str) -> HuePairs:
    """Reads pairs of hues written as `5G-10G 5BG-5B`."""
    return tuple((first, second) for first, second in (pair.split("-") for pair in text.split()))


@dataclass(frozen=True)
class Preset:
    name: PresetName
    title: str
    source: str
    hue_range: tuple[str, str, float, float]
    terms: tuple[str, ...]
    prototypes: tuple[str | float, ...]  # hues, or positions
    sd: tuple[float, ...]
    memory_sd: float
    boundary: str | None
    pairs: HuePairs  # Study 3's: four within a category, then four across the boundary
    observed: dict[PairGroup, float] | None = None
    observed_se: dict[PairGroup, float] | None = None

    def spectrum(self) -> HueLine:
        return build_spectrum(*self.hue_range)

    def position(self, stimulus: str | float) -> float:
        return float(self.spectrum().position(parse_hue(stimulus))) if isinstance(stimulus, str) else stimulus

    def typed(self) -> list[MemoryCategory]:
        """The categories as a user would type them, with their prototypes as positions."""
        rows = zip(self.terms, self.prototypes, self.sd, strict=True)
        return [MemoryCategory(name=name, mean=self.position(mean), sd=sd) for name, mean, sd in rows]

    def categories(self, rule: Rule = "peak") -> GaussianCategories:
        return GaussianCategories.on_line([self.position(p) for p in self.prototypes], self.sd, rule=rule)


_ENGLISH_PAIRS = hue_pairs("5B-2.5B 5B-10BG 2.5BG-10G 5BG-10G 10BG-7.5BG 2.5B-7.5BG 7.5BG-5BG 10BG-5BG")
_ROBERSON = (
    "Categories: Cibelli et al. (2016), from the naming data of Roberson et al. (2000, 2005). "
    "Accuracies: Hanley and Roberson (2011)."
)

# Study 1's categories and every memory SD are what this package's fits of the paper's data give, and a test
# holds them to that. The other category SDs are the authors'.
PRESETS: dict[str, Preset] = {
    preset.name: preset
    for preset in (
        Preset(
            name="study1-english",
            title="English (Study 1)",
            source="Fitted to the goodness ratings and delayed responses of Cibelli et al. (2016), Study 1.",
            hue_range=STUDY_1,
            terms=("green", "blue"),
            prototypes=(0.287244, 0.638905),
            sd=(0.139425, 0.154374),
            memory_sd=0.09,
            boundary=None,
            pairs=_ENGLISH_PAIRS,
        ),
        Preset(
            name="english",
            title="English",
            source=_ROBERSON,
            hue_range=STUDIES_2_AND_3,
            terms=("green", "blue"),
            prototypes=("10GY", "10B"),
            sd=(0.1560555, 0.11240483),
            memory_sd=0.11,
            boundary="7.5BG",
            pairs=_ENGLISH_PAIRS,
            observed={"across": 0.78, "good": 0.80, "poor": 0.63},
            observed_se={"across": 0.04, "good": 0.04, "poor": 0.05},
        ),
        Preset(
            name="berinmo",
            title="Berinmo",
            source=_ROBERSON,
            hue_range=STUDIES_2_AND_3,
            terms=("wor", "nol"),
            prototypes=("5Y", "5G"),
            sd=(0.0913527, 0.14319251),
            memory_sd=0.11,
            boundary="5GY",
            pairs=hue_pairs(
                "7.5Y-10Y 7.5Y-2.5GY 7.5GY-10GY 7.5GY-2.5G 5GY-7.5GY 10Y-5GY 2.5GY-5GY 2.5GY-7.5GY"
            ),
            observed={"across": 0.81, "good": 0.79, "poor": 0.65},
            observed_se={"across": 0.02, "good": 0.02, "poor": 0.03},
        ),
        Preset(
            name="himba",
            title="Himba",
            source=_ROBERSON,
            hue_range=STUDIES_2_AND_3,
            terms=("dumbu", "burou"),
            prototypes=("5Y", "10G"),
            sd=(0.10743171, 0.1067037),
            memory_sd=0.11,
            boundary="7.5GY",
            pairs=hue_pairs(
                "7.5Y-10Y 7.5Y-2.5GY 2.5GY-5GY 10Y-5GY 5GY-7.5GY 2.5GY-7.5GY 7.5GY-10GY 7.5GY-2.5G"
            ),
            observed={"across": 0.84, "good": 0.80, "poor": 0.55},
            observed_se={"across": 0.02, "good": 0.02, "poor": 0.04},
        ),
    )
}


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
    """These are the category sets of Cibelli et al. (2016)."""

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
