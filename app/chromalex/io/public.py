"""Reads the public data sets from a folder that holds their files, at any depth."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np
import scipy

from chromalex.color.spaces import Line
from chromalex.errors import MissingSourceError
from chromalex.io.answers import NamingData
from chromalex.io.catalogue import SOURCES
from chromalex.io.cells import number
from chromalex.io.files import File
from chromalex.io.importing import Import, Imported, import_files
from chromalex.io.observations import Points, Ratings, Reconstructions, Study1Data
from chromalex.io.settings import ImportSettings

Survey = Literal["wcs", "berlin-kay", "marjieh"]
SURVEYS: tuple[str, ...] = get_args(Survey)

# In the order of the book's first appendix, which is how the data number them.
_BERLIN_KAY_LANGUAGES = (
    *("Arabic", "Bahasa Indonesia", "Bulgarian", "Cantonese", "Catalan", "English (American)", "Hebrew"),
    *("Hungarian", "Ibibio", "Japanese", "Korean", "Mandarin", "Mexican Spanish", "Pomo", "Swahili"),
    *("Tagalog", "Thai", "Tzeltal", "Urdu", "Vietnamese"),
)
_RESPONSES_PER_SUBJECT = 5


def source_files(name: str, folder: Path) -> list[File]:
    paths = [next(folder.rglob(file.name), None) for file in SOURCES[name].files]
    if not all(paths):
        raise MissingSourceError(name)
    return [File(path.name, path.read_bytes()) for path in paths if path]


def read_survey(name: Survey, folder: Path) -> dict[str, NamingData]:
    return survey_languages(name, import_files(source_files(name, folder), survey_settings(name)))


def survey_settings(name: str) -> ImportSettings:
    pooled = {"constants": {"language": ["English", "Russian"]}, "columns": {"speaker": None}}
    own = pooled if name == "marjieh" else {"constants": {}}
    return ImportSettings.model_validate({"kind": "naming", "space": "chips", **own})


def survey_languages(name: str, imported: Imported) -> dict[str, NamingData]:
    """The languages of a survey's files, by id."""
    languages = imported.content
    assert isinstance(languages, list)
    if name == "marjieh":
        return {f"marjieh-{language.name.lower()}": language for language in languages}
    if name == "berlin-kay":
        return {
            f"bk-{each.name}": replace(each, name=_BERLIN_KAY_LANGUAGES[int(each.name) - 1])
            for each in languages
        }
    return {f"wcs-{place}": language for place, language in enumerate(languages, 1)}


def read_wcs_table(folder: Path) -> Points:
    reading = Import(source_files("wcs-table", folder), ImportSettings(kind="points"))
    points = reading.run().content
    assert isinstance(points, Points)
    # The file runs in grid order.
    return Points(points.lab[np.argsort(reading.tables[0].column("#cnum").apply(number))])


def read_study1(folder: Path) -> Study1Data:
    return parse_study1(*source_files("cibelli", folder))


def parse_study1(file: File) -> Study1Data:
    saved = scipy.io.loadmat(io.BytesIO(file.content))
    line = Line()

    responses = np.stack([saved["rSimGrp"], saved["rDelGrp"]])
    condition, stimulus, trial = np.indices(responses.shape).reshape(3, -1)
    reconstructions = Reconstructions(
        space=line,
        subject=np.array([str(subject) for subject in trial // _RESPONSES_PER_SUBJECT + 1]),
        condition=np.array(["simultaneous", "delayed"])[condition],
        target=saved["s_1d"].ravel()[stimulus],
        response=responses.ravel(),
    )

    goodness = np.stack(saved["CGrp"].ravel())
    term, stimulus, rater = np.indices(goodness.shape).reshape(3, -1)
    ratings = Ratings(
        space=line,
        subject=np.array([str(subject) for subject in rater + 1]),
        stimulus=saved["s_name_1d"].ravel()[stimulus],
        term=np.array(["green", "blue"])[term],
        rating=goodness.ravel(),
    )
    return Study1Data(reconstructions, ratings)
