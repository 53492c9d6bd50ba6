"""The API reference at /docs."""

import json
import re

import requests
from playwright.sync_api import expect


def test_the_reference_shows_every_route_and_loads_nothing_from_another_host(browser, stack):
    paths, requested = stack.get("/openapi.json").json()["paths"], []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{stack.url}/docs")

        expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))

    assert [url for url in requested if not url.startswith((stack.url, "data:"))] == []


def test_the_description_gives_errors_as_they_are_sent_and_defines_all_that_it_names(stack):
    document = stack.get("/openapi.json").json()
    schemas, refused = document["components"]["schemas"], stack.post("/v1/questions", json={})

    promised = document["paths"]["/v1/questions"]["post"]["responses"]
    assert (refused.status_code, set(promised)) == (422, {"200", "202", "4XX", "5XX"})
    assert list(promised["4XX"]["content"]) == [refused.headers["content-type"]]
    assert set(schemas["Problem"]["properties"]) == set(refused.json())
    named = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(document)))
    assert named == {f"#/components/schemas/{name}" for name in schemas}


def test_every_example_in_the_reference_works_and_every_body_has_one(stack):
    paths = stack.get("/openapi.json").json()["paths"]
    watch = stack.post("/v1/watches", json={"place": "Lyon", "check": "frost"}).json()
    statuses = {}
    for path, operations in paths.items():
        for method, operation in operations.items():
            if body := operation.get("requestBody"):
                url = stack.url + path.format(id=watch["id"], name="query_weather")
                example = body["content"]["application/json"]["example"]
                statuses[method, path] = requests.request(method, url, json=example, timeout=60).status_code

    # No approval is waiting, so its example is read and then finds nothing to approve.
    assert {key: status for key, status in statuses.items() if status > 202} == {
        ("post", "/v1/approvals/{id}"): 404
    }


def test_the_reference_explains_every_field_and_parameter(stack):
    document = stack.get("/openapi.json").json()
    operations = [each for path in document["paths"].values() for each in path.values()]
    bodies = [
        each["requestBody"]["content"]["application/json"]["schema"]
        for each in operations
        if "requestBody" in each
    ]
    fields = [
        (f"{schema.get('title')}.{name}", field)
        for schema in [*document["components"]["schemas"].values(), *bodies]
        for name, field in schema.get("properties", {}).items()
    ]
    parameters = [
        (each["name"], each) for operation in operations for each in operation.get("parameters", ())
    ]

    assert sorted({name for name, each in [*fields, *parameters] if not each.get("description")}) == []
