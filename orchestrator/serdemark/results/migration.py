"""Convert the documents of older run formats to the current records."""

import re
from contextlib import suppress
from typing import Any

from serdemark.records.events import Change, Event, Problem
from serdemark.spec import language_of

_FIRST_CHANGE = re.compile(r"(.*?): gave (.*?), got back (.*?)(?:; it also changes .*)?", re.DOTALL)


def name_runtimes(manifest: Any, interop: Any) -> None:
    """Add each benchmark's `runtime_name`, which format 1 lacks. The reader reports damage."""
    with suppress(LookupError, TypeError, AttributeError):
        ids = [planned["subject"] for planned in manifest["plan"]]
        for matrix in (interop or {}).get("matrices", []):
            ids += matrix["parties"]
        for benchmark_id in ids:
            worker = manifest["workers"].get(language_of(benchmark_id["library"]), {})
            titles = worker.get("runtimes", {})
            names = (name for name, title in titles.items() if title == benchmark_id["runtime"])
            benchmark_id["runtime_name"] = next(names, benchmark_id["runtime"])


def with_changes(event: Event) -> Event:
    """Add a lossy problem's `changes`, which format 1 saved only as a sentence."""
    if not (isinstance(event, Problem) and event.status == "lossy"):
        return event
    match = _FIRST_CHANGE.fullmatch(event.reason)
    changes = [Change(path=match[1], expected=match[2], got=match[3])] if match else []
    return event.model_copy(update={"changes": changes})


def with_fetch_failure(event: Event) -> Event:
    """Add a problem's `is_fetch_failure`, which formats 1 and 2 saved only as a sentence."""
    if isinstance(event, Problem) and event.reason.startswith("could not fetch "):
        return event.model_copy(update={"is_fetch_failure": True})
    return event
