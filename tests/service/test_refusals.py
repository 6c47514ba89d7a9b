"""A refusal also comes in words that can stand beside a form's field."""

import pytest


@pytest.mark.parametrize(
    ("path", "body", "field", "message"),
    [
        (
            "/simulate-2afc",
            {"pairs": [["5G"]]},
            "pairs",
            "Give two stimuli in each pair, a target and a distractor (entry 1).",
        ),
        ("/reconstruct", {"preset": "english", "memory_sd": "wide"}, "memory_sd", "Give a number."),
        ("/jobs", {"kind": "optimize", "k": 2.5}, "k", "Give a whole number."),
        ("/jobs", {"kind": "optimize", "k": 3, "seed": -1}, "seed", "This must be at least 0."),
        ("/design", {"a": "english", "b": "himba", "hues": ["5G"]}, "hues", "List at least 2."),
    ],
)
def test_a_validators_refusal_is_plain(client, path, body, field, message):
    assert client.post(path, json=body).json()["problems"] == [{"field": field, "message": message}]


@pytest.mark.parametrize(
    ("side", "detail"),
    [
        ({"id": "wcs-1", "min_chips": -1}, "a.min_chips: Input should be greater than or equal to 1."),
        ({"id": "wcs-1", "speeker": "1"}, "a.speeker: Not a known field. Check its spelling, or remove it."),
        ({"labels": [0, 1] * 165}, "a.name: Field required."),
    ],
)
def test_a_field_of_several_forms_is_refused_as_the_one_that_was_meant(client, side, detail):
    assert client.post("/compare", json={"a": side, "b": "wcs-2"}).json()["detail"] == detail


def test_text_that_is_too_short_is_not_called_empty(client):
    body = {"preset": "english", "spectrum": {"start": "7", "end": "10B"}}
    (problem,) = client.post("/reconstruct", json=body).json()["problems"]
    assert problem["reason"] == "Use at least 2 characters."


def test_an_analysis_own_refusal_is_split_at_its_field(client):
    refusal = client.post("/jobs", json={"kind": "optimize", "k": 331}).json()
    (problem,) = refusal["problems"]
    assert problem["field"] == "k" and f"k: {problem['message']}".lower() == refusal["detail"].lower()


@pytest.mark.parametrize(
    ("body", "path", "reason"),
    [
        ({"design": {"delays_ms": [500, "long"]}}, "design.delays_ms", "Give a whole number (entry 2)."),
        ({"design": {"preset": "wheel", "sectors": 7}}, "design.sectors", "7 does not divide 360."),
        ({"groups": [{}, {"texts": {"title": ""}}]}, "groups.1.texts.title", "This cannot be empty."),
        ({"groups": [{"group": "A"}, {"group": "a"}]}, "groups.1.group", "Another group is named “a”."),
    ],
)
def test_a_refusal_names_the_part_of_a_field(client, body, path, reason):
    (problem,) = client.post("/studies/preview", json={"design": {}} | body).json()["problems"]
    assert problem["path"] == path and problem["reason"].startswith(reason)
