"""Helpers for acting as a page does, without a browser."""

import base64
import time

import numpy as np


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response, status=400):
    assert response.status_code == status, response.text
    return response.json()["error"]


def upload(api, route, name, content):
    headers = {"Content-Type": "application/octet-stream"}
    return api.post(route, params={"name": name}, content=content, headers=headers)


def configure(api, bench, **changes):
    settings = ok(api.get(f"bench/{bench}/state"))["run"]["settings"]
    return api.post(f"bench/{bench}/settings", json=settings | changes)


def state_when(api, bench, condition):
    deadline = time.monotonic() + 600
    while not condition(state := ok(api.get(f"bench/{bench}/state"))):
        assert time.monotonic() < deadline, state["status"]
        time.sleep(0.1)
    return state


def is_over(state):
    return state["status"] in ("finished", "failed")


def trained(api, bench):
    ok(api.post(f"bench/{bench}/pace", json={"pace": "full"}))
    ok(api.post(f"bench/{bench}/train"))
    return state_when(api, bench, is_over)


def pixels(pictures):
    shape = [pictures[axis] for axis in ("count", "height", "width", "channels")]
    return np.frombuffer(base64.b64decode(pictures["data"]), np.uint8).reshape(shape)
