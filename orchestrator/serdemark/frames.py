"""A saved run as pandas frames. `serdemark.load` leads here."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from serdemark.analysis.summary import Summary
from serdemark.model import Manifest
from serdemark.report import export


@dataclass(frozen=True, repr=False)
class Frames:
    """The tables of `serdemark export`. Each is made when it is first used."""

    summary: Summary

    @property
    def manifest(self) -> Manifest:
        """The machine, the versions and the settings."""
        return self.summary.run.manifest

    @cached_property
    def cases(self) -> pd.DataFrame:
        """A row for each case. A figure that is not known is NaN."""
        frame = pd.DataFrame(export.cases(self.summary), columns=export.CASE_KEYS)
        return frame.astype(dict.fromkeys(export.OPTIONAL_NUMBERS, "float64"))

    @cached_property
    def samples(self) -> pd.DataFrame:
        """A row for each sample. The figures in `cases` rest on those that are `counted`."""
        keys = list(export.SAMPLE_KEYS)
        rows = (tuple(row[key] for key in keys) for row in export.samples(self.summary))
        return pd.DataFrame(rows, columns=keys).astype({"collections": "float64"})

    @cached_property
    def interop(self) -> pd.DataFrame:
        """A row for each writer and reader of a format."""
        keys, rows = export.trials(self.summary, "interop")
        return pd.DataFrame(rows, columns=keys)

    @cached_property
    def abilities(self) -> pd.DataFrame:
        """A row for each library and ability."""
        keys, rows = export.trials(self.summary, "abilities")
        return pd.DataFrame(rows, columns=keys)

    def __repr__(self) -> str:
        parts = ".cases, .samples, .interop, .abilities and .manifest"
        return f"<run {self.summary.run.folder}: see {parts}>"
