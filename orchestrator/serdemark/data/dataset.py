"""Dataset folders, and the payloads that a run makes of them."""

import hashlib
import json
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, ConfigDict, ValidationError

from serdemark import paths
from serdemark.data import avsc, tokens
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json, parse_double, required_keys
from serdemark.errors import UserError, explain, require_utf8, unknown
from serdemark.spec import Mode

_MOST_SCALED_TOKEN_BYTES = 200_000_000
"""About 100 MB as JSON, since the protocol spells strings in hex."""


class _Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str
    main_list: str | None = None
    messages: bool = False


@dataclass(frozen=True)
class Payload:
    """The values that a worker is given, one a call, in turn."""

    schema: Schema
    values: tuple[Value, ...]

    @cached_property
    def tokens(self) -> str:
        return tokens.write(self.schema, self.values)

    @cached_property
    def keys(self) -> list[Counter[str]]:
        """For each value, count the keys of the fields that no format may leave out."""
        root = Ref(self.schema.root)
        return [Counter(required_keys(self.schema, root, value)) for value in self.values]


@dataclass(frozen=True)
class Dataset:
    """With `messages`, the values themselves are what `--mode` and `--scale` act on."""

    name: str
    description: str
    avsc: str
    schema: Schema
    values: tuple[Value, ...]
    main_list: Field | None
    messages: bool = False

    @property
    def usual_mode(self) -> Mode:
        return "each" if self.messages else "whole"

    @cached_property
    def _whole(self) -> Payload:
        return Payload(self.schema, self.values)

    @cached_property
    def digest(self) -> str:
        """A hash that changes with the schema and with any value."""
        text = repr(self.schema) + self._whole.tokens
        return hashlib.sha256(text.encode()).hexdigest()

    def unsupported_reason(self, scale: int, mode: Mode) -> str | None:
        """Say why there is no payload of this scale and mode, if so."""
        if self.main_list is None and not self.messages and (scale > 1 or mode == "each"):
            return f"{self.name} has no main_list to repeat or to take items from"
        match self.main_list:
            case Field(wire=key, type=Array(item)) if mode == "each" and not isinstance(item, Ref):
                return f"mode each needs a list of records, and {self.name}'s {key} is not one"
        return None

    def payload(self, scale: int = 1, mode: Mode = "whole") -> Payload:
        """Repeat the main list `scale` times; in mode `each`, take its items as the values."""
        if scale > 1 and scale * len(self._whole.tokens) > _MOST_SCALED_TOKEN_BYTES:
            most = max(1, _MOST_SCALED_TOKEN_BYTES // len(self._whole.tokens))
            raise UserError(
                f"--scale {scale} would make {self.name} larger than a worker can be given. Give "
                f"at most {most}."
            )
        if self.messages and mode == "each":
            return Payload(self.schema, self.values * scale)
        if self.messages:
            whole = {"messages": list(self.values * scale)}
            return Payload(listed(self.schema, "messages"), (whole,))
        match self.main_list:
            case Field(wire=key, type=Array(Ref(item))) if mode == "each":
                return Payload(self.schema.rooted_at(item), tuple(self.values[0][key]) * scale)
            case Field(wire=key):
                scaled = ({**value, key: value[key] * scale} for value in self.values)
                return Payload(self.schema, tuple(scaled))
        return Payload(self.schema, self.values)


def listed(schema: Schema, key: str) -> Schema:
    """Return the schema of a record that holds a list of this schema's root."""
    name = avsc.identifier(f"{schema.root}List", {*schema.records})
    return Schema(name, {**schema.records, name: (Field(key, key, Array(Ref(schema.root)), 1),)})


def built_in() -> dict[str, Path]:
    """Return the folders of the datasets that ship with serdemark, by name."""
    found = sorted((paths.SCHEMA / "datasets").glob("*/dataset.toml"))
    return {path.parent.name: path.parent for path in found}


def find(name: str) -> Dataset:
    """Load a built-in dataset by its name, or any other by the path of its folder."""
    known = built_in()
    if name in known:
        return load(known[name])
    if Path(name).is_dir():
        return load(Path(name))
    if Path(name).is_file():
        raise UserError(f"{name} is a file, not a dataset folder. Give it with --data.")
    raise unknown("dataset", name, known)


def load(folder: Path) -> Dataset:
    """Read and check a dataset folder."""
    require_utf8(folder.resolve().name)
    with _reading(folder / "dataset.toml") as text:
        manifest = _Manifest.model_validate(tomllib.loads(text))
    with _reading(folder / "schema.avsc") as source:
        schema = avsc.parse(json.loads(source))
    with _reading(folder / "values.jsonl") as text:
        values = tuple(_values(schema, text))
        if not values:
            raise UserError("it is empty. Write one JSON value a line.")
    main_list = None
    if manifest.main_list is not None:
        lists = {
            field.wire: field
            for field in schema.records[schema.root]
            if isinstance(field.type, Array) and values[0][field.wire]
        }
        if manifest.main_list not in lists:
            raise UserError(
                f"{folder / 'dataset.toml'}: main_list must name an array in "
                f"{schema.root} that is not empty. There are: {', '.join(lists) or 'none'}."
            )
        main_list = lists[manifest.main_list]
    name, messages = folder.resolve().name, manifest.messages
    return Dataset(name, manifest.description, source, schema, values, main_list, messages)


def save(dataset: Dataset, lines: Iterable[Any], folder: Path) -> None:
    """Write the folder that `load` reads. `lines` are the values in their JSON form."""
    manifest = _Manifest(
        description=dataset.description,
        main_list=dataset.main_list.wire if dataset.main_list else None,
        messages=dataset.messages,
    )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (
        ("dataset.toml", tomli_w.dumps(manifest.model_dump(exclude_defaults=True))),
        ("schema.avsc", dataset.avsc),
        ("values.jsonl", "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)),
    ):
        (folder / name).write_text(text, encoding="utf-8")


def _values(schema: Schema, text: str) -> Iterator[Value]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield from_json(schema, json.loads(line, parse_float=parse_double))
            except json.JSONDecodeError as error:
                raise UserError(
                    f"line {number}, column {error.colno}: {error.msg}. "
                    "Write one whole JSON value a line."
                ) from error
            except UserError as error:
                raise UserError(f"line {number}: {error}") from error


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    """Yield a file's text, and put its path before any complaint about it."""
    try:
        yield path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(
            f"{path}: {error.strerror}. A dataset folder holds dataset.toml, schema.avsc and "
            "values.jsonl."
        ) from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: it is not UTF-8. Save it as UTF-8.") from error
    except ValidationError as error:
        raise UserError(f"{path}: {explain(error)}") from error
    except RecursionError as error:
        raise UserError(f"{path}: it is nested too deeply. Flatten it.") from error
    except (UserError, ValueError) as error:
        raise UserError(f"{path}: {error}") from error
