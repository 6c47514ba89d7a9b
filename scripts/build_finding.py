"""Draws the README's figure by running its example: `python -m scripts.build_finding PUBLIC_FILES`."""

import contextlib
import os
import re
import sys
import tempfile
from pathlib import Path

import chromalex

ROOT = Path(__file__).resolve().parents[1]


def main(public_files: Path) -> None:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"^```python\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)
    with tempfile.TemporaryDirectory() as home:
        os.environ["CHROMALEX_HOME"] = home
        if "bae" not in chromalex.add_source(public_files):
            sys.exit(f"Bae et al.'s files are not in {public_files}.")
        with contextlib.chdir(ROOT / "docs" / "images"):
            exec(example, {})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
