"""Predicted bias, the experiment designer and the power simulation."""

import chromalex
from benchmarks.harness import Report, command_line, job_result, median_time, scratch_server

BLUES = {"a": "marjieh-russian", "b": "marjieh-english"}


def main() -> None:
    report = Report("Prediction and design")
    with scratch_server(with_sources=True) as server:

        def post(path: str, **body: object) -> float:
            return median_time(lambda: server.client.post(path, json=body).raise_for_status())

        def power(**fields: object) -> float:
            return median_time(lambda: job_result(server, kind="power", **BLUES, **fields), 1)

        report.time("HTTP: predict, 14 categories", post("/predict", language="marjieh-english"), 0.1)
        report.time("HTTP: predict, 330 categories", post("/predict", labels=list(range(330))), 0.1)
        report.time("HTTP: design, 16 pairs", post("/design", **BLUES), 0.1)
        report.time(
            "HTTP: design, 100 of all 54,285 pairs", post("/design", **BLUES, pairs=100, tolerance=200), 0.1
        )
        report.time("HTTP: power, 68 cells of 2,000 studies", power())
        report.time("HTTP: power, 100 pairs and up to 10,000 trials", power(pairs=100, repetitions=50))
        report.time("Python: design", median_time(lambda: chromalex.run("design", **BLUES)))
        report.time(
            "CLI: design",
            median_time(lambda: command_line("run", "-", request={"kind": "design", **BLUES}), 1),
        )
        same = job_result(
            server, kind="power", a="wcs-16", b="wcs-16", simulations=20_000, repetition_counts=[]
        )
        rate = sum(cell["power"] for cell in same["cells"]) / len(same["cells"])
        report.row(
            "Significant with one language in both groups", f"{rate:.4f}", "0.05", f"{rate / 0.05:.2f}"
        )


if __name__ == "__main__":
    main()
