"""Datasets, their folder format, and the payloads that a run derives from them."""

import hashlib
import json
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import BaseModel, PositiveInt, ValidationError

from serdemark import paths
from serdemark.data import avsc, lowering, tagged, tokens
from serdemark.data.schema import Array, Field, Ref, Schema
from serdemark.data.values import Value, from_json, parse_double, required_keys
from serdemark.data.wire_formats import SCHEMALESS_CONVENTIONS, wire_format
from serdemark.errors import UserError, explain, require_utf8, unknown_name
from serdemark.spec import Mode

_MAX_SCALED_TOKEN_BYTES = 200_000_000
"""About 100 MB as JSON, since the protocol encodes strings as hex."""
_FORMS = UNIONS_FORM, PROTOBUF_FORM = "unions", "protobuf"
_STRETCHES = "stretches.jsonl"


class _Manifest(BaseModel, extra="forbid"):
    description: str
    main_list: str | None = None
    messages: bool = False
    gaps: tuple[PositiveInt, ...] = ()
    public: bool = False


@dataclass(frozen=True)
class UserSchema:
    """The user's schema for one wire format. `read` decodes a message to its canonical form."""

    format: str
    read: Callable[[bytes], Value]


@dataclass(frozen=True)
class Payload:
    """The values that a worker cycles through, one per call.

    If the bytes must conform to the user's schema, `original` is the dataset that has it.
    """

    schema: Schema
    values: tuple[Value, ...]
    has_unions_as_fields: bool = False
    original: "Dataset | None" = None

    @cached_property
    def tokens(self) -> str:
        return tokens.encode(self.schema, self.values)

    @cached_property
    def keys(self) -> list[Counter[str]]:
        """For each value, the counts of the field keys that no format may omit."""
        root = Ref(self.schema.root)
        return [Counter(required_keys(self.schema, root, value)) for value in self.values]


@dataclass(frozen=True)
class Dataset:
    """A schema and its values.

    `--mode` and `--scale` act on the values themselves if `messages` is set, and otherwise on
    `main_list`. `forms` has the same data as the users of particular formats would model it.
    If the values are a sample, `stretches` has consecutive messages to compress in batches, and
    `gaps` the index of each of those that did not directly follow its predecessor in the user's
    file. `lines` has the JSON of the values and then of the stretches.
    """

    name: str
    description: str
    avsc: str
    schema: Schema
    values: tuple[Value, ...]
    main_list: Field | None
    messages: bool = False
    forms: Mapping[str, "Dataset"] = field(default_factory=dict)
    user_schema: UserSchema | None = None
    lines: tuple[Any, ...] = ()
    stretches: tuple[Value, ...] = ()
    gaps: tuple[int, ...] = ()
    is_public: bool = False
    """Whether a saved run may quote its values."""

    @property
    def default_mode(self) -> Mode:
        return "each" if self.messages else "whole"

    @cached_property
    def _base_payload(self) -> Payload:
        """The unscaled values, lowered to types that the protocol can encode."""
        return Payload(*lowering.lower(self.schema, self.values, "binary", has_unions=False))

    @cached_property
    def digest(self) -> str:
        """A hash that changes with the schema and with any value."""
        text = repr(self.schema) + self._base_payload.tokens
        text += "".join(form.digest for _, form in sorted(self.forms.items()))
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def consecutive(self) -> "Dataset":
        """The dataset whose values `batches` divides: this one, unless it has stretches."""
        if not self.stretches:
            return self
        forms = {name: form.consecutive for name, form in self.forms.items()}
        return replace(self, values=self.stretches, stretches=(), forms=forms)

    def batches(self, size: int) -> list[slice]:
        """Divide the messages into batches of consecutive ones, dropping any remainder."""
        count = len(self.consecutive.values)
        spans = pairwise(sorted({0, count, *(min(gap, count) for gap in self.gaps)}))
        starts = (start for first, end in spans for start in range(first, end - size + 1, size))
        return [slice(start, start + size) for start in starts]

    def form_for(self, format_name: str) -> "Dataset":
        """Return the form of this dataset that the libraries of a wire format receive."""
        if wire_format(format_name).convention in SCHEMALESS_CONVENTIONS:
            return self
        return self.forms.get(format_name) or self.forms.get(UNIONS_FORM, self)

    def unsupported_reason(self, scale: int, mode: Mode) -> str | None:
        """Return why there is no payload of this scale and mode, or None if there is one."""
        if self.main_list is None and not self.messages and (scale > 1 or mode == "each"):
            return f"{self.name} has no main_list to repeat or to take items from"
        match self.main_list:
            case Field(wire=key, type=Array(item)) if mode == "each" and not isinstance(item, Ref):
                return f"mode each needs a list of records, and {self.name}'s {key} is not one"
        return None

    def payload(
        self, scale: int = 1, mode: Mode = "whole", format_name: str = "", has_unions: bool = False
    ) -> Payload:
        """Return the payload for a format's libraries. May raise `UnrepresentableError`."""
        form = self.form_for(format_name)
        key = scale, mode, wire_format(format_name).convention, has_unions
        if key not in form._payloads:
            scaled = form._scaled_payload(scale, mode)
            lowered = lowering.lower(scaled.schema, scaled.values, *key[2:])
            is_unmodified = scale == 1 and mode == form.default_mode
            user_schema = form.user_schema if is_unmodified else None
            is_checked = user_schema and user_schema.format == format_name
            payload = Payload(*lowered, original=form if is_checked else None)
            # Most formats get identical payloads. Sharing one encodes its tokens only once.
            duplicates = (cached for cached in form._payloads.values() if cached == payload)
            form._payloads[key] = next(duplicates, payload)
        return form._payloads[key]

    @cached_property
    def _payloads(self) -> dict[object, Payload]:
        return {}

    def _scaled_payload(self, scale: int, mode: Mode) -> Payload:
        """Repeat the main list `scale` times; in mode `each`, take its items as the values."""
        if scale > 1 and scale * len(self._base_payload.tokens) > _MAX_SCALED_TOKEN_BYTES:
            max_scale = max(1, _MAX_SCALED_TOKEN_BYTES // len(self._base_payload.tokens))
            raise UserError(
                f"--scale {scale} would make {self.name} larger than a worker can be given. Give "
                f"at most {max_scale}."
            )
        if self.messages and mode == "each":
            return Payload(self.schema, self.values * scale)
        if self.messages:
            wrapper = {"messages": list(self.values * scale)}
            return Payload(list_schema(self.schema, "messages"), (wrapper,))
        match self.main_list:
            case Field(wire=key, type=Array(Ref(item))) if mode == "each":
                return Payload(self.schema.rooted_at(item), tuple(self.values[0][key]) * scale)
            case Field(wire=key):
                scaled = ({**value, key: value[key] * scale} for value in self.values)
                return Payload(self.schema, tuple(scaled))
        return Payload(self.schema, self.values)


def with_flat_form(nested: Dataset) -> Dataset:
    """Return a dataset of tagged objects as JSON has them, with this one as its form for unions."""
    schema, count = tagged.flatten(nested.schema), len(nested.values)
    values = tuple(from_json(schema, line) for line in nested.lines)
    fields = {field.wire: field for field in schema.records[schema.root]}
    return replace(
        nested,
        schema=schema,
        values=values[:count],
        stretches=values[count:],
        main_list=nested.main_list and fields[nested.main_list.wire],
        forms={UNIONS_FORM: nested},
    )


def list_schema(schema: Schema, key: str) -> Schema:
    """Return the schema of a record whose only field is a list of this schema's root."""
    name = avsc.identifier(f"{schema.root}List", {*schema.records})
    return Schema(name, {**schema.records, name: (Field(key, key, Array(Ref(schema.root)), 1),)})


def built_in() -> dict[str, Path]:
    """Return the folders of the datasets that ship with serdemark, by name."""
    manifests = sorted((paths.SCHEMA / "datasets").glob("*/dataset.toml"))
    return {path.parent.name: path.parent for path in manifests}


def find(name: str) -> Dataset:
    """Load a built-in dataset by its name, or any other by the path of its folder."""
    folders = built_in()
    if name in folders:
        return load(folders[name])
    if Path(name).is_dir():
        return load(Path(name))
    if Path(name).is_file():
        raise UserError(f"{name} is a file, not a dataset folder. Give it with --data.")
    raise unknown_name("dataset", name, folders)


def load(folder: Path) -> Dataset:
    """Read and validate a dataset folder."""
    require_utf8(folder.resolve().name)
    with _read_with_context(folder / "dataset.toml") as text:
        manifest = _Manifest.model_validate(tomllib.loads(text))
    with _read_with_context(folder / "schema.avsc") as schema_text:
        schema = avsc.parse(json.loads(schema_text))
    with _read_with_context(folder / "values.jsonl") as text:
        lines, values = _parse_values(schema, text)
    stretch_lines: tuple[Any, ...] = ()
    stretches: tuple[Value, ...] = ()
    if (folder / _STRETCHES).exists():
        with _read_with_context(folder / _STRETCHES) as text:
            stretch_lines, stretches = _parse_values(schema, text)
    main_list = None
    if manifest.main_list is not None:
        arrays = (field for field in schema.records[schema.root] if isinstance(field.type, Array))
        lists = {member.wire: member for member in arrays if values[0][member.wire]}
        if manifest.main_list not in lists:
            raise UserError(
                f"{folder / 'dataset.toml'}: main_list must name an array in "
                f"{schema.root} that is not empty. There are: {', '.join(lists) or 'none'}."
            )
        main_list = lists[manifest.main_list]
    name, description, messages = folder.resolve().name, manifest.description, manifest.messages
    present = filter(lambda form: (folder / form / "dataset.toml").exists(), _FORMS)
    forms = {form: replace(load(folder / form), name=name) for form in present}
    dataset = Dataset(name, description, schema_text, schema, values, main_list, messages, forms)
    is_shipped = folder.resolve().is_relative_to(paths.SCHEMA.resolve())
    dataset = replace(
        dataset,
        lines=lines + stretch_lines,
        stretches=stretches,
        gaps=manifest.gaps,
        is_public=manifest.public or is_shipped,
    )
    return with_flat_form(dataset) if tagged.has_cases(schema) else dataset


def save(dataset: Dataset, folder: Path) -> None:
    """Write an imported dataset as a folder that `load` can read."""
    manifest = _Manifest(
        description=dataset.description,
        main_list=dataset.main_list.wire if dataset.main_list else None,
        messages=dataset.messages,
        gaps=dataset.gaps,
    )
    lines = [json.dumps(line, ensure_ascii=False) + "\n" for line in dataset.lines]
    count = len(dataset.values)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in (
        ("dataset.toml", tomli_w.dumps(manifest.model_dump(exclude_defaults=True))),
        ("schema.avsc", dataset.avsc),
        ("values.jsonl", "".join(lines[:count])),
        (_STRETCHES, "".join(lines[count:])),
    ):
        if text:
            (folder / name).write_text(text, encoding="utf-8")
    if PROTOBUF_FORM in dataset.forms:  # `load` derives the form for unions.
        save(dataset.forms[PROTOBUF_FORM], folder / PROTOBUF_FORM)


def _parse_values(schema: Schema, text: str) -> tuple[tuple[Any, ...], tuple[Value, ...]]:
    """Return the JSON of each line, and its canonical form."""
    nodes, values, has_cases = [], [], tagged.has_cases(schema)
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                nodes.append(node := json.loads(line, parse_float=parse_double))
                values.append(from_json(schema, tagged.nest(schema, node) if has_cases else node))
            except json.JSONDecodeError as error:
                raise UserError(
                    f"line {number}, column {error.colno}: {error.msg}. "
                    "Write one whole JSON value a line."
                ) from error
            except UserError as error:
                raise UserError(f"line {number}: {error}") from error
    if not values:
        raise UserError("it is empty. Write one JSON value a line.")
    return tuple(nodes), tuple(values)


@contextmanager
def _read_with_context(path: Path) -> Iterator[str]:
    """Yield a file's text, and prefix any error about it with its path."""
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
