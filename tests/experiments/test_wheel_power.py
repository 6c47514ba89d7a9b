"""The power of a study on the wheel, by simulation through its finding."""

import numpy as np
import pytest

import chromalex as cx
from chromalex.errors import InputError
from chromalex.experiments import Assumptions, wheel_plan, wheel_power
from chromalex.experiments.simulation.analysis import advantages, weigh
from chromalex.experiments.simulation.people import USUAL_PEOPLE, Cell, Session, simulate_group
from chromalex.experiments.simulation.plan import WheelPlan
from chromalex.memory.findings.patterns import Patterns
from tests.experiments.rememberers import BAE, FOUR_TERMS, Rememberers, typed, usual_finding
from tests.memory.real import bae

SIX, FOUR = typed(BAE), typed(FOUR_TERMS)
SHORT = {"design": {"delays_ms": [3000], "naming_count": 36}, "subjects": [12], "simulations": 10}


def test_the_simulation_finds_what_a_fit_of_the_same_answers_does():
    design = {"set_sizes": [1, 2], "delays_ms": [900], "repetitions": 2}
    session, rng = WheelPlan.of(SIX, FOUR, design, USUAL_PEOPLE).session, np.random.default_rng(0)
    turned = {term: (mean + 20, sd) for term, (mean, sd) in BAE.items()}
    groups = [Rememberers(terms).group(session, 8, np.zeros(360), rng) for terms in (BAE, turned)]
    quick = advantages(
        [weigh(name, group, 8, session, 0.95) for name, group in zip("AB", groups, strict=True)]
    )
    usual = usual_finding(session, groups)
    assert (quick.answer, quick.placed.rank, "all") == (usual.answer, usual.rank, usual.condition)
    width = usual.upper - usual.lower
    assert np.degrees(quick.weaker) == pytest.approx(
        (usual.effect, usual.lower, usual.upper), abs=0.03 * width
    )


def test_a_simulated_study_is_found_and_can_be_set_up_as_planned(client, run_job):
    result = run_job(client, kind="wheel-power", a=SIX, b=FOUR, other_bias=0, **SHORT)
    (cell,) = result["cells"]
    assert cell["lower"] < 0.8 <= cell["power"] and cell["false_yes"] == 0 < cell["false_yes_upper"]
    groups = client.post("/studies", json=result["study"]).json()["groups"]
    assert [(each["outline"]["capacity"], each["outline"]["trials"]) for each in groups] == [
        (12, result["trials"])
    ] * 2
    again = wheel_power(SIX, FOUR, assumptions=Assumptions(other_bias=0), **SHORT)
    assert again.cells[0].model_dump() == cell


def test_categories_that_do_nothing_are_not_found():
    result = wheel_power(SIX, FOUR, assumptions=Assumptions(category_weight=0), **SHORT)
    assert (result.cells[0].power, result.subjects_needed, result.correlation) == (0, None, None)


def test_the_default_people_are_like_those_of_bae(source_data):
    """A fit to their delayed trials has a memory SD of 13.4°, and 3.7° that follow the categories."""
    categories = WheelPlan.of(bae(source_data)[1], SIX, None, USUAL_PEOPLE).speakers[0].named.categories
    session = Session([Cell("delayed", 900, np.arange(360)[:, None])], np.arange(0, 360, 5))
    group = simulate_group(session, categories, USUAL_PEOPLE, np.zeros(360), 600, np.random.default_rng(0))
    ((_, evidence),) = weigh("A", group, 600, session, 0.95)
    following = (
        Patterns(evidence.trials, evidence.noise.value[0]).of(categories) @ evidence.beyond_drift.value
    )
    assert np.degrees([np.exp(evidence.noise.value[0]), following]) == pytest.approx([13.4, 3.66], rel=0.08)


def test_naming_of_the_chips_gives_nearly_the_categories_that_were_measured_on_the_wheel(source_data):
    english = cx.read_naming(source_data / "marjieh2024" / "export_gb_color.csv")
    plan = wheel_plan(english, SIX, names=[None, "Himba"])
    assert [group["group"] for group in plan.study["groups"]] == [plan.groups[0].group, "Himba"]
    found = {each.name.lower(): each.mean for each in plan.groups[0].categories}
    assert all(abs(found[term] - BAE[term][0]) < 15 for term in ("pink", "orange", "green", "blue", "purple"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"design": {"naming": None}}, "design: this needs memory trials on the CIELAB wheel"),
        ({"design": {"set_size": 3}}, "design: set_size: Not a known field"),
        ({"design": {"repetitions": 50}}, "the limit is 3,000"),
        ({"subjects": [1000]}, "subjects: at 301 trials each, a group can have 664"),
        ({"subjects": [600], "simulations": 10_000}, "simulations: at these sizes, the most is"),
        ({"b": FOUR[:1]}, "b: give two or more categories"),
        ({"b": "english"}, "b: give naming data"),
    ],
)
def test_what_could_not_be_run_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        wheel_power(**{"a": SIX, "b": FOUR} | changes)
