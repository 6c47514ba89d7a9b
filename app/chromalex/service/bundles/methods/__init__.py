"""Writes a result's methods paragraph from the settings that were really used, and lists what it cites."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic_core import to_json

from chromalex.naming.language import Language
from chromalex.result import Result
from chromalex.service.bundles.manifest import BundledImport, Manifest
from chromalex.service.bundles.methods import experiments, fits, naming, papers
from chromalex.service.bundles.methods.references import in_text, references_of
from chromalex.service.bundles.methods.wording import Used, Writer, counted, listed

WRITERS: dict[str, Writer] = fits.WRITERS | naming.WRITERS | experiments.WRITERS | papers.WRITERS

_OPTION_GROUPS = ("settings", "variant", "options", "mode_map")
# Mode maps that ship with Chromalex need no source, and still have their authors.
_SHIPPED = {
    "wcs": (rb'"wcs-\d', "the World Color Survey (Kay et al., 2009)"),
    "marjieh": (rb'"marjieh-', "English and Russian naming (Marjieh et al., 2024)"),
}
_DATA = {
    "reconstruction": "reconstruction data",
    "choices": "choice data",
    "ratings": "rating data",
    "naming": "naming data",
    "points": "table of colors",
    "prior": "table of the prior",
}
_LIBRARIES = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy"}


def methods_text(
    manifest: Manifest, request: Mapping[str, Any], result: Result, data: Mapping[str, Any]
) -> str:
    sentences = [*map(_imported, manifest.imports), *_public(manifest, request, result, data)]
    sentences += [note for note in manifest.notes if note.startswith(("Of the ", "Columns of "))]
    plain = f"The analysis was `{manifest.kind}`, with the settings in request.json."
    if manifest.kind not in WRITERS:
        sentences.append(plain)
    elif len(manifest.versions) > 1:
        groups = [request[name] for name in _OPTION_GROUPS if isinstance(request.get(name), dict)]
        settings = {name: value for each in (*groups, request) for name, value in each.items()}
        sentences += WRITERS[manifest.kind](Used(settings, data, result))
    else:
        sentences.append(
            f"{plain} [An earlier Chromalex computed it, whose methods are not described here. Run it again "
            "for a full paragraph.]"
        )
    paragraph = " ".join([*sentences, _software(manifest, result)])
    references = references_of(paragraph)
    return "\n\n".join([paragraph, *["References"] * bool(references), *references]) + "\n"


def _imported(entry: BundledImport) -> str:
    named = f" (“{entry.name}”)" * (entry.name != "data frame")
    kind = entry.settings["kind"] if entry.settings else "reconstruction"
    sentence = f"The {_DATA[kind]}{named} had {counted(entry.rows_read, 'row')}"
    if entry.left_out:
        # What follows a semicolon tells the importer which setting would keep the rows.
        counts = (f"{rows:,} ({reason.partition('; `')[0]})" for reason, rows in entry.left_out.items())
        reasons = listed(counts, most=6)
        sentence += f", of which we left out {reasons}"
    stated = [note for note in entry.notes if entry.from_experiment and note.startswith("Trials that")]
    return " ".join([f"{sentence}.", *stated])


def _public(
    manifest: Manifest, request: Mapping[str, Any], result: Result, data: Mapping[str, Any]
) -> Iterator[str]:
    credits = {source.name: f"{source.title} ({in_text(source.credit)})" for source in manifest.sources}
    languages = [each.id for each in data.values() if isinstance(each, Language)]
    named = to_json([request, languages]) + result.model_dump_json(exclude={"provenance"}).encode()
    credits |= {
        name: credit for name, (ids, credit) in _SHIPPED.items() if name in credits or re.search(ids, named)
    }
    if credits:
        yield f"We used published data: {listed(credits.values())}."


def _software(manifest: Manifest, result: Result) -> str:
    names = dict(_LIBRARIES)
    if manifest.kind in fits.WRITERS:
        names |= {"jax": "JAX"} | ({"numpyro": "NumPyro"} if getattr(result, "posterior", None) else {})
    versions = [
        f"{title} {manifest.versions[name]}" for name, title in names.items() if name in manifest.versions
    ]
    seed = result.provenance and result.provenance.seed
    return (
        f"Computations used Chromalex {manifest.versions['chromalex']}"
        + f" ({', '.join(versions)})" * bool(versions)
        + f", with random seed {seed}" * (seed is not None)
        + "."
    )
