"""Bring the documents of an older run format up to today's records."""

import re
from contextlib import suppress
from typing import Any

from serdemark.records.events import Change, Event, Problem
from serdemark.spec import language_of

_FIRST_CHANGE = re.compile(r"(.*?): gave (.*?), got back (.*?)(?:; it also changes .*)?", re.DOTALL)


def name_runtimes(manifest: Any, interop: Any) -> None:
    """Format 1 knew a benchmark's runtime by its title alone. Damage is left for the reader."""
    with suppress(LookupError, TypeError, AttributeError):
        ids = [planned["subject"] for planned in manifest["plan"]]
        ids += [own for matrix in (interop or {}).get("matrices", []) for own in matrix["parties"]]
        for own in ids:
            titles = manifest["workers"].get(language_of(own["library"]), {}).get("runtimes", {})
            names = (name for name, title in titles.items() if title == own["runtime"])
            own["runtime_name"] = next(names, own["runtime"])


def with_changes(event: Event) -> Event:
    """Format 1 kept what a lossy library changed only as a sentence."""
    if not (isinstance(event, Problem) and event.status == "lossy"):
        return event
    found = _FIRST_CHANGE.fullmatch(event.reason)
    changes = [Change(path=found[1], expected=found[2], got=found[3])] if found else []
    return event.model_copy(update={"changes": changes})
