import pytest
import scipy.stats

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
    assert study["table1"][3]["pam"] == pytest.approx(46_639.9, abs=0.2)  # R's cluster::pam, at k = 6
    six, eleven, _ = study["table3"]
    assert sum(eleven[index] > six[index] + 150 for index in INDICES) >= 5
    assert [len(study[f"figure{n}"]) for n in range(3, 11)] == [3, 6, 1, 1, 4, 21, 4, 6]


def test_pages_test_is_scipys_on_figure_10(client):
    study = client.get(STUDY).json()
    counts = [[row[index] for row in study["figure10"]] for index in INDICES]
    expected = scipy.stats.page_trend_test(counts, method="asymptotic")
    trend = study["trends"][0]
    assert (trend["statistic"], scipy.stats.norm.sf(trend["z"])) == pytest.approx(
        (expected.statistic, expected.pvalue)
    )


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
