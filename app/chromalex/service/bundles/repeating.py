"""Runs a bundle's analysis again, on nothing but its own data, and says whether the numbers agree."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field

from chromalex.analysis import data_parameters, setting_parameters
from chromalex.color.spaces import Projection
from chromalex.errors import ConflictError, InputError, MissingSourceError
from chromalex.io.catalogue import find_source
from chromalex.io.frames import Observations
from chromalex.memory.joint_records import JointTables
from chromalex.memory.models import Model
from chromalex.naming.information.records import EfficiencyResult
from chromalex.result import Result, environment
from chromalex.running import using
from chromalex.schema import Record, validated
from chromalex.service.bundles.arguments import Arguments, Loader
from chromalex.service.bundles.comparison import TOLERANCE, Comparison, Difference, by_objective
from chromalex.service.bundles.contents import Contents, consistent
from chromalex.service.bundles.homes import scratch_library
from chromalex.service.bundles.making import own_models, table_members
from chromalex.service.bundles.manifest import ARGUMENTS
from chromalex.service.bundles.methods.wording import counted, listed
from chromalex.service.bundles.observations import read_again
from chromalex.service.bundles.originals import original_files, original_settings
from chromalex.service.registry import ANALYSES
from chromalex.service.store.sources import Sources
from chromalex.tables import frame
from chromalex.version import __version__
from chromalex.work import Work

_DIFFERENCES_SHOWN = 10


class VersionPair(Record):
    name: str
    bundle: str | None
    repeat: str | None


class Repetition(Result):
    """This says whether a bundle's analysis, run again, gave the numbers that the bundle claims."""

    kind: str
    agrees: bool
    """Whether every number is within the tolerance, and every answer and label the same."""
    verdict: str
    tolerance: float
    """Two numbers may differ by this times the larger, or by this if both are under 1. Counts may not."""
    numbers: int
    """How many were compared."""
    differences: list[Difference]
    """The first 200 of each sort. One of wording alone does not count against `agrees`."""
    versions: list[VersionPair]
    """Those that differ."""
    notes: list[str]
    result: dict[str, Any] = Field(repr=False)
    """The repeat's own result, as JSON."""

    @property
    def repeated(self) -> Any:
        """The repeat's own result, with its tables, figures and files."""
        result = ANALYSES[self.kind].result.model_validate(self.result)
        result.files.update(self.files)
        return result

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"differences": frame(self.differences), "versions": frame(self.versions)}

    def headlines(self) -> list[str]:
        shown = self.differences[:_DIFFERENCES_SHOWN]
        more = ["and more in `differences`"] * (len(shown) < len(self.differences))
        return [
            self.verdict,
            *(f"{each.where}: {each.bundle!r} in the bundle, {each.repeat!r} here" for each in shown),
            *more,
            *(f"{each.name}: {each.bundle} for the bundle, {each.repeat} here" for each in self.versions),
        ]


def check_repeatable(contents: Contents, sources: Sources, models: Sequence[Model] = ()) -> None:
    """Refuses at once a bundle that lacks something here."""
    given = [getattr(model, "name", None) for model in models]
    if lacking := [name for name in own_models(contents.kind, contents.request) if name not in given]:
        raise ConflictError(
            f"This fit has its author's own models ({', '.join(lacking):.200}), and a bundle holds no code. "
            "With their code, repeat it in Python: `chromalex.open_bundle(path).repeat(models=[...])`."
        )
    for source in contents.manifest.sources:
        find_source(source.name)
        if not sources.has(source.name):
            raise MissingSourceError(source.name)


def repeat(
    contents: Contents,
    sources: Sources,
    work: Work,
    tolerance: float = TOLERANCE,
    models: Sequence[Model] = (),
    scratch: Path | None = None,
) -> Repetition:
    if not 0 <= tolerance < 1:
        raise InputError("tolerance: give a number from 0 up to 1, such as 0.0001.")
    check_repeatable(contents, sources, models)
    if contents.manifest.called_as == "request":
        again = _request(contents, sources, work, scratch)
    else:
        again = _function(contents, sources, work, models)
    result, made_with = again.model_dump(mode="json"), contents.manifest.versions
    here = {"chromalex": __version__, **environment()}
    # A result with no versions but Chromalex's is older than those that record them.
    same_chromalex = made_with.get("chromalex") == __version__ and len(made_with) > 1
    found = Comparison(tolerance, newer_fields=not same_chromalex)
    sides = [contents.claim, result]
    with consistent("its result"):
        found.compare(*(map(by_objective, sides) if isinstance(again, EfficiencyResult) else sides))
        tables = _other_tables(contents)
    edited, differs = tables * same_chromalex, bool(found.counts["number"] or found.counts["label"])
    notes = list(_reasons(contents, again)) if differs else []
    if contents.claim.get("frontier") != result.get("frontier"):
        notes.append("The frontier's points are compared by their objective, complexity − β·accuracy.")
    if found.unclaimed:
        notes.append(f"The repeat has fields that the bundle lacks: {', '.join(found.unclaimed)}.")
    if tables and not edited:
        notes.append(
            f"This Chromalex writes these tables otherwise, and cannot check them: {', '.join(tables)}."
        )
    repetition = Repetition(
        kind=contents.kind.kind,
        agrees=not (differs or edited),
        verdict=_verdict(found, edited),
        tolerance=tolerance,
        numbers=found.numbers,
        differences=sorted(found.differences, key=lambda each: list(found.counts).index(each.what)),
        versions=[
            VersionPair(name=name, bundle=made_with.get(name), repeat=here.get(name))
            for name in (made_with | here if len(made_with) > 1 else made_with)
            if made_with.get(name) != here.get(name)
        ],
        notes=notes,
        result=result,
    )
    repetition.files.update(again.files)
    return repetition


def _request(contents: Contents, sources: Sources, work: Work, scratch: Path | None) -> Result:
    fields = {name: value for name, value in contents.request.items() if name != "kind"}
    request = validated(contents.kind.request, fields)
    with scratch_library(contents.manifest, contents.members, sources, work, scratch) as library:
        try:
            return contents.kind.execute(request, library, work)
        except MissingSourceError as error:
            raise ConflictError(
                f"This Chromalex cannot compute that result as it was computed then, without the public data "
                f"set '{error.source}'. Add that, and run the bundle's request.json as a new analysis."
            ) from None


def _function(contents: Contents, sources: Sources, work: Work, models: Sequence[Model]) -> Result:
    @cache
    def imported(place: int) -> Observations:
        work.report(0, stage="Reading the files")
        entry = contents.manifest.imports[place]
        files, lookup = original_files(entry, contents.members, sources)
        observations = read_again(files, original_settings(entry) if entry.settings else None, lookup)
        if entry.projected:
            observations.space = Projection()
        return observations

    function, loader = contents.kind.function, Loader(contents.members, imported)
    with consistent("its data"):
        saved = validated(Arguments, contents.json(ARGUMENTS)).data
        data = {each.name: loader.load(saved[each.name]) for each in data_parameters(function)}
    names = [each.name for each in setting_parameters(function)]
    # An experiment's request also has the filters that chose its answers.
    if not contents.manifest.experiments and (unknown := contents.request.keys() - {"analysis", *names}):
        raise InputError(
            f"bundle: its request.json has been edited, or is from a newer Chromalex than this one, which "
            f"has no setting {listed(sorted(unknown), 5):.200} here."
        )
    settings = {name: contents.request[name] for name in names if name in contents.request}
    if own_models(contents.kind, contents.request):
        own = {model.name: model for model in models}
        settings["models"] = [own.get(name, name) for name in settings["models"]]
    with using(work):
        return function(**data, **settings)


def _other_tables(contents: Contents) -> list[str]:
    """A reader takes the tables for the result, so they must be what the result gives."""
    tables = table_members(contents.result)
    bundled = {name: member for name, member in contents.members.items() if name.startswith("tables/")}
    return [name for name in bundled if bundled[name] != tables.get(name)]


def _verdict(found: Comparison, edited: list[str]) -> str:
    numbers, labels, sentences = found.counts.values()
    if numbers or labels:
        verdict = (
            f"The repeat differs from the bundle in {numbers:,} of {counted(found.numbers, 'number')}, at a "
            f"tolerance of {found.tolerance:g}"
        )
        verdict += f", and in {counted(labels, 'label or size', 'labels or sizes')}." if labels else "."
    elif edited:
        verdict = "The repeat gives the bundle's result, but not its tables."
    else:
        closely = "are identical"
        if found.largest:
            closely = f"agree within {found.tolerance:g} (the largest difference is {found.largest:.1g})"
        verdict = f"The repeat agrees with the bundle: all {found.numbers:,} numbers {closely}."
    if edited:
        verdict += f" The bundle has been edited: {listed(edited, 5)} cannot have come from its result."
    return verdict + f" The wording differs in {counted(sentences, 'place')}." * bool(sentences)


def _reasons(contents: Contents, again: Result) -> Iterator[str]:
    """Says what is known to make a repeat differ."""
    manifest, claimed = contents.manifest, contents.result
    if again.provenance and manifest.data_sha256 not in (None, again.provenance.data_sha256):
        yield (
            "The data, once read, do not have the hash that they had. Rounding on another processor can do "
            "that, and so can a change in how files are read."
        )
    if "time_limit" in (getattr(each, "stopped_by", None) for each in (claimed, again)):
        yield (
            "A time limit stopped this search, so how far it got depends on the machine, and it cannot be "
            "repeated exactly. Compare the two values of W. A certificate can be checked with `chromalex "
            "verify`."
        )
    if isinstance(claimed, JointTables) and isinstance(again, JointTables) and claimed.posterior:
        yield (
            "A posterior is sampled. The same seed gives the same draws only with the same libraries on "
            "the same kind of processor; elsewhere its summaries differ by Monte Carlo error."
        ) + _monte_carlo(claimed, again)
    if len(manifest.versions) == 1:
        yield (
            "An earlier Chromalex computed the bundle's result, and its methods and defaults may have "
            "changed."
        )


def _monte_carlo(claimed: JointTables, again: JointTables) -> str:
    """Gives it in posterior SDs, since the bulk sample size understates the error of a skewed mean."""
    own = {(row.model, row.parameter, row.condition): row for row in again.posterior}
    distances = [
        abs(row.mean - other.mean) / other.sd
        for row in claimed.posterior
        if (other := own.get((row.model, row.parameter, row.condition))) and other.sd
    ]
    if not distances:
        return ""
    return (
        f" Here the {len(distances)} posterior means differ by at most {max(distances):.2f} posterior SDs. "
        "With 400 effective draws, chance alone gives up to about 0.2."
    )
