import itertools

import numpy as np
import pytest
import scipy.stats

from chromalex.papers.jraissati_douven.models import NamingStudyResult
from chromalex.papers.jraissati_douven.trend import page_trend
from chromalex.partitions.indices import INDICES

STUDY = "/studies/jraissati-douven"


def test_the_paper_is_recomputed_offline(client, reference):
    study = client.get(STUDY).json()
    rows = {row["label"]: row for row in study["rows"]}
    assert (rows["WCS languages with six terms"]["published"], len(study["table2"])) == (15, 20)
    assert rows["Buglere: columns from unrotated to its best rotation"]["computed"] == 1
    assert 550 < rows["Six terms: random clusterings with a lower W, of 1,000 (mean)"]["computed"] < 650
    assert {row["computed"] for label, row in rows.items() if label.startswith("French")} == {None}
    for row in study["table1"]:
        best = reference["best_known_w"]["on_renotation_chips"][str(row["k"])]
        assert row["optimum"] == pytest.approx(best, abs=0.002)
        assert max(row[method] for method in ("rkk", "pso", "pam", "cec")) < best + 0.002
        assert min(row["rkk"], row["pso"]) > 0.995 * best  # only these two aim at W
    tables = NamingStudyResult.model_validate(study).tables()
    assert tables["french"]["ari"].tolist()[:2] == [0.30, study["french"]["ari"]]
    assert tables["table2_with_mean"]["ari"].iloc[-1] == study["table2_mean"]["ari"]
    assert study["table1"][3]["pam"] == pytest.approx(46_639.9, abs=0.2)  # R's cluster::pam, at k = 6
    six, eleven, _ = study["table3"]
    assert sum(eleven[index] > six[index] + 150 for index in INDICES) >= 5
    assert [len(study[f"figure{n}"]) for n in range(3, 11)] == [3, 6, 1, 1, 4, 21, 4, 6]


def figure_10(study):
    return np.array([[row[index] for row in study["figure10"]] for index in INDICES])


def test_pages_l_is_scipys_and_its_p_reorders_k_in_all_indices_at_once(client):
    study = client.get(STUDY).json()
    counts, trend = figure_10(study), study["trends"][0]
    expected = scipy.stats.permutation_test(
        [np.arange(6)],
        lambda order: scipy.stats.page_trend_test(counts[:, order], method="asymptotic").statistic,
        permutation_type="pairings",
        alternative="greater",
    )
    assert (trend["statistic"], trend["p"]) == pytest.approx((expected.statistic, expected.pvalue))
    assert trend["z"] == pytest.approx(
        scipy.stats.zmap(expected.statistic, expected.null_distribution).item()
    )
    (row,) = (row for row in study["rows"] if row["label"] == "Page's test: p")
    assert row["computed"] == trend["p"] == pytest.approx(8 / 720)


def test_pages_test_holds_its_level_over_every_order_of_k(client):
    counts = figure_10(client.get(STUDY).json())
    p = np.array([page_trend(counts[:, order]).p for order in itertools.permutations(range(6))])
    for alpha in (0.01, 0.05, 0.1):
        assert alpha / 2 < np.mean(p <= alpha) <= alpha


def test_repeating_a_block_adds_no_evidence():
    block = np.array([[2.0, 1, 3, 5, 4]])
    assert page_trend(block.repeat(6, axis=0))[1:] == pytest.approx(page_trend(block)[1:])
    assert page_trend(np.ones((6, 4)))[1:] == (1, 0)


def test_another_language_takes_the_place_of_french(sourced_client):
    keep = "Зеленый Розовый Фиолетовый Синий Коричневый Желтый Серый Оранжевый Красный Черный Белый".split()  # noqa: SIM905
    study = sourced_client.get(STUDY, params={"french": "marjieh-russian", "keep": keep}).json()
    compared = sourced_client.post(
        "/compare", json={"a": {"id": "marjieh-russian", "keep": keep}, "b": "optimum-11"}
    ).json()
    (row,) = (row for row in study["rows"] if row["label"] == "French: NMI with the solution")
    assert (row["published"], row["computed"]) == (0.57, pytest.approx(compared["nmi"]))
    assert (study["figure6"][0]["name"], len(study["trends"])) == ("Russian", 2)


def test_tables_come_as_csv(client):
    for table, rows in {
        "table1": 9,
        "table3": 3,
        "chips": 330,
        "figure7": 4 * 330,
        "figure8": 21 * 40,
    }.items():
        assert len(client.get(STUDY, params={"format": "csv", "table": table}).text.splitlines()) == 1 + rows
