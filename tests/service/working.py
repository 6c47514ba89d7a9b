"""A request that succeeds, for every operation of the API."""

import re

from tests.experiments.participant import SimulatedParticipant
from tests.experiments.test_api import HUE_PAIRS, create
from tests.experiments.test_recruitment import PID, PROLIFIC, enroll
from tests.experiments.test_study_fits import TINY
from tests.servers import finished_job
from tests.service.test_kills import FIT, LANGUAGE, REQUESTS, WHEEL


def make_study(client):
    groups = [{"group": name, "recruitment": each} for name, each in (("A", PROLIFIC), ("B", {}))]
    study = client.post("/studies", json={"design": TINY | {"show_bias": True}, "groups": groups}).json()
    return study, [enroll(client, group, PID) for group in study["groups"]][-1]


def make_choosers(client):
    """Gives two experiments that can be tested for an interaction."""
    pairs = [[*pair, name] for pair, name in zip(HUE_PAIRS, "za", strict=True)]
    groups = [create(client, preset="choice", pairs=pairs, group=name, choice_repetitions=3) for name in "xy"]
    for seed in range(6):
        SimulatedParticipant(groups[seed % 2], seed).take_part(client)
    return groups


def working_request(label, made):
    """Gives the path's parameters, the query and the body, of which `made` holds what must be stored."""
    path = label.partition(" /api/v1")[2]
    given = made["paths"].get(path.split("/")[1], {}) | made["paths"].get(path, {})
    in_path = {name: given[name] for name in re.findall(r"{(\w+)}", path)}
    return in_path, made["queries"].get(path, {}), made["bodies"].get(path, {})


def prepare(client, source_data):
    """Adds what is needed to a home that holds the examples and the public data."""
    (study, participant), (first, second) = make_study(client), make_choosers(client)
    closed, _ = make_study(client)
    for group in closed["groups"]:
        client.patch(f"/experiments/{group['id']}", json={"open": False}).raise_for_status()
    job = finished_job(client, kind="optimize", k=3)
    bundle = {"file": client.get(f"/jobs/{job['id']}?format=bundle").content}
    repeat = client.post("/bundles/repeat", files=bundle).json()
    upload = {"file": [client.get("/examples/wheel-trials").content], "period": 360}
    dataset = client.post("/datasets", files={"file": upload["file"][0]}, data={"period": 360}).json()
    drawn = {"kind": "optimize", "result": job["result"]}
    session = {"link": study["groups"][1]["link"], "key": participant.key, "trial": 0}
    paths = {
        "languages": {"id": LANGUAGE},
        "jobs": {"id": repeat["id"], "name": "bundle.chromalex.zip"},
        "datasets": {"id": dataset["id"], "position": 0},
        "examples": {"name": "points"},
        "sources": {"name": "bae"},
        "studies": {"id": study["id"]},
        "/studies/{id}/recruits": {"id": closed["id"]},
        "experiments": {"id": study["groups"][1]["id"], "participant": 1},
        # Not the participant's, which a random change could close or give a recruiting site.
        "/experiments/{id}": {"id": second["id"]},
        "/experiments/{id}/interaction": {"id": first["id"]},
        "participate": session,
    }
    bodies = {
        "/reconstruct": {"preset": "english"},
        "/simulate-2afc": {"preset": "english"},
        "/assess": {"language": LANGUAGE},
        "/compare": {"a": LANGUAGE, "b": "wcs-16"},
        "/efficiency": {"languages": [LANGUAGE, "wcs-16"]},
        "/efficiency/system": {"language": LANGUAGE},
        "/predict": {"language": LANGUAGE},
        "/design": {"a": "marjieh-russian", "b": "marjieh-english"},
        "/wheel-plan": {"a": WHEEL, "b": f"{WHEEL}-grue"},
        "/fit-preview": {"kind": "fit", **FIT},
        "/jobs": {"kind": "optimize", **REQUESTS["optimize"]},
        "/jobs/{id}": {"title": "Pilot"},
        "/bundles/open": bundle,
        "/bundles/repeat": bundle,
        "/figures": drawn | {"figures": [{}]},
        "/figures/export": drawn,
        "/datasets": upload,
        "/datasets/preview": upload,
        "/datasets/{id}": {"name": "Pilot"},
        "/sources": {"file": [(source_data / "cibelli2016" / "S1Data.mat").read_bytes()]},
        "/studies": {"design": TINY},
        "/studies/preview": {"design": TINY},
        "/studies/{id}": {"name": "Pilot"},
        "/studies/{id}/groups": {"group": "C"},
        "/studies/{id}/withdrawals": {"outside_id": PID},
        "/studies/{id}/fit": {"groups": ["A", "B"]},
        "/experiments": TINY,
        "/experiments/preview": TINY,
        "/participate/{link}/sessions/{key}/trials/{trial}": {"step": 0},
    }
    queries = {"/experiments/{id}/interaction": {"other": second["id"]}}
    return {"paths": paths, "queries": queries, "bodies": bodies}
