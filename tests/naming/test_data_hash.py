def test_the_same_data_have_the_same_hash_whatever_their_id(client):
    example = client.get("/examples/naming").content

    def hashes():
        upload = client.post("/datasets", files={"file": ("a.csv", example)}, data={"kind": "naming"}).json()
        (language,) = upload["languages"]
        answers = [
            client.post("/assess", json={"language": language, "against": language}),
            client.post("/efficiency/system", json={"language": language}),
            client.get("/languages/wcs-1/nearest", params={"among": "upload"}),
        ]
        client.delete(f"/datasets/{upload['id']}")
        return [answer.json()["provenance"]["data_sha256"] for answer in answers]

    assert hashes() == hashes()
