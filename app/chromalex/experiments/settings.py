"""What a researcher sets. The defaults are the Methods of Cibelli et al. (2016), Study 1."""

import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from chromalex.color.colorimetry import White
from chromalex.color.munsell import format_hue, parse_hue, parse_notation
from chromalex.color.spectrum import HUE_STEP
from chromalex.errors import InputError
from chromalex.experiments.texts import Label, ParticipantTexts
from chromalex.experiments.translations import TRANSLATIONS
from chromalex.schema import Input, Name

HUES_IN_CIRCLE = round(100 / HUE_STEP)
DEGREES = 360
MAX_ITEMS = 8
MAX_PARTICIPANTS = 5000
MAX_NAMING_COLORS = 3000
_BASIC_TERMS = "red orange yellow green blue purple pink brown gray black white"

PresetName = Literal["study1", "wheel", "demo", "choice"]
PRESETS: dict[str, dict[str, Any]] = {
    "study1": {},
    "wheel": {
        "name": "Color memory and naming",
        "space": "cielab",
        "simultaneous": False,
        "delays_ms": [500, 3000],
        "repetitions": 3,
        "terms": [],
        "naming": "typed",
        "practice_trials": 4,
        "break_every": 54,
        "attention_checks": 4,
    },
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
SetSize = Annotated[int, Field(ge=1, le=MAX_ITEMS)]


class ExperimentDesign(Input):
    preset: PresetName = "study1"
    """Supplies the fields left out: the paper's design, the full wheel with naming, a demo, or 2AFC."""
    name: Label = "Color reconstruction"
    """For the researcher; participants do not see it."""
    group: Label = "all"
    """The participants' group in the datasets, such as their language."""
    language: LanguageTag = "en"
    """The language tag of the texts. `ru` brings Russian texts and terms; any other starts from English."""
    space: Literal["munsell", "cielab"] = "munsell"
    """The wheel: the paper's arc of Munsell hues, or a full circle in CIELAB with a step for each degree."""
    lightness: Annotated[float, Field(ge=5, le=95)] = 70
    """The CIELAB wheel's L*."""
    center_a: Annotated[float, Field(ge=-100, le=100)] = 0
    center_b: Annotated[float, Field(ge=-100, le=100)] = 0
    radius: Annotated[float, Field(ge=1, le=150)] | None = None
    """Left out, the largest at which every step lies inside sRGB. A larger one is refused."""
    white: White = "D65"
    """The white point of the CIELAB wheel, and of CIELAB in `naming_colors`."""
    sectors: Annotated[int, Field(ge=3, le=DEGREES)] = 36
    """Equal parts of the CIELAB wheel. A block has `repetitions` targets in each, at each set size."""
    set_sizes: Annotated[list[SetSize], Field(min_length=1), AfterValidator(_distinct)] = Field(default=[1])
    """How many items are shown at once, mixed within each delayed block. Several need the CIELAB wheel."""
    item_separation: Annotated[int, Field(ge=0, le=180)] = 0
    """The least angle between two items' colors, in degrees. At 0 they are drawn independently."""
    hue_start: StandardHue = "5Y"
    """The Munsell wheel and the ratings cover the hues from here to `hue_end`."""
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
    """On each trial the wheel is turned by up to this many degrees. The CIELAB wheel's default is 360."""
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
    """One block of goodness ratings for each, after the memory blocks."""
    rating_repetitions: Repetitions = 5
    pairs: Annotated[list[Pair], Field(max_length=200)] = Field(default=[])
    """For a 2AFC block: two Munsell notations inside sRGB, then optionally the name of the pair's set."""
    choice_repetitions: Repetitions = 4
    """Showings of each pair in each order."""
    choice_delay_ms: Delay | None = 1000
    """The fixation between target and choice; null keeps the target on screen."""
    naming: Literal["typed", "list"] | None = None
    """A last block, in which each color's name is typed freely or chosen from `naming_terms`."""
    naming_terms: Annotated[list[Label], Field(max_length=30), AfterValidator(_distinct)] = Field(
        default=_BASIC_TERMS.split()
    )
    """The terms to choose from, and those whose best examples are asked for."""
    naming_palette: Literal["wheel", "wcs", "list", "dataset"] = "wheel"
    """What is named: the wheel, the World Color Survey's chips, `naming_colors` or `naming_dataset`."""
    naming_colors: Annotated[list[Label], Field(max_length=500)] = Field(default=[])
    """Each is a hex code, a Munsell notation, or CIELAB such as `70 -20 15`."""
    naming_dataset: Name | None = None
    """The id of a stored dataset of colors or of their naming. Its colors are copied."""
    naming_count: Annotated[int, Field(ge=2, le=MAX_NAMING_COLORS)] | None = None
    """The colors that each participant names. On the CIELAB wheel they are evenly spaced, and 72 by default.
    Otherwise they are a random sample, and by default all."""
    naming_outside: Literal["omit", "clip"] = "omit"
    """Whether colors to name that lie outside sRGB are left out, or clipped and marked so in the trials."""
    best_examples: bool = False
    """Whether, after naming, participants choose the best example of each of `naming_terms`."""
    practice_trials: Annotated[int, Field(ge=0, le=50)] = 0
    """Before each memory block. They are never scored."""
    break_every: Annotated[int, Field(ge=1, le=3000)] | None = None
    """Participants may rest after this many trials of a block."""
    attention_checks: Annotated[int, Field(ge=0, le=20)] = 0
    """Trials, spread through the session, that ask for a stated number to be chosen."""
    debriefing: bool = True
    """Whether participants are asked at the end how they remembered the colors."""
    show_bias: bool = False
    """Whether participants see their own bias curve at the end."""
    calibrated: bool = False
    """Set only if the lab has calibrated its displays to sRGB."""
    pixels_per_degree: Annotated[float, Field(ge=10, le=200)] | None = None
    """CSS pixels in a degree of visual angle, for the paper's sizes. Left out, they fit the window."""
    max_participants: Annotated[int, Field(ge=1, le=MAX_PARTICIPANTS)] = 200
    seed: Annotated[int, Field(ge=0, lt=2**32, default_factory=lambda: secrets.randbits(32))]
    """With a participant's number, fixes their trials. Left out, one is drawn."""
    texts: ParticipantTexts = Field(default_factory=ParticipantTexts)

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset_and_language(cls, given: Any) -> Any:
        return _with_defaults(given) if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _check_blocks(self) -> Self:
        self._check_circle() if self.space == "cielab" else self._check_arc()
        if self.naming:
            self._check_naming()
        elif self.best_examples:
            raise InputError("best_examples: they follow a naming block. Add one, or turn this off.")
        for asked, name, blank in (
            (self.attention_checks, "attention", "{digit}"),
            (self.best_examples, "best_example", "{term}"),
        ):
            if asked and blank not in getattr(self.texts, name):
                raise InputError(f"texts.{name}: put {blank} in it, or nobody can tell what is asked for.")
        if not (self.has_wheel or self.terms or self.pairs or self.naming):
            raise InputError(
                "pairs: the experiment has no block. Give pairs, terms, naming or a reconstruction block."
            )
        return self

    def _check_circle(self) -> None:
        if DEGREES % self.sectors:
            raise InputError(
                f"sectors: {self.sectors} does not divide 360. Use a number such as 24, 36 or 72."
            )
        if (most := max(self.set_sizes)) * self.item_separation > DEGREES:
            raise InputError(f"item_separation: {most} items can be at most {DEGREES // most} degrees apart.")
        if self.set_sizes != [1] and not self.delays_ms:
            raise InputError("set_sizes: several items are shown only before a delay. Add one, or use 1.")

    def _check_naming(self) -> None:
        least = 2 if self.naming == "list" else self.best_examples
        if len({term.lower() for term in self.naming_terms}) < max(least, len(self.naming_terms)):
            raise InputError(f"naming_terms: give at least {int(least)}, which differ in more than case.")
        source = {"list": "naming_colors", "dataset": "naming_dataset"}.get(self.naming_palette)
        if source and not getattr(self, source):
            raise InputError(f"{source}: give the colors to name, or change `naming_palette`.")

    def _check_arc(self) -> None:
        if self.set_sizes != [1]:
            raise InputError(
                "set_sizes: the Munsell wheel shows one item. For more, set `space` to the circle in CIELAB."
            )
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
                f"Use at most `target_margin`, which is {self.target_margin}."
            )

    @property
    def title(self) -> str:
        """Tells apart the copies of one study that were made for several groups."""
        return self.name if self.group == "all" else f"{self.name} ({self.group})"

    @property
    def has_wheel(self) -> bool:
        return self.simultaneous or bool(self.delays_ms)

    @property
    def names_wheel(self) -> bool:
        return bool(self.naming) and self.naming_palette == "wheel"

    def pair_set(self, pair: int) -> str | None:
        return next(iter(self.pairs[pair][2:]), None)

    @property
    def pair_sets(self) -> list[str]:
        """The names of the sets, in the order of their first pairs."""
        return list(dict.fromkeys(pair[2] for pair in self.pairs if pair[2:]))

    @property
    def hue_count(self) -> int:
        """The hues that answers are grouped by: the Munsell hues, or the middles of the sectors."""
        if self.space == "cielab":
            return self.sectors
        return round((parse_hue(self.hue_end) - parse_hue(self.hue_start)) % 100 / HUE_STEP) + 1

    @property
    def targets(self) -> range:
        """The hues to reconstruct, counted from `hue_start`, or the sectors."""
        if self.space == "cielab":
            return range(self.sectors)
        return range(self.target_margin, self.hue_count - self.target_margin, self.target_stride)


def design_template(preset: PresetName, language: str) -> ExperimentDesign:
    """Every default, unchecked: the `choice` preset is not a design until it has pairs."""
    fields = _with_defaults({"preset": preset, "language": language})
    return ExperimentDesign.model_construct(**{**fields, "texts": ParticipantTexts(**fields["texts"])})


def _with_defaults(given: dict[str, Any]) -> dict[str, Any]:
    fields = {**PRESETS.get(str(given.get("preset")), {}), **given}
    if fields.get("space") == "cielab":
        fields.setdefault("max_rotation", DEGREES)
    # Colors to name choose their palette, and another palette drops them.
    for palette, source in (("list", "naming_colors"), ("dataset", "naming_dataset")):
        if fields.get(source) and fields.setdefault("naming_palette", palette) != palette:
            del fields[source]
    language = str(given.get("language", "en")).partition("-")[0]
    translation = TRANSLATIONS.get(language, {})
    if isinstance(edited := given.get("texts", {}), dict):
        texts = {**translation.get("texts", {}), **edited}
        fields["texts"] = texts if translation or language == "en" else _without_english_touch(texts)
    return {**translation, **fields}


def _without_english_touch(texts: dict[str, Any]) -> dict[str, Any]:
    """Translated controls serve a touch screen too, while its own text is still the English one."""
    edited = {name for name, english in ParticipantTexts() if texts.get(name, english) != english}
    return texts | {
        f"{task}_touch": texts[f"{task}_controls"]
        for task in ("wheel", "choice", "rating")
        if f"{task}_controls" in edited and f"{task}_touch" not in edited
    }
