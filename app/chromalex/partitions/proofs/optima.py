"""The stored best partitions of the chips, each with its bound."""

from collections.abc import Mapping
from dataclasses import asdict

from chromalex.color.chips import chips
from chromalex.legacy import Analysis, Request
from chromalex.partitions.bounds.optima import StoredOptimum, stored_optima
from chromalex.partitions.description import describe_categories, point_table
from chromalex.partitions.proofs.bounded import BoundedPartition
from chromalex.result import Result, Table
from chromalex.work import Work


class OptimaRequest(Request):
    pass


class OptimaResult(Result):
    optima: list[BoundedPartition]
    """For k = 2 to 20, on the 330 chips, under the papers' W."""

    def tables(self) -> dict[str, Table]:
        return {
            "optima": [optimum.summary() for optimum in self.optima],
            "labels": point_table(None, **{f"k{optimum.k}": optimum.labels for optimum in self.optima}),
        }


def _run(_: OptimaRequest, stored: Mapping[int, StoredOptimum], __: Work) -> OptimaResult:
    return OptimaResult(
        optima=[
            BoundedPartition(
                **asdict(optimum) | {"labels": optimum.labels.tolist()},
                gap=optimum.gap,
                proved=optimum.proved,
                categories=describe_categories(chips().lab, optimum.labels),
            )
            for optimum in stored.values()
        ]
    )


OPTIMA = Analysis(
    kind="optima",
    summary="The best partitions of the chips for k = 2 to 20, with their upper bounds",
    request=OptimaRequest,
    result=OptimaResult,
    load=lambda request, library: stored_optima(),
    run=_run,
    route="GET /optima",
)
