import pytest

from chromalex.settings import Settings
from tests.conftest import in_process_client

JOB = {"kind": "optimize", "k": 1, "starts": 1}
ROOT = "http://127.0.0.1"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("other.example", 400),
        ("127.0.0.1.other.example", 400),
        ("[", 400),
    ],
)
def test_the_host_header_is_checked(client, host, status):
    assert client.get("/jobs", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": ROOT}, 202),
        ({"origin": "https://proxy.example", "sec-fetch-site": "same-origin"}, 202),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_other_origins_may_not_write(client, headers, status):
    assert client.post("/jobs", json=JOB, headers=headers).status_code == status


def test_beyond_loopback_a_kept_token_is_required(tmp_path):
    with in_process_client(tmp_path, host="0.0.0.0") as client:
        token = (tmp_path / "token").read_text().strip()
        assert (tmp_path / "token").stat().st_mode & 0o077 == 0
        assert client.get("/health").status_code == client.get(f"{ROOT}/health").status_code == 200
        for path in ("/api/v1/jobs", "/api/v1/datasets", "/", "/docs", "/openapi.json", "/?token=wrong"):
            assert client.get(ROOT + path).status_code == 401
        assert client.get("/jobs", headers={"authorization": "Bearer é".encode()}).status_code == 401
        for path in ("/static/%2e%2e/pyproject.toml", "/api/v1/participate/%2e%2e/jobs"):
            assert client.get(ROOT + path).status_code == 404
        assert (
            client.get("/jobs", headers={"authorization": f"Bearer {token}", "host": "lab"}).status_code
            == 200
        )
    with in_process_client(tmp_path, host="0.0.0.0") as client:
        link = client.get(f"{ROOT}/?token={token}", follow_redirects=False)
        assert (link.headers["location"], "HttpOnly" in link.headers["set-cookie"]) == ("/", True)
        assert client.post("/jobs", json=JOB).status_code == 202
        assert client.post("/jobs", json=JOB, headers={"origin": "http://other.example"}).status_code == 403


def test_opting_out_of_the_token_keeps_the_host_check(tmp_path):
    with in_process_client(tmp_path, host="0.0.0.0", no_token=True, allowed_hosts="Lab, other") as client:
        statuses = [
            client.get("/jobs", headers={"host": host}).status_code for host in ("localhost", "lab:80", "x")
        ]
        assert statuses == [200, 200, 400]


def test_a_token_that_is_set_is_required_everywhere():
    assert not Settings().needs_token
    assert Settings(token="x" * 16, no_token=True).needs_token


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_body_is_refused(client, declared):
    body = b" " * 5 * 2**20
    response = client.post(
        "/jobs", content=body if declared else iter([body]), headers={"content-type": "application/json"}
    )
    assert response.status_code == 413
    assert "too large" in response.json()["detail"].lower()


def test_the_api_docs_load_nothing_from_elsewhere(client):
    page = client.get(f"{ROOT}/docs")
    assert "swagger-ui-bundle.js" in page.text
    assert "://" not in page.text
    assert "default-src 'self'" in client.get(f"{ROOT}/").headers["content-security-policy"]
