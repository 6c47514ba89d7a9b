"""What a researcher sets. The defaults are the Methods of Cibelli et al. (2016), Study 1."""

import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from chromalex.color.munsell import format_hue, parse_hue, parse_notation
from chromalex.color.spectrum import HUE_STEP
from chromalex.errors import InputError
from chromalex.experiments.texts import TRANSLATIONS, Label, ParticipantTexts
from chromalex.schema import Input

HUES_IN_CIRCLE = round(100 / HUE_STEP)

PresetName = Literal["study1", "demo", "choice"]
PRESETS: dict[str, dict[str, Any]] = {
    "study1": {},
    "demo": {
        "name": "Two-minute demo",
        "simultaneous": False,
        "target_stride": 2,
        "repetitions": 3,
        "terms": [],
        "debriefing": False,
        "show_bias": True,
    },
    "choice": {"name": "Two-alternative choice", "simultaneous": False, "delays_ms": [], "terms": []},
}


def _standard_hue(text: str) -> str:
    hue = parse_hue(text)
    if hue % HUE_STEP:
        raise InputError(f"{text} is not on a step of 2.5. Use a hue such as 2.5G, 5G, 7.5G or 10G.")
    return format_hue(hue)


def _standard_pair(pair: list[str]) -> list[str]:
    return [str(parse_notation(text)) for text in pair[:2]] + pair[2:]


def _distinct(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise InputError("An entry is listed twice. List each once.")
    return values


# A color's notation must name it exactly.
_TWO_DECIMALS = AfterValidator(lambda number: round(number, 2))
StandardHue = Annotated[str, Field(max_length=20), AfterValidator(_standard_hue)]
Pair = Annotated[list[Label], Field(min_length=2, max_length=3), AfterValidator(_standard_pair)]
LanguageTag = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$")]
Delay = Annotated[int, Field(ge=50, le=60_000)]
Repetitions = Annotated[int, Field(ge=1, le=50)]


class ExperimentDesign(Input):
    preset: PresetName = "study1"
    """Supplies the fields left out: the paper's design, a two-minute demo, or a 2AFC block alone."""
    name: Label = "Color reconstruction"
    """For the researcher; participants do not see it."""
    group: Label = "all"
    """The participants' group in the datasets, such as their language."""
    language: LanguageTag = "en"
    """The language tag of the texts. `ru` brings Russian texts and terms; any other starts from English."""
    hue_start: StandardHue = "5Y"
    """The wheel and the ratings cover the hues from here to `hue_end`."""
    hue_end: StandardHue = "10P"
    value: Annotated[float, Field(ge=1, le=9), _TWO_DECIMALS] = 6
    chroma: Annotated[float, Field(ge=1, le=30), _TWO_DECIMALS] | None = None
    """Left out, the highest at which every hue lies inside sRGB. The paper's is 8."""
    target_margin: Annotated[int, Field(ge=0, le=19)] = 4
    """Hues at each end that are on the wheel but are never a target."""
    target_stride: Annotated[int, Field(ge=1, le=20)] = 1
    """1 takes every hue between the margins as a target, 2 every other one."""
    jitter: Annotated[int, Field(ge=0, le=4)] = 2
    """On each trial the wheel's spectrum shifts either way by 1 to this many hues."""
    max_rotation: Annotated[float, Field(ge=0, le=360)] = 180
    """On each trial the wheel is turned by up to this many degrees."""
    simultaneous: bool = True
    """Whether there is a block in which the original stays on screen."""
    delays_ms: Annotated[list[Delay], Field(max_length=4), AfterValidator(_distinct)] = Field(default=[1000])
    """One delayed block for each: how long the fixation cross is shown."""
    repetitions: Repetitions = 5
    """Showings of each target in a reconstruction block."""
    stimulus_ms: Annotated[int, Field(ge=50, le=30_000)] = 500
    """How long a color that must be remembered is shown."""
    interval_ms: Annotated[int, Field(ge=50, le=10_000)] = 500
    """The blank before each trial."""
    terms: Annotated[list[Label], Field(max_length=12), AfterValidator(_distinct)] = Field(
        default=["green", "blue"]
    )
    """One block of goodness ratings for each, after all other blocks."""
    rating_repetitions: Repetitions = 5
    pairs: Annotated[list[Pair], Field(max_length=200)] = Field(default=[])
    """For a 2AFC block: two Munsell notations inside sRGB, then optionally the name of the pair's set."""
    choice_repetitions: Repetitions = 4
    """Showings of each pair in each order."""
    choice_delay_ms: Delay | None = 1000
    """The fixation between target and choice; null keeps the target on screen."""
    debriefing: bool = True
    """Whether participants are asked at the end how they remembered the colors."""
    show_bias: bool = False
    """Whether participants see their own bias curve at the end."""
    calibrated: bool = False
    """Set only if the lab has calibrated its displays to sRGB."""
    pixels_per_degree: Annotated[float, Field(ge=10, le=200)] | None = None
    """CSS pixels in a degree of visual angle, for the paper's sizes. Left out, they fit the window."""
    max_participants: Annotated[int, Field(ge=1, le=1000)] = 200
    seed: Annotated[int, Field(ge=0, lt=2**32, default_factory=lambda: secrets.randbits(32))]
    """With a participant's number, fixes their trials. Left out, one is drawn."""
    texts: ParticipantTexts = Field(default_factory=ParticipantTexts)

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset_and_language(cls, given: Any) -> Any:
        return _with_defaults(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _check_hues_and_blocks(self) -> Self:
        if not 3 <= self.hue_count <= HUES_IN_CIRCLE - 2 * self.jitter:
            raise InputError(
                f"hue_end: {self.hue_start} to {self.hue_end} covers {self.hue_count} of the 40 hues. With a "
                f"jitter of {self.jitter}, use from 3 to {HUES_IN_CIRCLE - 2 * self.jitter}."
            )
        if self.has_wheel and not self.targets:
            raise InputError(
                f"target_margin: {self.target_margin} at each end leaves none of the {self.hue_count} hues "
                "as a target. Lower it, or widen the range of hues."
            )
        if self.has_wheel and self.jitter > self.target_margin:
            raise InputError(
                f"jitter: a shift of {self.jitter} would move the outer targets off the wheel. "
                f"Use at most target_margin, which is {self.target_margin}."
            )
        if not (self.has_wheel or self.terms or self.pairs):
            raise InputError(
                "pairs: the experiment has no block. Give pairs, terms or a reconstruction block."
            )
        return self

    @property
    def title(self) -> str:
        """Tells apart the copies of one study that were made for several groups."""
        return self.name if self.group == "all" else f"{self.name} ({self.group})"

    @property
    def has_wheel(self) -> bool:
        return self.simultaneous or bool(self.delays_ms)

    def pair_set(self, pair: int) -> str | None:
        return next(iter(self.pairs[pair][2:]), None)

    @property
    def pair_sets(self) -> list[str]:
        """The names of the sets, in the order of their first pairs."""
        return list(dict.fromkeys(pair[2] for pair in self.pairs if pair[2:]))

    @property
    def hue_count(self) -> int:
        return round((parse_hue(self.hue_end) - parse_hue(self.hue_start)) % 100 / HUE_STEP) + 1

    @property
    def targets(self) -> range:
        """The hues to reconstruct, counted from `hue_start`."""
        return range(self.target_margin, self.hue_count - self.target_margin, self.target_stride)


def design_template(preset: PresetName, language: str) -> ExperimentDesign:
    """Every default, unchecked: the `choice` preset is not a design until it has pairs."""
    fields = _with_defaults({"preset": preset, "language": language})
    return ExperimentDesign.model_construct(
        **{**fields, "texts": ParticipantTexts(**fields.get("texts", {}))}
    )


def _with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    fields = {**PRESETS.get(str(given.get("preset")), {}), **given}
    translation = TRANSLATIONS.get(str(given.get("language")).partition("-")[0])
    if translation and isinstance(edited := given.get("texts", {}), dict):
        terms, texts = translation
        return {"terms": terms, **fields, "texts": {**texts, **edited}}
    return fields
