"""The generated schema that stands in for a user's `.proto`, where it can express all of it."""

from collections.abc import Iterator, Sequence

from serdemark.data.dataset import Dataset
from serdemark.data.importers.documents import Document
from serdemark.data.importers.protobuf import wire_form
from serdemark.data.importers.protobuf.descriptors import is_map
from serdemark.data.values import from_json
from serdemark.evolution.protobuf import trees
from serdemark.evolution.protobuf.fields import (
    Descriptor,
    fields_of,
    message_pairs,
    oneof_of,
    syntax_of,
)
from serdemark.evolution.schema_pair import NoEquivalentError


def dataset(root: Descriptor, messages: Sequence[bytes], has_unions: bool) -> Dataset:
    """Return the messages as a dataset. `has_unions` is whether the library gets a `oneof`."""
    for feature in _unsupported_features(root, has_unions):
        raise NoEquivalentError(f"a generated one cannot express {feature}")
    documents = [Document(trees.parse(root, message), "", len(message)) for message in messages]
    typed = wire_form.apply_schema(root, documents, [])
    values = tuple(from_json(typed.schema, document.value) for document in typed.documents)
    return Dataset(root.name, "", "", typed.schema, values, None, messages=True)


def _unsupported_features(root: Descriptor, has_unions: bool) -> Iterator[str]:
    for _, message, _ in message_pairs(root, root):
        if syntax_of(message) != "proto3":
            yield f"the rules of {syntax_of(message)}"
        if not message.fields:
            yield f"the empty message {message.name}"
        for field in fields_of(message).values():
            if oneof_of(field) and not has_unions:
                yield f"the oneof {oneof_of(field)}"
            if is_map(field) and not wire_form.has_string_keys(field):
                yield f"the keys of the map {field.name}"
