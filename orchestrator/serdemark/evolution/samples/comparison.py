"""Compare a sample's values with what a reader of the other sample's types decoded."""

from collections.abc import Iterator
from functools import cache

from serdemark.data.differences import is_same, show
from serdemark.data.schema import ANY, Array, Map, Optional, Ref, Scalar, Schema, Type
from serdemark.data.tokens import UnexpectedValue
from serdemark.data.values import TICK, Value, child
from serdemark.evolution.samples.changes import counterparts, type_text
from serdemark.evolution.verdicts import Finding, format_value, misread

_counterparts = cache(counterparts)


class Comparison:
    """Compares values of the types that the two samples have in one format."""

    def __init__(self, writer: Schema, reader: Schema) -> None:
        self._writer, self._reader = writer, reader

    def compare(self, sent: Value, read: Value) -> Iterator[Finding]:
        return self._compare(Ref(self._writer.root), sent, Ref(self._reader.root), read, "")

    def _compare(
        self, source: Type, sent: Value, target: Type, read: Value, path: str
    ) -> Iterator[Finding]:
        may_be_null = isinstance(target, Optional) or target == ANY
        source, target = (
            type_.inner if isinstance(type_, Optional) else type_ for type_ in (source, target)
        )
        match source, sent, target, read:
            case Ref(written), dict(), Ref(expected), dict():
                yield from self._compare_record(written, sent, expected, read, path)
            case Array(sent_type), list(), Array(read_type), list() if len(sent) == len(read):
                for sent_item, read_item in zip(sent, read, strict=True):
                    yield from self._compare(
                        sent_type, sent_item, read_type, read_item, f"{path}[]"
                    )
            case Map(sent_type), dict(), Map(read_type), dict() if sent.keys() == read.keys():
                for key in sent:
                    yield from self._compare(
                        sent_type, sent[key], read_type, read[key], f"{path}{{}}"
                    )
            case _, int() | float(), _, UnexpectedValue(text) if _is_number(
                target
            ) and text == format_value(sent):
                pass  # An untyped reader keeps a fraction where the sample had only integers.
            case _, None, _, None | UnexpectedValue() if not may_be_null:
                yield Finding("silently wrong", path, _ABSENT)
            case _, _, _, UnexpectedValue():
                value, expected = _describe(source, sent), type_text(target)
                detail = f"The reader's type is {expected}, but it accepts {value} with no error."
                yield Finding("silently wrong", path, detail)
            case _ if not _is_equivalent(source, sent, target, read):
                yield misread(path, _describe(source, sent), _describe(target, read))

    def _compare_record(
        self, written: str, sent: Value, expected: str, read: Value, path: str
    ) -> Iterator[Finding]:
        targets = self._reader.records[expected]
        sources = _counterparts(targets, self._writer.records[written])
        for target in targets:
            source = sources.get(target)
            field_path = child(path, (source or target).wire)
            source_type, value = (source.type, sent[source.wire]) if source else (ANY, None)
            for finding in self._compare(
                source_type, value, target.type, read[target.wire], field_path
            ):
                if source and source.wire != target.wire:
                    finding = finding._replace(
                        detail=f"The reader looks for {target.wire}, so the value is lost."
                    )
                yield finding


_ABSENT = "It can be null or absent, which the reader's sample never is, and no error is raised."


def _describe(type_: Type, value: Value) -> str:
    if value is None:
        return "a null or absent value"
    return show(type_, value) if type_.kind == "timestamp" else format_value(value)


def _is_number(type_: Type) -> bool:
    return type_text(type_) in ("integer", "number")


def _is_equivalent(source: Type, sent: Value, target: Type, read: Value) -> bool:
    match source, sent, target, read:
        case Scalar(kind="timestamp", unit=sent_unit), int(), Scalar(
            kind="timestamp", unit=read_unit
        ), int():
            return bool(sent * TICK[sent_unit] == read * TICK[read_unit])
        case (_, bool(), _, _) | (_, _, _, bool()):
            return sent is read
        case (_, int(), _, float()) | (_, float(), _, int()):
            return bool(sent == read)
        case _, int() | float(), _, str():
            return str(sent) == read
    return is_same(sent, read)
