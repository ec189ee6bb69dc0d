"""Find where a reader of one schema version decodes something other than what was written."""

import json
from collections.abc import Iterator, Sequence

from serdemark.data.differences import Difference, is_same, show
from serdemark.data.schema import Alternative, Array, Field, Map, Optional, Ref, Scalar, Type
from serdemark.data.values import TICK, Value, child
from serdemark.evolution.matching import counterparts
from serdemark.evolution.versions import Version

_Symbols = tuple[dict[int, str], dict[int, str]]


class Misreadings:
    """Compares written and decoded values, in the lowered types of one format."""

    def __init__(self, writer: Version, reader: Version, format_name: str) -> None:
        self._writer, self._reader, self._format = writer, reader, format_name
        self._written, self._read = (
            version.dataset.payload(1, version.dataset.default_mode, format_name, has_unions=True)
            for version in (writer, reader)
        )
        self._matched: dict[tuple[str, str], dict[Field, Field]] = {}

    def find(self, values: Sequence[Value]) -> list[Difference]:
        """Return the first misreading of each field, among the values that a reader decoded."""
        roots = Ref(self._written.schema.root), Ref(self._read.schema.root)
        by_path: dict[str, Difference] = {}
        for sent, got in zip(self._written.values, values, strict=True):
            for difference in self._walk(roots[0], sent, roots[1], got, "", ({}, {})):
                by_path.setdefault(difference.path, difference)
        return list(by_path.values())

    def _walk(
        self, source: Type, sent: Value, target: Type, got: Value, path: str, symbols: _Symbols
    ) -> Iterator[Difference]:
        source = source.inner if isinstance(source, Optional) else source
        target = target.inner if isinstance(target, Optional) else target
        match source, sent, target, got:
            case Ref(written), dict(), Ref(read), dict():
                yield from self._record(written, sent, read, got, path)
            case Array(old), list(), Array(new), list() if len(sent) == len(got):
                for pair in zip(sent, got, strict=True):
                    yield from self._walk(old, pair[0], new, pair[1], f"{path}[]", symbols)
            case Map(old), dict(), Map(new), dict() if sent.keys() == got.keys():
                for key in sent:
                    yield from self._walk(old, sent[key], new, got[key], f"{path}{{}}", symbols)
            case _, int(), _, int() if all(symbols) and sent == got:
                if _is_different_symbol(sent, *symbols):
                    yield Difference(path, path, symbols[0][sent], symbols[1].get(got, str(got)))
            case _, None, _, _ if self._reader.is_proto and not got:
                pass
            case _ if not _is_equivalent(source, sent, target, got):
                yield Difference(path, path, show(source, sent), show(target, got))

    def _record(
        self, written: str, sent: Value, read: str, got: Value, path: str
    ) -> Iterator[Difference]:
        sources, targets = self._written.schema.records[written], self._read.schema.records[read]
        if (written, read) not in self._matched:
            by_number = self._reader.is_proto
            self._matched[written, read] = counterparts(targets, sources, by_number=by_number)
        matched = self._matched[written, read]
        for target in targets:
            value = got[target.wire]
            if source := matched.get(target):
                symbols = self._symbols(written, source, read, target)
                field_path = child(path, source.wire)
                yield from self._walk(
                    source.type, sent[source.wire], target.type, value, field_path, symbols
                )
            elif not self._is_default(target, value):
                field_path = child(path, target.wire)
                yield Difference(field_path, field_path, "no such field", show(target.type, value))
        # Dropping an unknown field is harmless, but dropping an unknown union variant is not.
        oneofs = {field.oneof for field in targets if isinstance(field, Alternative)}
        for source in (field for field in sources if field not in matched.values()):
            is_variant = isinstance(source, Alternative) and source.oneof in oneofs
            if is_variant and sent[source.wire] is not None:
                field_path = child(path, source.wire)
                yield Difference(field_path, field_path, "this shape", "none")

    def _symbols(self, written: str, source: Field, read: str, target: Field) -> _Symbols:
        if self._format != "protobuf":
            return {}, {}
        writer_symbols = self._writer.enums.get((written, source.wire), {})
        return dict(writer_symbols), dict(self._reader.enums.get((read, target.wire), {}))

    def _is_default(self, field: Field, got: Value) -> bool:
        """Whether a value is the reader's default for a field that the data lacks."""
        options = json.loads(field.avro_options)
        if "default" in options and self._format == "avro":
            decoded = got.decode("latin-1") if isinstance(got, bytes) else got
            return bool(options["default"] == decoded)
        if self._reader.is_proto:
            return not got
        return got is None and (isinstance(field.type, Optional) or field.type.kind == "any")


def _is_different_symbol(number: int, written: dict[int, str], read: dict[int, str]) -> bool:
    """Whether a number is read as another symbol, and not just a renamed or unknown one."""
    old, new = written.get(number), read.get(number)
    return old != new and (old in read.values() or new in written.values())


def _is_equivalent(source: Type, sent: Value, target: Type, got: Value) -> bool:
    match source, sent, target, got:
        case Scalar(kind="timestamp", unit=old), int(), Scalar(kind="timestamp", unit=new), int():
            return bool(sent * TICK[old] == got * TICK[new])
        case (_, bool(), _, _) | (_, _, _, bool()):
            return sent is got
        case (_, int(), _, float()) | (_, float(), _, int()):
            return bool(sent == got)
        case _, int() | float(), _, str():
            return str(sent) == got
        case _, str(), _, bytes():
            return sent.encode() == got
        case _, bytes(), _, str():
            return sent == got.encode(errors="surrogateescape")
    return is_same(sent, got)
