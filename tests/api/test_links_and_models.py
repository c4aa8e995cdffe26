from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, serve_cards


def test_links_are_added_corrected_saved_in_the_model_and_removed(api, client, site, values, work):
    new = {"name": "Shop", "columns": COLUMNS, "examples": EXAMPLES}
    sources = [{"url": serve_cards(site, products=PRODUCTS[:6])}]
    path = f"/{api('POST', '', new | {'sources': sources}, 201)['id']}"
    column = api("GET", f"{path}/examples")["columns"][0]["id"]
    run = api("PUT", f"{path}/columns/{column}/link", status=202)
    work()
    assert api("GET", f"{path}/runs/{run['id']}")["address_columns"] == {"Product link": "link"}
    examples = api("GET", f"{path}/examples")
    assert [each["link_of"] for each in examples["columns"]] == [None, column, None, None]
    api("PUT", f"{path}/examples", examples, 202)
    work()

    assert api("GET", f"{path}/model")["state"] == "none"
    assert api("POST", f"{path}/model", status=202)["state"] == "saving"
    api("GET", f"{path}/model.json", status=409)
    work()
    assert api("GET", f"{path}/model")["state"] == "ready"
    file = SimpleUploadedFile("m.json", client.get(f"/api/projects{path}/model.json").getvalue())
    other = f"/{client.post('/api/projects/apply', {'file': file}).json()['id']}"
    api("POST", f"{other}/sources", {"sources": [{"url": serve_cards(site, "/more", PRODUCTS[6:])}]}, 202)
    work()
    assert values(other) == [[r[0], site.url(f"/new/items/{n}"), *r[1:]] for n, r in enumerate(PRODUCTS[6:])]

    record = api("GET", f"{path}/records")["items"][0]
    assert site.url("/makers/0") in record["addresses"]
    choice = {"record": record["id"], "column": "Product link", "value": site.url("/makers/0")}
    api("POST", f"{path}/corrections", {"kind": "address", **choice}, 201)
    work()
    assert values(path)[0][1] == site.url("/makers/0")
    api("DELETE", f"{path}/columns/{column}/link", status=202)
    work()
    assert values(path) == PRODUCTS[:6]
