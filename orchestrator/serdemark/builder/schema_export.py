"""Write a dataset's `.proto` and `.avsc` with the user's names, for a team to adopt.

They describe the bytes that are measured. The files that workers compile differ in their names,
which avoid every language's reserved words.
"""

import json
import re
from pathlib import Path

from serdemark.builder import generate
from serdemark.builder.naming import Scope
from serdemark.builder.view import SchemaView
from serdemark.data import avsc, lowering
from serdemark.data.dataset import PROTOBUF_FORM, Dataset
from serdemark.data.schema import IDENTIFIER, Schema
from serdemark.errors import UserError

_PACKAGE = re.compile(rf"{IDENTIFIER.pattern}(\.{IDENTIFIER.pattern})*")
_INFERRED_ROOT = "Root"


def package_name(dataset: Dataset, package: str | None) -> str:
    """Return the package that the user chose, or else one named after the dataset."""
    if package is not None and not _PACKAGE.fullmatch(package):
        raise UserError(
            f"--package {package} is not a package name. Write it as in shop.orders.v1."
        )
    return package or Scope([], "data").claim(dataset.name).snake


def write(dataset: Dataset, package: str, target: Path) -> list[Path]:
    """Write each schema that did not come from the user, and return the paths."""
    texts = {}
    if PROTOBUF_FORM not in dataset.forms:
        # The convention for Protobuf would define its own copy of google.protobuf.Value.
        schema, _, _ = lowering.lower(dataset.form_for("protobuf").schema, (), "binary", True)
        view = _view(schema, dataset)
        context = {"schema": view, "proto_package": package}
        texts[f"{view.root.upper.lower()}.proto"] = generate.render_format("_proto3.j2", context)
    if not (form := dataset.form_for("avro")).user_schema:
        schema, _, _ = lowering.lower(form.schema, (), "avro", True, keeps_logical_types=True)
        view = _view(schema, dataset)
        document = {"type": "record", "name": view.root.name, "namespace": package} | view.avro()
        texts[f"{view.root.upper.lower()}.avsc"] = json.dumps(document, indent=2) + "\n"
    for name, text in texts.items():
        (target / name).write_text(text, encoding="utf-8")
    return [target / name for name in texts]


def _view(schema: Schema, dataset: Dataset) -> SchemaView:
    """Return a view in which an inferred root is named after the file, as in `Order`."""
    name = schema.root
    if name == _INFERRED_ROOT:
        noun = avsc.singular(dataset.name) if dataset.messages else dataset.name
        name = avsc.type_name("message" if noun == "stdin" else noun, {*schema.records})
    return SchemaView(schema, [], root_name=name)
