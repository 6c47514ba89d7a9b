"""Computes data/optima.json: `python -m scripts.build_optima [K ...]`, by default for k = 2 to 20.

Each k is a `certify` job whose certificate the checker must accept. The table is written after each k. A k
that is already proved is skipped, and a stored bound is replaced only by a lower one, except with --again.
"""

import argparse
import json
import tempfile
import time
from dataclasses import fields
from pathlib import Path
from typing import Any

import chromalex
from chromalex import checker
from chromalex.analyses.proofs.certify import CERTIFICATE
from chromalex.partitions.bounds.optima import TABLE, StoredOptimum
from chromalex.partitions.bounds.tolerance import is_proved


def checked_row(k: int, time_limit: float, folder: Path) -> dict[str, Any]:
    started = time.process_time()
    result = chromalex.run("certify", k=k, time_limit=time_limit, files_to=folder)
    solved = time.process_time()
    verdict = checker.check(checker.read(folder / CERTIFICATE))
    checker.require(
        (verdict.upper_bound, verdict.proved) == (result.upper_bound, result.proved), "verdicts differ"
    )
    print(
        f"k = {k}: W {result.w:.4f}, gap {result.gap:.4f}, {result.leaves} cases, {result.steps} steps; "
        f"CPU {solved - started:.0f} s to solve, {time.process_time() - solved:.1f} s to check",
        flush=True,
    )
    return {field.name: getattr(result, field.name) for field in fields(StoredOptimum)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("k", type=int, nargs="*", default=range(2, 21))
    parser.add_argument("--time-limit", type=float, default=1800, help="seconds for each k")
    parser.add_argument("--again", action="store_true", help="recompute and replace what is stored")
    parser.add_argument("--certificates", type=Path, help="a folder in which to keep the certificates")
    options = parser.parse_args()

    rows = {row["k"]: row for row in json.loads(TABLE.read_text(encoding="utf-8"))} if TABLE.exists() else {}
    for k in options.k:
        stored = None if options.again else rows.get(k)
        if stored and is_proved(stored["w"], stored["upper_bound"]):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            row = checked_row(k, options.time_limit, Path(options.certificates or scratch, f"k{k}"))
        if not stored or row["upper_bound"] < stored["upper_bound"]:
            rows[k] = row
            lines = ",\n".join(json.dumps(rows[each], separators=(",", ":")) for each in sorted(rows))
            TABLE.write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
