"""The job `certify`: the best partition, an upper bound on W, and a certificate that anyone can check."""

import math
import time
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from chromalex.arrays import Ints
from chromalex.color.chips import chips
from chromalex.errors import InputError
from chromalex.legacy import Analysis
from chromalex.library import Library
from chromalex.partitions.bounds.certificate import certificate_arrays, pack
from chromalex.partitions.bounds.proof import Proof
from chromalex.partitions.bounds.separation import MAX_POINTS
from chromalex.partitions.bounds.tolerance import TOLERANCE
from chromalex.partitions.bounds.witness import Instance
from chromalex.partitions.description import (
    PalettePoint,
    category_table,
    describe_categories,
    describe_points,
    lightest_first,
    point_table,
)
from chromalex.partitions.problem import Palette, Problem
from chromalex.partitions.proofs.bounded import BoundedPartition
from chromalex.partitions.search import best_partition
from chromalex.result import Result, Table
from chromalex.schema import Record, Seed
from chromalex.work import Work

CERTIFICATE = "certificate.npz"
_MAX_TRACE_POINTS = 400

Label = Annotated[int, Field(ge=0, lt=2**31)]


class CertifyRequest(Problem):
    k: int = Field(ge=1, le=MAX_POINTS)
    """The most categories to use."""
    time_limit: float = Field(600.0, gt=0, le=86_400)
    """Seconds after which to stop with the bound reached so far."""
    seed: Seed = 0
    start: Annotated[list[Label], Field(max_length=MAX_POINTS)] | None = None
    """A label for each point: the partition to prove or to beat. By default, the best that a search finds."""


class BoundsPoint(Record):
    steps: int
    w: float
    upper_bound: float


class CertifyResult(BoundedPartition, Result):
    improved: bool
    """Whether the proof found a better partition than the one it started from."""
    stopped_by: Literal["proof", "time_limit", "size_limit"]
    """`size_limit`: the certificate has reached the largest size allowed."""
    trace: list[BoundsPoint]
    """The two bounds on the optimum, by work done."""
    points: list[PalettePoint] | None
    """Null on the chips."""

    def tables(self) -> dict[str, Table]:
        return {
            "summary": [self.summary()],
            "labels": point_table(self.points, label=self.labels),
            "categories": category_table(self.categories),
            "trace": [point.model_dump() for point in self.trace],
        }


def _load(request: CertifyRequest, library: Library) -> Palette:
    palette = request.load(library, request.k)
    count = len(palette.lab)
    if count > MAX_POINTS:
        source = "points" if request.points else "dataset" if request.dataset else "palette"
        raise InputError(
            f"{source}: a proof takes at most {MAX_POINTS} points, and these are {count:,}. "
            "Use fewer, or the job kind optimize, which searches without proving."
        )
    if request.start is not None and len(request.start) != count:
        raise InputError(f"start: give one label for each of the {count} points, not {len(request.start)}.")
    if request.start is not None and (used := len(set(request.start))) > request.k:
        raise InputError(f"start: it has {used} categories, and k is {request.k}. Merge some, or raise k.")
    return palette


def _run(request: CertifyRequest, palette: Palette, work: Work) -> CertifyResult:
    deadline = time.monotonic() + request.time_limit
    instance = Instance(palette.objective, request.k)
    proof = work.call(_begin, (instance, request.start, request.seed))
    trace = [_bounds(proof)]
    work.report(0, **_live(proof, trace))
    for _ in proof.run(work.map):
        trace.append(_bounds(proof))
        if len(trace) > _MAX_TRACE_POINTS:
            trace = trace[::2]
        work.report(_share_closed(trace), **_live(proof, trace))
        if time.monotonic() > deadline:
            break

    labels = lightest_first(palette.lab, proof.best.labels)
    on_chips = np.array_equal(palette.objective.points, chips().lab)
    arrays = certificate_arrays(proof, labels, on_chips=on_chips, color_space=request.color_space)
    work.files[CERTIFICATE] = pack(arrays)
    return CertifyResult(
        **_live(proof, trace),
        k=request.k,
        proved=proof.proved,
        labels=labels.tolist(),
        categories=describe_categories(palette.lab, labels),
        improved=proof.best.w > trace[0].w,
        stopped_by="proof" if proof.proved else "size_limit" if proof.is_full else "time_limit",
        points=describe_points(palette),
    )


def _begin(task: tuple[Instance, list[int] | None, int]) -> Proof:
    instance, start, seed = task
    labels: Ints = best_partition(instance.objective, instance.k, seed) if start is None else np.array(start)
    return Proof(instance, labels, seed)


def _bounds(proof: Proof) -> BoundsPoint:
    return BoundsPoint(steps=proof.steps, w=proof.best.w, upper_bound=proof.upper_bound)


def _live(proof: Proof, trace: list[BoundsPoint]) -> dict[str, Any]:
    return _bounds(proof).model_dump() | {
        "gap": proof.upper_bound - proof.best.w,
        "leaves": len(proof.leaves),
        "trace": [point.model_dump() for point in trace],
    }


def _share_closed(trace: list[BoundsPoint]) -> float:
    """The share of the gap's orders of magnitude that is gone, squared because the first ones go fastest."""
    first, last = (math.log1p((point.upper_bound - point.w) / TOLERANCE) for point in (trace[0], trace[-1]))
    return (1 - last / first) ** 2


CERTIFY = Analysis(
    kind="certify",
    summary="Prove which partition into at most k categories has the highest W",
    request=CertifyRequest,
    result=CertifyResult,
    load=_load,
    run=_run,
)
