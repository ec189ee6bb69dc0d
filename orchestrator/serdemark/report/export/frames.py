"""Results as pandas frames, which is what the functions of the `serdemark` package return."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from serdemark.advice.recommendation import Recommendation
from serdemark.records.manifest import Manifest
from serdemark.report.export import tables
from serdemark.report.text import comparison, memo, recommendation
from serdemark.results.comparison import Comparison
from serdemark.results.summary import Results


def _frame(table: tables.Table) -> pd.DataFrame:
    rows = (tuple(row[key] for key in table.keys) for row in table.rows)
    return pd.DataFrame(rows, columns=list(table.keys))


@dataclass(frozen=True, repr=False)
class Frames:
    """A saved run, with the tables of `serdemark export`. Each is made when it is first used."""

    results: Results

    @property
    def folder(self) -> Path:
        return self.results.run.folder

    @property
    def manifest(self) -> Manifest:
        """The machine, the versions and the settings."""
        return self.results.run.manifest

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row for each operation of each benchmark. A number that is not known is NaN."""
        frame = _frame(tables.cases(self.results))
        return frame.astype(dict.fromkeys(tables.OPTIONAL_NUMBERS, "float64"))

    @cached_property
    def samples(self) -> pd.DataFrame:
        """A row for each sample. The times in `cases` rest on those that are `counted`."""
        return _frame(tables.samples(self.results)).astype({"collections": "float64"})

    @cached_property
    def interop(self) -> pd.DataFrame:
        """A row for each writer and reader of a format."""
        return _frame(tables.interop(self.results))

    @cached_property
    def abilities(self) -> pd.DataFrame:
        """A row for each library and ability."""
        return _frame(tables.abilities(self.results))

    @cached_property
    def compression(self) -> pd.DataFrame:
        """A row for each benchmark, codec and size of a batch."""
        return _frame(tables.compression(self.results))

    @cached_property
    def load(self) -> pd.DataFrame:
        """A row for each benchmark, operation and number of threads."""
        return _frame(tables.load(self.results))

    def __repr__(self) -> str:
        return f"<run {self.folder}: see .cases, .samples, .interop, .abilities and .manifest>"


@dataclass(frozen=True, repr=False)
class Advice:
    """What `serdemark recommend` gives. Printing it gives that command's text."""

    recommendations: list[Recommendation]
    results: Results

    @cached_property
    def choices(self) -> pd.DataFrame:
        """A row for each scenario, system and format."""
        return _frame(tables.recommendations(self.recommendations, self.recommendations[0].options))

    @cached_property
    def memo(self) -> str:
        """The decision, as Markdown for a design review."""
        return memo.text(self.recommendations, self.results)

    def __repr__(self) -> str:
        return recommendation.text(self.recommendations, self.results)


@dataclass(frozen=True, repr=False)
class ComparisonFrames:
    """What `serdemark compare` finds. Printing it gives that command's text."""

    comparison: Comparison
    limit: float | None

    @cached_property
    def changes(self) -> pd.DataFrame:
        """A row for each result that both runs have, with its ratio and its verdict."""
        return _frame(tables.changes(self.comparison))

    @property
    def failed(self) -> bool:
        """Whether a result broke or is slower than the limit. With no limit, nothing fails."""
        return bool(self.comparison.failures(self.limit))

    @property
    def could_judge(self) -> bool:
        """Whether every result got a verdict. If not, `failed` being False is no pass."""
        return self.comparison.could_judge(self.limit)

    def __repr__(self) -> str:
        return comparison.text(self.comparison, self.limit)
