"""What a design comes to, for the researcher to check before anyone takes part."""

from typing import Literal, Self

from chromalex.color.munsell import format_hue
from chromalex.color.spectrum import STUDY_1, build_spectrum
from chromalex.experiments.naming_colors import NamingColors
from chromalex.experiments.plan import block_orders, count_trials
from chromalex.experiments.settings import ExperimentDesign
from chromalex.experiments.stimuli import ExperimentStimuli, PairColor
from chromalex.experiments.trials import Task, TrialBlock
from chromalex.experiments.wheels import STEPS_PER_HUE, ColorWheel, LabWheel, Wheel
from chromalex.figures import Drawable
from chromalex.schema import Record

# An experiment's answers are exported and fitted in memory.
MAX_ANSWERS = 200_000
# Guesses, used only to estimate a session's length.
_RESPONSE_SECONDS: dict[Task, float] = {
    "reconstruction": 2,
    "rating": 1.5,
    "choice": 1,
    "naming": 3,
    "focus": 5,
    "attention": 4,
    "debriefing": 30,
}


class StimulusHue(Record):
    hue: str
    position: float
    hex: str
    in_gamut: bool
    target: bool


class SetupNote(Record):
    level: Literal["info", "warning"]
    text: str


_PROJECTION_NOTE = SetupNote(
    level="info",
    text="The pairs differ in more than hue, so they are fitted on a line, which sees only their projection. "
    "A fit in CIELAB takes two groups from Design a study.",
)


class ExperimentOutline(Drawable):
    value: float | None = None
    """With the chromas, for the Munsell wheel."""
    chroma: float | None = None
    highest_chroma: float | None = None
    radius: float | None = None
    """For the CIELAB wheel."""
    largest_radius: float | None = None
    wheel: list[str]
    """The color of each step, without jitter."""
    distinct_colors: int
    """How many of the wheel's steps differ on an 8-bit screen."""
    hues: list[StimulusHue]
    """Empty if no block uses them."""
    pairs: list[tuple[PairColor, PairColor]]
    naming: NamingColors | None = None
    blocks: list[TrialBlock]
    """In the first participant's order."""
    orders: int
    """The counterbalancing cells: a multiple of this many participants is fully balanced."""
    trials: int
    """All that a participant answers, practice and attention checks included."""
    minutes: float
    """A rough estimate for one participant."""
    capacity: int
    """How many participants the link admits."""
    notes: list[SetupNote]

    def in_study(self, *, designed: bool) -> Self:
        """A study that was `designed` for two languages is fitted in CIELAB, and on no projection."""
        notes = [note for note in self.notes if not (designed and note == _PROJECTION_NOTE)]
        return self.model_copy(update={"notes": notes})


def stimulus_hues(design: ExperimentDesign, wheel: Wheel) -> list[StimulusHue]:
    """Lists the hues that are targets, or are rated or named, with their places on the wheel."""
    if not (design.has_wheel or design.terms or design.names_wheel):
        return []
    return [
        StimulusHue(
            hue=wheel.label(step),
            position=wheel.positions[step],
            hex=wheel.hex[step],
            in_gamut=wheel.in_gamut[step],
            target=design.has_wheel and index in design.targets,
        )
        for index, step in enumerate(map(wheel.step_of, range(design.hue_count)))
    ]


def outline_experiment(design: ExperimentDesign, stimuli: ExperimentStimuli) -> ExperimentOutline:
    """Sums up what a participant will see, and refuses a design with too many trials."""
    wheel, orders = stimuli.wheel, block_orders(design, stimuli)
    hues = stimulus_hues(design, wheel)
    colors = wheel.hex[wheel.offset : wheel.offset + wheel.steps]
    trials = count_trials(design, orders[0])
    seconds = sum(_seconds(block, design) for block in orders[0])
    seconds += design.attention_checks * _RESPONSE_SECONDS["attention"]
    notes = []
    if hues:
        notes.append(_circle_note(wheel) if isinstance(wheel, LabWheel) else _gamut_note(wheel, hues))
    if stimuli.naming:
        notes += _naming_notes(design, stimuli.naming)
    if stimuli.pairs and not stimuli.pair_level():
        notes.append(_PROJECTION_NOTE)
    return ExperimentOutline(
        **wheel.model_dump(include={"value", "chroma", "highest_chroma", "radius", "largest_radius"}),
        wheel=colors,
        distinct_colors=len(set(colors)),
        hues=hues,
        pairs=stimuli.pairs,
        naming=stimuli.naming,
        blocks=orders[0],
        orders=len(orders),
        trials=trials,
        minutes=round(seconds / 60, 1),
        capacity=min(design.max_participants, MAX_ANSWERS // trials),
        notes=[*notes, _calibration_note(design)],
    )


def _seconds(block: TrialBlock, design: ExperimentDesign) -> float:
    waiting_ms = design.interval_ms + (design.stimulus_ms + block.delay_ms if block.delay_ms else 0)
    return (block.trials + block.practice) * (waiting_ms / 1000 + _RESPONSE_SECONDS[block.task])


def _circle_note(wheel: LabWheel) -> SetupNote:
    largest = ", the largest that fits" * (wheel.radius == wheel.largest_radius)
    return SetupNote(
        level="info",
        text=f"All 360 steps are inside sRGB at radius {wheel.radius:g}{largest}. CIELAB is against "
        f"{wheel.white}.",
    )


def _naming_notes(design: ExperimentDesign, naming: NamingColors) -> list[SetupNote]:
    texts, shown = [], len(naming.colors)
    if naming.omitted:
        texts.append(
            f"{naming.omitted:,} of the {shown + naming.omitted:,} colors to name lie outside sRGB, and are "
            "left out."
        )
    if clipped := sum(not color.in_gamut for color in naming.colors):
        texts.append(
            f"{clipped:,} of the {shown:,} colors to name lie outside sRGB. They will be clipped, so they "
            "are not the colors that they are analyzed as; each trial records the color really shown."
        )
    if design.has_wheel and not design.names_wheel:
        texts.append(
            "The colors to name are not the wheel's, so they cannot give a fit on it its categories."
        )
    return [SetupNote(level="warning", text=text) for text in texts]


def _gamut_note(wheel: ColorWheel, hues: list[StimulusHue]) -> SetupNote:
    if not all(wheel.in_gamut):
        outside = [format_hue(hue) for hue, fits in _every_hue(wheel) if not fits]
        return SetupNote(
            level="warning",
            text=f"At chroma {wheel.chroma:g}, {len(outside)} hues lie outside sRGB ({', '.join(outside)}). "
            "They will be clipped, so they are not the Munsell colors that they are analyzed as; each trial "
            f"records the color really shown. All fit at chroma {wheel.highest_chroma:g}.",
        )
    text = f"Every color is inside sRGB at chroma {wheel.chroma:g}"
    text += ", the highest at which all fit." if wheel.chroma == wheel.highest_chroma else "."
    if (hues[0].hue, hues[-1].hue, wheel.value) == STUDY_1[:3]:
        paper = build_spectrum(*STUDY_1)
        text += (
            f" The paper used chroma {paper.chroma:g}, where {(~paper.in_gamut).sum()} of its "
            f"{len(paper.hues)} stimuli lie outside sRGB."
        )
    return SetupNote(level="info", text=text)


def _every_hue(wheel: ColorWheel) -> list[tuple[float, bool]]:
    return list(zip(wheel.hues, wheel.in_gamut, strict=True))[::STEPS_PER_HUE]


def _calibration_note(design: ExperimentDesign) -> SetupNote:
    if design.calibrated:
        return SetupNote(level="info", text="The lab states that its displays are calibrated to sRGB.")
    colors = "CIELAB" if design.space == "cielab" else "Munsell"
    return SetupNote(
        level="warning",
        text=f"The display is uncalibrated. Colors are sent as sRGB, and are the stated {colors} colors only "
        "on a screen that the lab has calibrated to sRGB.",
    )
