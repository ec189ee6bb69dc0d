"""Describe a fault without the user's values, so that a run of their data can be published."""

import re

from serdemark.data.dataset import Dataset
from serdemark.data.differences import Difference
from serdemark.runner.client import LibraryError, WorkerError
from serdemark.runner.verification import LossyError

_PATH_SEGMENT = re.compile(r"\[\d+\]|[^.\[\]]+")
_EXCEPTION_TYPE = re.compile(r"[\w.:$]*(?:Error|Exception)\b")


def redacted(error: WorkerError | LossyError, dataset: Dataset) -> WorkerError | LossyError:
    """Return an error as a run may save it. A library's message and its stderr can quote input."""
    if dataset.is_public:
        return error
    if isinstance(error, LossyError):
        return LossyError([_difference(change, dataset) for change in error.changes])
    summary, _, message = (
        str(error).partition(": ")
        if isinstance(error, LibraryError)
        else (re.split("[:;]", str(error))[0], "", "")
    )
    exception_type = _EXCEPTION_TYPE.match(message)
    return WorkerError(f"{summary}: {exception_type[0]}" if exception_type else summary)


def redacted_path(path: str, dataset: Dataset) -> str:
    """Replace the keys of maps, which are data, with asterisks."""
    if dataset.is_public:
        return path
    keys = {
        field.wire
        for form in (dataset, *dataset.forms.values())
        for _, field in form.schema.fields()
    }

    def segment(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith("[") or match[0].strip('"') in keys else "*"

    return _PATH_SEGMENT.sub(segment, path)


def _difference(change: Difference, dataset: Dataset) -> Difference:
    expected, got = change.kinds or (change.expected, change.got.partition(" (")[0])
    return Difference(
        redacted_path(change.path, dataset), change.field, expected, got, change.is_rounded_time
    )
