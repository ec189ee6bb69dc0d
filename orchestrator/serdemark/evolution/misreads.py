"""Find where a reader of one version holds something else than a writer of the other meant."""

import json
from collections.abc import Iterator, Sequence

from serdemark.data.differences import Difference, is_same, show
from serdemark.data.schema import Alternative, Array, Field, Map, Optional, Ref, Scalar, Type
from serdemark.data.values import TICK, Value, child
from serdemark.evolution.matching import counterparts
from serdemark.evolution.versions import Version

_Symbols = tuple[dict[int, str], dict[int, str]]


class Misreadings:
    """Compares values in the types that the libraries of one format are given."""

    def __init__(self, writer: Version, reader: Version, format_name: str) -> None:
        self._writer, self._reader, self._format = writer, reader, format_name
        self._written, self._read = (
            own.dataset.payload(1, own.dataset.usual_mode, format_name, has_unions=True)
            for own in (writer, reader)
        )
        self._matched: dict[tuple[str, str], dict[Field, Field]] = {}

    def of(self, values: Sequence[Value]) -> list[Difference]:
        """Return the first misreading of each field, among the values that a reader decoded."""
        roots = Ref(self._written.schema.root), Ref(self._read.schema.root)
        found: dict[str, Difference] = {}
        for given, got in zip(self._written.values, values, strict=True):
            for own in self._walk(roots[0], given, roots[1], got, "", ({}, {})):
                found.setdefault(own.path, own)
        return list(found.values())

    def _walk(
        self, source: Type, given: Value, target: Type, got: Value, path: str, symbols: _Symbols
    ) -> Iterator[Difference]:
        source, target = (
            own.inner if isinstance(own, Optional) else own for own in (source, target)
        )
        match source, given, target, got:
            case Ref(written), dict(), Ref(read), dict():
                yield from self._record(written, given, read, got, path)
            case Array(old), list(), Array(new), list() if len(given) == len(got):
                for pair in zip(given, got, strict=True):
                    yield from self._walk(old, pair[0], new, pair[1], f"{path}[]", symbols)
            case Map(old), dict(), Map(new), dict() if given.keys() == got.keys():
                for key in given:
                    yield from self._walk(old, given[key], new, got[key], f"{path}{{}}", symbols)
            case _, int(), _, int() if all(symbols) and given == got:
                if _is_another_symbol(given, *symbols):
                    yield Difference(path, path, symbols[0][given], symbols[1].get(got, str(got)))
            case _, None, _, _ if self._reader.is_proto and not got:
                pass
            case _ if not _means_the_same(source, given, target, got):
                yield Difference(path, path, show(source, given), show(target, got))

    def _record(
        self, written: str, given: Value, read: str, got: Value, path: str
    ) -> Iterator[Difference]:
        sources, targets = self._written.schema.records[written], self._read.schema.records[read]
        if (written, read) not in self._matched:
            by_number = self._reader.is_proto
            self._matched[written, read] = counterparts(targets, sources, by_number=by_number)
        matched = self._matched[written, read]
        for target in targets:
            held = got[target.wire]
            if source := matched.get(target):
                symbols = self._symbols(written, source, read, target)
                at = child(path, source.wire)
                yield from self._walk(
                    source.type, given[source.wire], target.type, held, at, symbols
                )
            elif not self._is_default(target, held):
                at = child(path, target.wire)
                yield Difference(at, at, "no such field", show(target.type, held))
        # A field that the reader does not know is no loss to it, but a shape of a union is.
        oneofs = {own.oneof for own in targets if isinstance(own, Alternative)}
        for source in (own for own in sources if own not in matched.values()):
            is_shape = isinstance(source, Alternative) and source.oneof in oneofs
            if is_shape and given[source.wire] is not None:
                at = child(path, source.wire)
                yield Difference(at, at, "this shape", "none")

    def _symbols(self, written: str, source: Field, read: str, target: Field) -> _Symbols:
        if self._format != "protobuf":
            return {}, {}
        return (
            dict(self._writer.enums.get((written, source.wire), {})),
            dict(self._reader.enums.get((read, target.wire), {})),
        )

    def _is_default(self, field: Field, got: Value) -> bool:
        """Tell whether a value is what the reader's schema gives a field that the data lacks."""
        options = json.loads(field.avro_options)
        if "default" in options and self._format == "avro":
            return bool(
                options["default"] == (got.decode("latin-1") if isinstance(got, bytes) else got)
            )
        if self._reader.is_proto:
            return not got
        return got is None and (isinstance(field.type, Optional) or field.type.kind == "any")


def _is_another_symbol(number: int, written: dict[int, str], read: dict[int, str]) -> bool:
    """A symbol that was only renamed, or that the reader has not heard of, is not."""
    meant, taken = written.get(number), read.get(number)
    return meant != taken and (meant in read.values() or taken in written.values())


def _means_the_same(source: Type, given: Value, target: Type, got: Value) -> bool:
    match source, given, target, got:
        case Scalar(kind="timestamp", unit=old), int(), Scalar(kind="timestamp", unit=new), int():
            return bool(given * TICK[old] == got * TICK[new])
        case (_, bool(), _, _) | (_, _, _, bool()):
            return given is got
        case (_, int(), _, float()) | (_, float(), _, int()):
            return bool(given == got)
        case _, int() | float(), _, str():
            return str(given) == got
        case _, str(), _, bytes():
            return given.encode() == got
        case _, bytes(), _, str():
            return given == got.encode(errors="surrogateescape")
    return is_same(given, got)
