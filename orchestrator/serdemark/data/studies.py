"""The published studies that ship with serdemark, each a data file."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from serdemark import paths
from serdemark.errors import UserError, explain, unknown_name
from serdemark.records.study import Study


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted((paths.SCHEMA / "studies").glob("*.toml"))}


def find(names: Sequence[str]) -> dict[str, Study]:
    """Load studies by name or by path. `all` stands for every built-in one."""
    known, found = built_in(), {}
    for name in (each for word in names for each in (known if word == "all" else [word])):
        if name not in known and not Path(name).is_file():
            raise unknown_name("study", name, [*known, "all"])
        path = known.get(name, Path(name))
        try:
            found[path.stem] = Study.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValueError as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise UserError(f"{path}: {cause}. See docs/studies.md.") from error
    return found


def ability_claims(names: Sequence[str]) -> dict[str, Study]:
    """Load studies, and keep only what they claim about abilities."""
    kept = {
        name: study.model_copy(update={"claims": [], "published": []})
        for name, study in find(names).items()
        if study.abilities
    }
    if names and not kept:
        raise UserError("that study claims nothing about abilities. The study `java` does.")
    return kept
