"""Load the study files, which describe published benchmarks."""

import tomllib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from serdemark import paths
from serdemark.errors import UserError, explain, unknown_name
from serdemark.records.study import Study


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted((paths.SCHEMA / "studies").glob("*.toml"))}


def find(names: Sequence[str]) -> dict[str, Study]:
    """Load studies by name or by path. `all` selects every built-in study."""
    shipped, studies = built_in(), {}
    for name in chain.from_iterable(shipped if name == "all" else [name] for name in names):
        if name not in shipped and not Path(name).is_file():
            raise unknown_name("study", name, [*shipped, "all"])
        path = shipped.get(name, Path(name))
        try:
            studies[path.stem] = Study.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise UserError(f"{path}: {cause}. See docs/studies.md.") from error
    return studies


def ability_claims(names: Sequence[str]) -> dict[str, Study]:
    """Load studies, keeping only their claims about abilities."""
    no_timings: dict[str, list[object]] = {"claims": [], "published": []}
    with_abilities = ((name, study) for name, study in find(names).items() if study.abilities)
    studies = {name: study.model_copy(update=no_timings) for name, study in with_abilities}
    if names and not studies:
        raise UserError("that study claims nothing about abilities. The study `java` does.")
    return studies
