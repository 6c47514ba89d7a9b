"""The World Color Survey's files once they are out of their zip, as some browsers leave a download."""

import io
import zipfile
from collections.abc import Sequence

from chromalex.io.files import File

# The size and SHA-256 of each table in the published zip.
MEMBERS = {
    "chip.txt": (4_018, "f8541965f3a4a1cc86ee6402d82f696276e235256b08bacce3294e1784418379"),
    "dict.txt": (39_132, "1b2d034166e2ea38faa00eab85f773ac3119b2231d9db56fdacc4da156f03203"),
    "foci-exp.txt": (1_550_056, "10f1d38ebf8f1c07a97075e5114fb8cabdec5d185ed675bd574fa2fa0da5bc01"),
    "foci.txt": (270_402, "595813517951e0bc1c87fb91b3ad0b39d532889dc2a8f12b535ea36c1ee10e06"),
    "lang.txt": (6_709, "231ac57528606ba0d5694438d566c442beb4c3c94804025c93ff37d683e7c06a"),
    "spkr-lsas.txt": (27_884, "6c48ebb6c15e9c1e9940df634daef2f5144e4d96b6727615b60239f267a0753d"),
    "term.txt": (10_216_919, "5498b156aed2f82599e81e54af49d546d3e98695fb16ac9b31efb1d810cca971"),
}
NEEDED = ("term.txt", "lang.txt", "dict.txt", "foci.txt")
# Those of the zip that `zipped_again` makes.
ZIPPED_AGAIN = (10_533_552, "a6120aff1e8817152f51973f481b9ca1dee0f0fd7687e34e227cd635c5e9744a")


def member_name(file: File) -> str | None:
    """The name that this very file has in the published zip."""
    alike = (
        name
        for name, (size, sha256) in MEMBERS.items()
        if len(file.content) == size and file.sha256 == sha256
    )
    return next(alike, None)


def zipped_again(files: Sequence[File]) -> list[File]:
    """One zip of the tables that are read, if all are among these. It has the same bytes on any computer."""
    found = {member_name(file): file for file in files}
    if not all(name in found for name in NEEDED):
        return []
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in NEEDED:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            archive.writestr(entry, found[name].content)
    return [File("wcs.zip", saved.getvalue())]
