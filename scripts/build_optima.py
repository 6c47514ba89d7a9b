"""Computes data/optima.json: `python -m scripts.build_optima [K ...]`, by default for k = 2 to 20.

Each row comes from a proof that the checker accepted. The table is written after each k. A k that is already
proved is skipped, and a stored bound is replaced only by a lower one, except with --again.
"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from chromalex.partitions.bounds.optima import SIZES, TABLE, store_optima, stored_optima
from chromalex.partitions.proofs.recheck import TIME_LIMIT, prove_optimum


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("k", type=int, nargs="*", default=SIZES)
    parser.add_argument("--time-limit", type=float, default=TIME_LIMIT, help="seconds for each k")
    parser.add_argument("--again", action="store_true", help="recompute and replace what is stored")
    parser.add_argument("--certificates", type=Path, help="a folder in which to keep the certificates")
    options = parser.parse_args()

    rows = dict(stored_optima()) if TABLE.exists() else {}
    for k in options.k:
        stored = None if options.again else rows.get(k)
        if stored and stored.proved:
            continue
        with threadpool_limits(1):
            row = prove_optimum(k, options.certificates, options.time_limit)
        print(f"k = {k}: W {row.w:.4f}, gap {row.gap:.4f}, {row.leaves} cases, {row.steps} steps", flush=True)
        if not stored or row.upper_bound < stored.upper_bound:
            rows[k] = row
            store_optima(rows)


if __name__ == "__main__":
    main()
