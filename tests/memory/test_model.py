import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, norm

from chromalex.memory.discrimination import range_match
from chromalex.memory.gaussian import GaussianCategories, posterior
from tests.memory.simulated import LINE, upload


@pytest.mark.parametrize("rule", ["peak", "density"])
def test_the_posterior_agrees_with_numerical_integration(rule):
    mean, sd, prior = np.array([0.1, 0.5, 0.8]), np.array([0.2, 0.05, 0.3]), np.array([1.0, 2.0, 0.5])
    x, stimulus = np.linspace(-2, 3, 20_001), 0.42
    parts = norm.pdf(x[:, None], stimulus, 0.1) * norm.pdf(x[:, None], mean, sd)
    weights = prior * norm.pdf(stimulus, mean, sd) * (sd if rule == "peak" else 1)
    density = parts / np.trapezoid(parts, x, axis=0) @ (weights / weights.sum())
    center = np.trapezoid(density * x, x)

    inferred = posterior(GaussianCategories.on_line(mean, sd, prior, rule), [stimulus], 0.1)
    assert inferred.density(x)[0] == pytest.approx(density, abs=1e-9)
    assert inferred.mean[0] == pytest.approx(center)
    assert inferred.sd[0] ** 2 == pytest.approx(np.trapezoid(density * (x - center) ** 2, x))


def test_full_covariances_agree_with_matrix_algebra_and_with_their_samples():
    rng = np.random.default_rng(0)
    mean, root, stimulus = rng.normal(size=(2, 3)), rng.normal(size=(2, 3, 3)), rng.normal(size=3)
    covariance = root @ root.transpose(0, 2, 1) + np.eye(3)
    weights = np.array(
        [multivariate_normal(m, c).pdf(stimulus) for m, c in zip(mean, covariance, strict=True)]
    )
    pulls = 4 * np.linalg.solve(covariance + 4 * np.eye(3), (mean - stimulus)[..., None])[..., 0]

    categories = GaussianCategories.from_covariances(mean, covariance, rule="density")
    inferred = posterior(categories, np.tile(stimulus, (20_000, 1)), 2.0)
    assert inferred.bias[0] == pytest.approx(weights @ pulls / weights.sum())
    drawn = inferred.sample(rng)
    assert drawn.mean(axis=0) == pytest.approx(inferred.mean[0], abs=0.04)
    assert drawn.var(axis=0).sum() == pytest.approx(inferred.sd[0] ** 2, rel=0.03)


places, widths = st.floats(-1e9, 1e9), st.floats(1e-9, 1e9)


@settings(max_examples=60)
@given(st.lists(st.tuples(places, widths), min_size=1, max_size=4), places, widths)
def test_a_memory_lies_between_its_stimulus_and_the_prototypes(categories, stimulus, memory_sd):
    mean, sd = np.transpose(categories)
    inferred = posterior(GaussianCategories.on_line(mean, sd), [stimulus], memory_sd)
    assert inferred.weights.sum() == pytest.approx(1)
    assert min(stimulus, *mean) - 1e-5 <= inferred.mean[0] <= max(stimulus, *mean) + 1e-5
    assert np.isfinite(inferred.sd).all()


def test_reconstruct_takes_hues_positions_and_no_categories(client, reference):
    hue = client.post(
        "/reconstruct", json={"preset": "berinmo", "stimuli": ["5GY", 0.3], "densities_at": ["5GY"]}
    ).json()
    assert hue["stimuli"] == pytest.approx([reference["spectrum"]["studies2and3"][4], 0.3], abs=1e-5)
    assert hue["applicability"][0][0] == pytest.approx(0.5, abs=0.005)
    (density,) = hue["densities"]
    assert np.sum(density["parts"], axis=0) == pytest.approx(density["posterior"])

    null = client.post("/reconstruct", json={"categories": [], "memory_sd": 2, "stimuli": [1, 7]}).json()
    assert (null["reconstruction"], null["bias"], null["posterior_sd"]) == ([1, 7], [0, 0], [2, 2])


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"preset": "english", "memory_sd": -1}, "memory_sd"),
        ({"preset": "english", "stimuli": ["5Q"]}, "5Q"),
        ({"preset": "english", "stimuli": ["5R"]}, "outside the spectrum"),
        ({"categories": LINE, "memory_sd": 1, "stimuli": ["5G"]}, "spectrum"),
        ({"categories": LINE}, "memory_sd"),
        ({"categories": LINE[:1] * 2, "memory_sd": 1}, "green"),
        ({"memory_sd": 1}, "categories"),
    ],
)
def test_bad_models_are_refused_by_name(client, body, named):
    answer = client.post("/reconstruct", json=body)
    assert answer.status_code == 422
    assert named in str(answer.json()["detail"])


def test_2afc_is_equation_16_in_both_orders(client):
    body = {"categories": [{"name": "c", "mean": 0, "sd": 1}], "memory_sd": 1, "pairs": [[1, 2]]}
    (pair,) = client.post("/simulate-2afc", json=body).json()["pairs"]
    assert pair["p_correct"] == pytest.approx(np.exp(-0.5) / (np.exp(-0.5) + np.exp(-1.5)))
    assert pair["p_reversed"] == pytest.approx(np.exp(-1) / (np.exp(-1) + 1))
    assert (pair["pair_class"], pair["class_reversed"]) == ("good", "poor")


def test_presets_class_their_pairs_and_match_as_the_paper_does(client, reference):
    presets = client.get("/presets").json()["presets"][1:]
    for preset, mse in zip(presets, reference["study3"]["as_stated_mse"], strict=True):
        result = client.post(
            "/simulate-2afc", json={"preset": preset["name"], "observed": preset["observed"]}
        ).json()
        assert [pair["pair_class"] == "across" for pair in result["pairs"]] == [False] * 4 + [True] * 4
        assert result["mse"] == pytest.approx(mse, abs=5e-6)


def test_range_matching_is_undefined_for_equal_values():
    assert np.isnan(range_match(np.array([0.3, 0.1 + 0.2]), np.array([0.6, 0.9]))).all()


def test_simulated_subjects_are_seeded_and_fit_back(client, run_job):
    body = {"preset": "himba", "similarity_scale": 12, "simulation": {"subjects": 20, "repetitions": 20}}
    first, again, other = (
        client.post("/simulate-2afc?format=csv&table=trials", json=body | {"seed": seed}).content
        for seed in (1, 1, 2)
    )
    assert first == again != other
    dataset = upload(client, first, kind="choices", space="line")
    result = run_job(
        client,
        kind="fit-choices",
        dataset=dataset,
        categories={"preset": "himba"},
        models="paper",
        by_subject=False,
    )
    fit = result["fits"][-1]
    assert (fit["model"], fit["trials"], result["verdicts"][0]["best"]["bic"]) == ("all", 6400, "all")
    assert (fit["memory_sd"], fit["similarity_scale"]) == pytest.approx((0.11, 12), rel=0.15)
