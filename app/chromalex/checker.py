"""Checks a certificate that no partition into at most k categories has a W above its upper bound.

This file trusts nothing in the certificate and shares no code with the solver. It needs only NumPy:

    python checker.py certificate.npz

docs/methods/proofs.md derives the bound and the allowance for rounding, and describes the format.
"""

import hashlib
import math
import sys
import textwrap
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TOLERANCE = 0.001
EPSILON = 2.0**-52  # twice the largest relative error of one operation in double precision
# The SHA-256 of the 330 WCS chips' CIELAB coordinates, as little-endian doubles in chip-number order.
CHIPS_SHA256 = "c9470649b55cf7bedfae1e236c58d43a0891fbfc33294dfc9c1e4d8fbfc433f3"
COLOR_SPACES = {"cielab": "CIELAB", "cieluv": "CIELUV", "cam16ucs": "CAM16-UCS", "oklab": "Oklab"}
# Limits that keep a check quick and small, and every integer below exact.
MAX_POINTS, MAX_LEAVES, MAX_BYTES, MAX_CUT_PAIRS, MAX_NUMBER = 512, 2048, 2**29, 2**24, 2**30


class RejectedError(ValueError):
    pass


@dataclass(frozen=True)
class Verdict:
    """On `points`, the partition `labels` has this `w`, and none into at most k exceeds `upper_bound`."""

    points: Array
    on_chips: bool
    # Coordinates do not show which space they are in, so the one that the certificate names is only a claim.
    stated_space: str | None
    # Each space that is known to give `points` from the colors in question. Grays can fit more than one.
    checked_spaces: tuple[str, ...]
    k: int
    similarity_scale: float
    s_weight: float
    labels: Array
    w: float
    upper_bound: float
    proved: bool
    leaves: int

    def __str__(self) -> str:
        gap = f"not proved, a gap of {self.upper_bound - self.w:.4f} is left"
        about = "the 330 WCS chips" if self.on_chips else f"{len(self.points)} points"
        space = " or ".join(COLOR_SPACES[name] for name in self.checked_spaces)
        claim = f"says {COLOR_SPACES[self.stated_space]}" if self.stated_space else "names none"
        weight, scale = (repr(number).removesuffix(".0") for number in (self.s_weight, self.similarity_scale))
        labels = textwrap.indent(textwrap.fill(" ".join(map(str, self.labels)), 80), " " * 15)
        return (
            f"Valid: {f'optimal to within {TOLERANCE}' if self.proved else gap}.\n"
            f"  problem      {about}, at most {self.k} categories\n"
            f"  color space  {space or f'not checked (the certificate {claim})'}\n"
            f"  coordinates  SHA-256 {sha256(self.points)}\n"
            f"  objective    W = {weight} S + D, sim = exp(-{scale} distance^2)\n"
            f"  W            {self.w:.6f}\n"
            f"  upper bound  {rounded_up(self.upper_bound)}\n"
            f"  cases        {self.leaves}\n"
            f"  partition    each point's category, in order; {len(set(self.labels))} are used\n{labels}"
        )


def rounded_up(bound: float) -> Decimal:
    """A bound to six decimals, which is still a bound."""
    return Decimal(bound).quantize(Decimal("0.000001"), ROUND_CEILING)


def sha256(points: Array) -> str:
    return hashlib.sha256(points.astype("<f8").tobytes()).hexdigest()


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise RejectedError(complaint)


def read(file: Path | IO[bytes]) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            require(sum(member.file_size for member in members) <= MAX_BYTES, "it unpacks to over 512 MB")
            arrays = {
                member.filename.removesuffix(".npy"): np.lib.format.read_array(archive.open(member))
                for member in members
            }
            require(len(arrays) == len(members), "two of its arrays have the same name")
            return arrays
    except Exception as error:  # a damaged archive can fail in any layer of zip, zlib or NumPy
        # The message may quote the file, whose text must not start a line or steer a terminal.
        reason = str(error)[:200].encode("unicode_escape").decode()
        raise RejectedError(f"the file cannot be read as a certificate ({reason})") from error


def field(arrays: Mapping[str, Array], name: str, kind: type, *shape: int | None) -> Any:
    """An array of moderate integers or doubles, with None in `shape` for any length."""
    require(name in arrays, f"{name} is missing")
    array = np.asarray(arrays[name])
    typed = array.dtype.kind in ("biu" if kind is int else "biuf") and array.itemsize <= 8
    require(typed, f"{name} must hold numbers of type {kind.__name__}")
    shaped = array.ndim == len(shape) and all(a in (None, b) for a, b in zip(shape, array.shape, strict=True))
    require(shaped and max(array.shape, default=0) <= MAX_CUT_PAIRS, f"{name} has the wrong shape")
    moderate = np.isfinite(array).all() and (np.abs(array.astype(float)) <= MAX_NUMBER).all()
    require(moderate, f"{name} holds a number that is huge or undefined")
    return array.astype(np.int64 if kind is int else np.float64) if shape else kind(array)


def stated_space(arrays: Mapping[str, Array]) -> str | None:
    """The color space that the certificate names, if it names one. No other text is ever taken from it."""
    if "color_space" not in arrays:
        return None
    name = np.asarray(arrays["color_space"])
    known = name.shape == () and name.dtype.kind == "U" and any(name == each for each in COLOR_SPACES)
    require(known, f"color_space must be one of {', '.join(COLOR_SPACES)}")
    return str(name)


def check_cover(cases: list[list[list[int]]]) -> None:
    """The leaves' decisions must be the paths of a tree in which every split has both of its sides."""
    pending = [(cases, 0)]
    while pending:
        paths, depth = pending.pop()
        require(paths, f"a branch is missing at depth {depth}: the leaves do not cover every partition")
        if all(len(path) > depth for path in paths):
            pair = paths[0][depth][:2]
            pending += [([p for p in paths if p[depth] == [*pair, side]], depth + 1) for side in (0, 1)]


def forced_pairs(decisions: Array, n: int) -> tuple[Array, Array]:
    """The pairs that a leaf's decisions (i, j, 1 for together or 0 for apart) force together, and apart."""
    group = np.arange(n)
    for i, j, _ in decisions[decisions[:, 2] == 1]:
        group[group == group[i]] = group[j]
    separated = np.zeros((n, n), bool)
    for i, j, _ in decisions[decisions[:, 2] == 0]:
        separated[group[i], group[j]] = separated[group[j], group[i]] = True
    return group[:, None] == group, separated[np.ix_(group, group)]


def cut_terms(leaf: Mapping[str, Array], n: int, k: int) -> tuple[Array, float, float, int]:
    """Of a leaf's cuts: Σλ·bbᵀ, Σλ·f(b), Σλ·(Σ|b|)², and the most cuts that one point is in."""
    sizes = field(leaf, "cut_sizes", int, None)
    require(((sizes >= 1) & (sizes <= n)).all(), "cut_sizes must lie between 1 and the number of points")
    require(sizes @ sizes <= MAX_CUT_PAIRS, "it has more cuts than the checker accepts")
    members = field(leaf, "cut_members", int, sizes.sum())
    coefficients = field(leaf, "cut_coefficients", int, sizes.sum())
    least, multipliers = (
        field(leaf, "cut_least", int, len(sizes)),
        field(leaf, "multipliers", float, len(sizes)),
    )
    require(((members >= 0) & (members < n)).all(), "a cut names a point that does not exist")
    require((np.abs(coefficients) <= 1000).all(), "a cut has a coefficient above 1,000")
    require((multipliers >= 0).all(), "a cut's multiplier is negative")

    total, magnitude, starts = np.zeros(n * n), 0.0, np.cumsum(sizes) - sizes
    for size in np.unique(sizes):
        these = sizes == size
        entries = starts[these, None] + np.arange(size)
        points, b, weights = members[entries], coefficients[entries], multipliers[these]
        require((np.diff(points) > 0).all(), "a cut's points are not in ascending order")
        # bᵀXb is the sum over categories of (the sum of b in that category)², and k integers with a given
        # total have the least sum of squares when they are as equal as can be.
        each, extra = np.divmod(b.sum(axis=1), k)
        valid = least[these] == (k - extra) * each**2 + extra * (each + 1) ** 2
        require(valid.all(), "a cut is invalid: its right-hand side does not follow from its coefficients")
        cells = points[:, :, None] * n + points[:, None, :]
        products = b[:, :, None] * b[:, None, :] * weights[:, None, None]
        total += np.bincount(cells.ravel(), products.ravel(), n * n)
        magnitude += weights @ np.abs(b).sum(axis=1) ** 2
    return total.reshape(n, n), math.fsum(multipliers * least), magnitude, np.bincount(members).max(initial=0)


def leaf_bound(leaf: Mapping[str, Array], similarity: Array, s_weight: float, k: int) -> float:
    """No partition that agrees with the leaf's decisions has a higher W."""
    n = len(similarity)
    decisions, factor = field(leaf, "decisions", int, None, 3), field(leaf, "factor", float, n, None)
    require(len(decisions) <= MAX_LEAVES and factor.shape[1] <= n, "decisions or factor is too large")
    require(((decisions >= 0) & (decisions < [n, n, 2])).all(), "a decision is not (point, point, 0 or 1)")
    cuts, right_hand_sides, cut_magnitude, most_cuts = cut_terms(leaf, n, k)

    # With Z = FFᵀ and Q = Z + Σλ·bbᵀ, every partition has ⟨Q, X⟩ - 1ᵀZ1/k - Σλ·f(b) ≥ 0. Add half of that
    # to W, and let each pair that the decisions leave free be together or apart, whichever gives more.
    q = factor @ factor.T + cuts
    if_together, if_apart = s_weight * similarity + q, 1 - similarity
    together, apart = forced_pairs(decisions, n)
    pairs = np.where(together, if_together, np.where(apart, if_apart, np.maximum(if_together, if_apart)))
    rest = q.trace() - np.square(factor.sum(axis=0)).sum() / k - right_hand_sides
    bound = math.fsum(pairs[np.triu_indices(n, 1)].tolist()) + rest / 2

    # No term goes through more than `operations` roundings, and their sizes add up to at most `magnitude`.
    operations = most_cuts + 3 * n + 32
    magnitude = n * n * (3 + s_weight) / 2 + np.square(np.abs(factor).sum(axis=0)).sum() + cut_magnitude
    return float(bound + operations * EPSILON * magnitude)


def check(arrays: Mapping[str, Array]) -> Verdict:
    """What the certificate establishes. Raises RejectedError if any of its claims does not follow."""
    require(field(arrays, "format", int) == 1, "its format is not one that this checker knows")
    points, k = field(arrays, "points", float, None, 3), field(arrays, "k", int)
    scale, s_weight = field(arrays, "similarity_scale", float), field(arrays, "s_weight", float)
    n, count = len(points), field(arrays, "leaves", int)
    require(1 <= k <= n <= MAX_POINTS, f"it must have 1 ≤ k ≤ points ≤ {MAX_POINTS}")
    require(scale >= 0 and s_weight >= 0, "similarity_scale and s_weight must not be negative")
    require(1 <= count <= MAX_LEAVES, f"it must have from 1 to {MAX_LEAVES} leaves")
    on_chips, space = sha256(points) == CHIPS_SHA256, stated_space(arrays)
    require(on_chips or not field(arrays, "on_chips", int), "its points are not the 330 chips, as it claims")
    require(not on_chips or space in (None, "cielab"), "its points are in CIELAB, and it names another space")
    similarity = np.exp(-scale * np.square(points[:, None] - points).sum(axis=2))

    labels, upper_bound = field(arrays, "labels", int, n), field(arrays, "upper_bound", float)
    require(len(set(labels)) <= k, "the partition has more than k categories")
    pairs = np.where(labels[:, None] == labels, s_weight * similarity, 1 - similarity)
    w, w_error = math.fsum(pairs[np.triu_indices(n, 1)]), 16 * EPSILON * n * n * (1 + s_weight)
    stated = field(arrays, "w", float)
    require(abs(w - stated) <= 1e-6, f"on these points the partition's W is {w:.6f}, not {stated:.6f}")

    leaves: dict[str, dict[str, Array]] = {str(number): {} for number in range(count)}
    for name, array in arrays.items():
        number, _, part = name.partition("/")
        leaves.get(number, {})[part] = array
    for number, leaf in leaves.items():
        try:
            bound = leaf_bound(leaf, similarity, s_weight, k)
            require(bound <= upper_bound, f"it bounds W by {bound:.6f}, not by {upper_bound:.6f}")
        except RejectedError as error:
            raise RejectedError(f"leaf {number}: {error}") from None
    check_cover([np.asarray(leaf["decisions"]).tolist() for leaf in leaves.values()])

    proved = upper_bound - w + w_error <= TOLERANCE
    checked = ("cielab",) if on_chips else ()
    return Verdict(
        points, on_chips, space, checked, k, scale, s_weight, labels, w, upper_bound, proved, count
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python checker.py certificate.npz")
    try:
        print(check(read(Path(sys.argv[1]))))
    except RejectedError as rejection:
        sys.exit(f"Rejected: {rejection}.")
