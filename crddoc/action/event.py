"""Finds the commit that the change under test starts from."""

import json
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from crddoc.action.clone import Clone
from crddoc.action.inputs import PUBLIC_SERVER, server_url
from crddoc.errors import CrddocError
from crddoc.readers.yaml import dig


class Event(NamedTuple):
    name: str
    payload: Any

    def text(self, *keys: str) -> str:
        value = dig(self.payload, *keys)
        if not (value and isinstance(value, str)):
            raise CrddocError(f"the {self.name} event has no {'.'.join(keys)}: set `base`")
        return value


def _read_event() -> Event:
    name, path = os.environ.get("GITHUB_EVENT_NAME", ""), os.environ.get("GITHUB_EVENT_PATH", "")
    try:
        with open(path, "rb") as file:
            return Event(name, json.load(file))
    except (OSError, ValueError) as error:
        raise CrddocError(f"cannot read the event at GITHUB_EVENT_PATH: {error}") from None


def is_public_repository() -> bool:
    """Only if the event says so. On an enterprise's own server, "public" means all its staff."""
    if server_url() != PUBLIC_SERVER:
        return False
    try:
        return dig(_read_event().payload, "repository", "private") is False
    except CrddocError:
        return False


def base_finder(named: str) -> Callable[[Clone], str] | None:
    """How to find the base that the user named, or else the event's. None if there is none."""
    if named:
        return lambda clone: clone.merge_base_with(clone.revision(named))
    event = _read_event()
    if event.name == "merge_group":
        return lambda clone: clone.commit(event.text("merge_group", "base_sha"))
    if event.name == "push":
        # After a force push it is no ancestor, but it is still what the branch had.
        before = event.text("before")
        return (lambda clone: clone.commit(before)) if before.strip("0") else None
    if event.name.startswith("pull_request"):
        return lambda clone: _pull_request_base(clone, event)
    return None


def _pull_request_base(clone: Clone, event: Event) -> str:
    """`base.sha` is the last resort: it can be old enough to blame other people's commits."""
    author_commit = dig(event.payload, "pull_request", "head", "sha")
    parents = clone.parents()
    is_event_commit = clone.head == os.environ.get("GITHUB_SHA") != author_commit
    if event.name == "pull_request_target" and is_event_commit:
        raise CrddocError("pull_request_target checks out the base branch: run on pull_request")
    if len(parents) == 2 and (is_event_commit or parents[1] == author_commit):
        return clone.commit(parents[0])
    base = clone.merge_base_with(clone.branch(event.text("pull_request", "base", "ref")))
    if base != clone.head:
        return base
    # The pull request has been merged since, so the branch holds all of it.
    return clone.merge_base_with(clone.commit(event.text("pull_request", "base", "sha")))
