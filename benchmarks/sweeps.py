"""A 500-cell sweep on local workers, and on a Dask cluster on loopback that loses a worker."""

import time

import chromalex
from benchmarks.harness import Report, command_line, job_result, median_time, scratch_server
from tests.sweeps.dask_cluster import DaskCluster

GRID = {
    "kind": "sweep",
    "k": list(range(3, 13)),
    "s_weight": [0.5, 0.75, 1, 1.5, 2],
    "similarity_scale": [0.00025, 0.0005, 0.001, 0.002, 0.004],
    "color_space": ["cielab", "oklab"],
}
SMALL = {"k": [4, 5, 6], "s_weight": [1, 2]}


def main() -> None:
    report = Report("Sweeps")
    with scratch_server() as server:
        start = time.perf_counter()
        local = job_result(server, **GRID)
        report.time("HTTP: 500 cells on the chips", time.perf_counter() - start, 10)
        report.time("HTTP: 6 cells", median_time(lambda: job_result(server, kind="sweep", **SMALL), 3))
        munsell = median_time(lambda: job_result(server, kind="sweep", k=[6, 11], palette=["munsell"]), 1, 0)
        report.time("HTTP: 2 cells on the 2,734 Munsell colors", munsell)
        report.time("Python: 6 cells", median_time(lambda: chromalex.run("sweep", **SMALL), 3))
        report.time(
            "CLI: 6 cells",
            median_time(lambda: command_line("run", "-", request={"kind": "sweep", **SMALL}), 1, 0),
        )

    with DaskCluster(workers=2) as cluster, scratch_server(dask_address=cluster.address) as server:
        start = time.perf_counter()
        path = f"/jobs/{server.client.post('/jobs', json=GRID).json()['id']}"
        while (job := server.client.get(path, params={"wait": 0.1}).json())["progress"] < 0.5:
            assert job["status"] in ("queued", "running"), job["error"]
        cluster.workers[0].kill()
        remote = server.client.get(path, params={"wait": 200}).json()
        report.time("HTTP: 500 cells on two Dask workers, one killed halfway", time.perf_counter() - start)
        report.row(
            "That result against the local one",
            "identical" if remote["result"] == local else "**differs**",
            "identical",
            "",
        )


if __name__ == "__main__":
    main()
