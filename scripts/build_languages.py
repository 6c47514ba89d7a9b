"""Builds data/languages.json: one mode map for each language of the WCS and of Marjieh et al.

Run `python scripts/build_languages.py FOLDER`, where FOLDER holds the WCS archive, Marjieh et al.'s two files
and wcs_iso_codes.csv, the table of names, families and countries in the `wcs` R package.
"""

import csv
import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chromalex.assets import asset_path
from chromalex.io.public import read_survey
from chromalex.naming.language import Language, encode_labels
from chromalex.naming.modemap import Rules

FAMILY_SPELLINGS = {"Nilo-Sarahan": "Nilo-Saharan", "[creole]": "Creole"}
ON_SCREEN = "The chips were shown on a screen."
MARJIEH = {
    "marjieh-english": Language(
        id="marjieh-english",
        name="English",
        source="marjieh",
        family="Indo-European",
        note=f"{ON_SCREEN} Participants had no button for White, so this map has no term for it.",
    ),
    "marjieh-russian": Language(
        id="marjieh-russian", name="Russian", source="marjieh", family="Indo-European", note=ON_SCREEN
    ),
}


def languages(folder: Path) -> Iterator[Language]:
    with next(folder.rglob("wcs_iso_codes.csv")).open(encoding="utf-8", newline="") as file:
        places = {f"wcs-{row['lang_nr']}": row for row in csv.DictReader(file)}
    for language_id, data in read_survey("wcs", folder).items():
        place = places[language_id]
        language = Language(
            id=language_id,
            name=" ".join(place["lang_name"].split()),
            source="wcs",
            country=place["lang_country"],
            family=FAMILY_SPELLINGS.get(place["family"], place["family"]),
        ).mapped_from(data, Rules())
        unnamed = int((~language.named).sum())
        yield replace(language, note=f"No speaker named {unnamed} of the chips." if unnamed else None)
    for language_id, data in read_survey("marjieh", folder).items():
        yield MARJIEH[language_id].mapped_from(data, Rules())


def record(language: Language) -> dict[str, object]:
    fields = ("id", "name", "source", "country", "family", "note", "terms", "words")
    known = {name: value for name in fields if (value := getattr(language, name))}
    return known | {"labels": encode_labels(language.labels)}


if __name__ == "__main__":
    lines = (json.dumps(record(language), ensure_ascii=False) for language in languages(Path(sys.argv[1])))
    asset_path("data", "languages.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")
