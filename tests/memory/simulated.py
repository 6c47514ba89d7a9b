"""Simulated files to fit. The samplers are written out here, apart from the code under test."""

import json

import numpy as np

from chromalex.tables import to_csv

LINE = [{"name": "green", "mean": 30.0, "sd": 14.0}, {"name": "blue", "mean": 64.0, "sd": 15.0}]
# The first category straddles the wrap point.
WHEEL = [
    {"name": name, "mean": mean, "sd": 22.0} for name, mean in (("red", 355), ("green", 120), ("blue", 240))
]


def _columns(categories):
    return np.array([[each["mean"], each["sd"]] for each in categories]).T


def _pick(rng, log_weights):
    return (log_weights + rng.gumbel(size=log_weights.shape)).argmax(axis=1)


def line_responses(rng, target, memory_sd, weight=1.0, categories=LINE):
    mean, sd = _columns(categories)
    chosen = _pick(rng, -0.5 * ((target[:, None] - mean) / sd) ** 2)
    precision = memory_sd**-2 + weight / sd[chosen] ** 2
    center = (target / memory_sd**2 + weight * mean[chosen] / sd[chosen] ** 2) / precision
    return rng.normal(center, precision**-0.5)


def wheel_responses(rng, degrees, memory_sd, weight=1.0, lapse=0.0, categories=WHEEL):
    (mean, sd), target = np.radians(_columns(categories)), np.radians(degrees)
    chosen = _pick(rng, (np.cos(target[:, None] - mean) - 1) / sd**2)
    resultant = (
        np.exp(1j * target) / np.radians(memory_sd) ** 2 + weight * (np.exp(1j * mean) / sd**2)[chosen]
    )
    response = np.degrees(rng.vonmises(np.angle(resultant), np.abs(resultant)))
    return np.where(rng.random(len(target)) < lapse, rng.uniform(0, 360, len(target)), response) % 360


def csv_of(**columns):
    values = np.broadcast_arrays(*columns.values())
    return to_csv(
        [dict(zip(columns, row, strict=True)) for row in zip(*(v.tolist() for v in values), strict=True)]
    )


def upload(client, content, **settings):
    fields = {
        name: value if isinstance(value, str) else json.dumps(value) for name, value in settings.items()
    }
    files = content if isinstance(content, list) else [("simulated.csv", content)]
    answer = client.post("/datasets", files=[("file", file) for file in files], data=fields)
    assert answer.status_code == 201, answer.text
    return answer.json()["id"]


def upload_trials(client, target, response, subjects=6, condition="only", **settings):
    subject = np.arange(len(target)) * subjects // len(target)
    table = csv_of(subject=subject, condition=condition, target=target, response=response)
    return upload(client, table, kind="reconstruction", **settings)


def upload_bae(client, folder):
    """The ids of the trials and of the naming counts, from the authors' files as they are."""

    def files(*names):
        return [(name, (folder / "bae2015" / name).read_bytes()) for name in names]

    wheel = {"space": "circle", "period": 360}
    trials = upload(
        client,
        files("UndelayedEstimation data.csv", "DelayedEstimation data.csv"),
        kind="reconstruction",
        columns={"target": "TargetColor"},
        difference=["ClickAngle", "TargetAngle"],
        periods={"target": 180},
        constants={"condition": ["undelayed", "delayed"]},
        **wheel,
    )
    return trials, upload(
        client, files("NamingFrequency.csv"), kind="naming", periods={"stimulus": 180}, **wheel
    )


def by_model(result, **where):
    return {fit["model"]: fit for fit in result["fits"] if where.items() <= fit.items()}
