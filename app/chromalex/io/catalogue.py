"""The public data sets: where each file is published, and the SHA-256 of the version that Chromalex reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from chromalex.errors import InputError, NotFoundError


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    sha256: str
    urls: tuple[str, ...]


@dataclass(frozen=True)
class Recipe:
    """How to import some of a source's files as an ordinary dataset."""

    files: tuple[str, ...]
    settings: dict[str, Any]
    lookup: str | None = None
    notes: tuple[str, ...] = ()
    """On the lookup."""
    keeps: str = ""
    """In words, the rows that the filters of a recipe with a lookup keep."""

    def settings_for(self, files: Sequence[str]) -> dict[str, Any]:
        """For some of the files, in any order. Every constant here has a value for each file."""
        constants = {
            role: [values[self.files.index(name)] for name in files]
            for role, values in self.settings.get("constants", {}).items()
        }
        return {**self.settings, "constants": constants}


@dataclass(frozen=True)
class Source:
    title: str
    credit: str
    enables: str
    files: tuple[SourceFile, ...]
    recipes: tuple[Recipe, ...] = ()


def _file(name: str, size: int, sha256: str, *folders: str) -> SourceFile:
    return SourceFile(name, size, sha256, tuple(f"{folder}/{quote(name)}" for folder in folders))


def _github(repository: str, commit: str, folder: str = "") -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}".rstrip("/")


_WCS = "https://linguistics.berkeley.edu/wcs/data"
_WCS_COPY = _github("rohit-gupta/color-categorization-games", "3156adb39a6ac21c803832c79f50ef2aeca72d61")
_BERLIN_KAY = (f"{_WCS}/berlin-kay", "http://www1.icsi.berkeley.edu/wcs/data/berlin-kay")
_CIBELLI = _github(
    "yangxuch/probwhorfcolor", "2f544351b8e3a79c0a2d02c52cda77c6aaf454a0", "code_probwhorfcolor/data"
)
_MARJIEH = _github(
    "computational-audition/LLM-psychophysics",
    "b53699d1df8628f7d4960a5796a2f4140e1cc65c",
    "analysis/color-naming-analysis/data",
)
_BAE = _github(
    "NEI-LSR/MacaqueColorCategories",
    "30fb5d7870a078a125c8614c61c743090c0de3ca",
    "Data/secondaryData/Bae_2015/raw_data",
)
_WINAWER = _github("WinawerLab/russian_blues", "c98491cc585a29ab09fccce7e7e2ab044d7d6534")
_GIBSON = _github("languageMIT/color", "1b132a4945b3dac49fe6951d4c9ce85752a70fb9")
_GIBSON_ANSWERS = "color labeling tsimane english spanish oct 2015 v4.csv"
# The paper's 80 chips: every other cell of the lab's own grid of 8 by 20, as on a checkerboard.
_GIBSON_CHIPS = [
    f"{row}{column}" for place, row in enumerate("ABCDEFGH") for column in range(2 - place % 2, 21, 2)
]
_GIBSON_SLIP = "The published code table, used as it is, puts B3 (5YR 8/8) on chip B5, whose value is 9."
_HEER = _github("StanfordHCI/c3", "d3576c7615ab0d6b2d81252a362599a9fd900d63", "data/xkcd")

SOURCES = {
    "wcs": Source(
        "World Color Survey",
        "Kay, Berlin, Maffi, Merrifield and Cook (2009)",
        "Agreement, single speakers, foci, intervals and efficiency for the 110 languages.",
        (
            _file(
                "WCS-Data-20110316.zip",
                2_714_475,
                "6708e7edf8ee7fa65977b545bc8cb28b0918e8ab235d21527f140e4d95aae19a",
                f"{_WCS}/20041016",
                _WCS_COPY,
            ),
        ),
    ),
    "wcs-table": Source(
        "The WCS's CIELAB table",
        "World Color Survey Data Archives",
        "The survey's own coordinates of the 330 chips, as a palette.",
        (
            _file(
                "cnum-vhcm-lab-new.txt",
                12_528,
                "82864ac378e051b6daa85e396f8e6f6d187c56d815938914b580e046dd95e3dc",
                f"{_WCS}/cnum-maps",
            ),
        ),
    ),
    "berlin-kay": Source(
        "Basic Color Terms",
        "Berlin and Kay (1969)",
        "Twenty more languages, each a partial map from one speaker, with foci.",
        (
            _file(
                "BK-term.txt",
                37_323,
                "0619abd462e7d9a39e8a97f7eaf7458fd3763cee0d2995d67f1c33fbd6cca52c",
                *_BERLIN_KAY,
            ),
            _file(
                "BK-dict.txt",
                2_607,
                "a089f11ec496dd61caf3cb33aa9b10efc3f4825cfb226b9c3183a0f05ae9b7aa",
                *_BERLIN_KAY,
            ),
            _file(
                "BK-foci.txt",
                2_041,
                "4fafc473ad65a41535807ea438dee8f60a99528dcbea9623599f71017095719c",
                *_BERLIN_KAY,
            ),
        ),
    ),
    "marjieh": Source(
        "English and Russian naming",
        "Marjieh, Sucholutsky, van Rijn, Jacoby and Griffiths (2024)",
        "Agreement and naming proportions for English and Russian.",
        (
            _file(
                "export_gb_color.csv",
                65_188,
                "3e97849a5e1c4fada634e24d887c269e9cf45a6631087ada8a44fd0fbf7003ec",
                _MARJIEH,
            ),
            _file(
                "export_ru_color.csv",
                82_991,
                "b96c91754032f41b4f702aa66f2c9ae5d891b41302a3a22f6e941b6792db79c8",
                _MARJIEH,
            ),
        ),
    ),
    "cibelli": Source(
        "Study 1's responses",
        "Cibelli, Xu, Austerweil, Griffiths and Regier (2016)",
        "The ANOVA, the t-tests and every fit that needs single responses.",
        (
            _file(
                "S1Data.mat",
                22_639,
                "067a1e7f838fa0829ad533b3daf5dd39ee88a79c5c4b183cb2b54eae49013815",
                _CIBELLI,
            ),
        ),
    ),
    "bae": Source(
        "Color-wheel estimation",
        "Bae, Olkkonen, Allred and Flombaum (2015)",
        "A real example to fit: undelayed and delayed trials on the hue circle, with naming counts.",
        (
            _file(
                "UndelayedEstimation data.csv",
                784_199,
                "077cc84a52a56b1c76cba5522e5148e396a7b42601d2828a31cb5657d7e88818",
                _BAE,
            ),
            _file(
                "DelayedEstimation data.csv",
                947_036,
                "f7786a55c1e42ec2e2707bba9473bf44e8090f8a0facfb71c9ad1c997bee5977",
                _BAE,
            ),
            _file(
                "NamingFrequency.csv",
                3_585,
                "620dfd5f2fc5cdbf219b86ffe2fd83b587bd764e2580be434603dc03baba1139",
                _BAE,
            ),
        ),
        (
            Recipe(
                ("UndelayedEstimation data.csv", "DelayedEstimation data.csv"),
                {
                    "kind": "reconstruction",
                    "name": "Bae et al. 2015: estimation",
                    "space": "circle",
                    "period": 360,
                    "periods": {"target": 180},
                    "columns": {"target": "TargetColor"},
                    # The wheel was rotated on each trial, so only the difference of these has meaning.
                    "difference": ["ClickAngle", "TargetAngle"],
                    "constants": {"condition": ["undelayed", "delayed"]},
                    "separate_subjects": True,
                },
            ),
            Recipe(
                ("NamingFrequency.csv",),
                {
                    "kind": "naming",
                    "name": "Bae et al. 2015: naming",
                    "space": "circle",
                    "period": 360,
                    "periods": {"stimulus": 180},
                    "spellings": {"yllow": "yellow"},
                },
            ),
        ),
    ),
    "winawer": Source(
        "Russian blues",
        "Winawer, Witthoft, Frank, Wu, Wade and Boroditsky (2007)",
        "A real example of 2AFC trials: English and Russian speakers matching 20 blues.",
        (
            _file(
                "russian_blues_data.csv",
                1_356_144,
                "d6c925c2e82e727c55626215b7714b8bc7130c72c8e3d20eeb1588d4c5367932",
                _WINAWER,
            ),
        ),
        (
            Recipe(
                ("russian_blues_data.csv",),
                {
                    "kind": "choices",
                    "name": "Winawer et al. 2007, without the pilot subjects",
                    "space": "line",
                    "left_key": "x",
                    "right_key": ".",
                    "filters": [
                        {"column": "condition", "test": "is not", "values": ["border", "NULL"]},
                        {"column": "subject", "test": ">", "values": [13]},
                    ],
                },
            ),
        ),
    ),
    "gibson": Source(
        "Tsimane', Spanish and English naming",
        "Gibson, Futrell, Jara-Ettinger, Mahowald, Bergen, Ratnasingam, Gibson, Piantadosi and Conway (2017)",
        "Free naming of 80 chips in three languages, and how often objects in photographs have those colors.",
        (
            _file(
                _GIBSON_ANSWERS,
                568_744,
                "1ee5d98fedf4a6a57f2ed885ab408e221a2ef9ec6c97f8be1672b8d7b84e9096",
                _GIBSON,
            ),
            _file(
                "Munsell_WCS_codes.csv",
                2_406,
                "57e6ef354d2bc3699600b2289455146e60fce30b65b1774c2e6cf77d08d2b702",
                _GIBSON,
            ),
            _file(
                "foreground_background_pixels.csv",
                1_791,
                "8bb67701749c0f9abde6f117516dd77639969545262c95d1d7119112a2a28e9a",
                _GIBSON,
            ),
        ),
        (
            Recipe(
                (_GIBSON_ANSWERS,),
                {
                    "kind": "naming",
                    "name": "Gibson et al. 2017",
                    "columns": {"code": "location", "term": "color"},
                    "filters": [
                        {"column": "Task", "test": "is", "values": ["Open"]},
                        {"column": "location", "test": "is", "values": _GIBSON_CHIPS},
                    ],
                },
                "Munsell_WCS_codes.csv",
                (_GIBSON_SLIP,),
                "the Open task and the paper's 80 chips",
            ),
            Recipe(
                ("foreground_background_pixels.csv",),
                {
                    "kind": "prior",
                    "name": "Gibson et al. 2017: pixels of objects",
                    "columns": {"code": "grid_location", "probability": "foreground"},
                },
                "Munsell_WCS_codes.csv",
            ),
        ),
    ),
    "heer": Source(
        "English naming of screen colors",
        "Heer and Stone (2012), from the answers to Munroe's xkcd color survey",
        "2.7 million answers: 153 names for 8,325 colors that span the sRGB gamut.",
        (
            _file(
                "c3_data.json",
                1_661_155,
                "d1ad874fe7f57641ba2ecfd314c677d8bff617103c36723f5a2c5b4894e0af98",
                _HEER,
            ),
        ),
        (
            Recipe(
                ("c3_data.json",),
                {
                    "kind": "naming",
                    "name": "Heer and Stone 2012",
                    "constants": {"language": ["English (xkcd)"]},
                },
            ),
        ),
    ),
}


def find_source(name: str) -> Source:
    if name not in SOURCES:
        raise NotFoundError(
            f"source: {name[:60]!r} is not a public data set. Use one of: {', '.join(SOURCES)}."
        )
    return SOURCES[name]


def find_recipes(name: str) -> tuple[Recipe, ...]:
    if not (recipes := find_source(name).recipes):
        others = ", ".join(key for key, source in SOURCES.items() if source.recipes)
        raise InputError(
            f"name: analyses read {name} as it is. Only these are imported as datasets: {others}."
        )
    return recipes
