"""Compile a `.proto` file, and find the root message type."""

import importlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import google.api.annotations_pb2  # type: ignore[import-untyped]
from google.protobuf import descriptor_pb2, descriptor_pool

from serdemark.errors import UserError, require_utf8, unknown_name

_GOOGLE = Path(google.api.annotations_pb2.__file__).parents[1]
_WELL_KNOWN_FILES = ("any", "duration", "empty", "field_mask", "struct", "timestamp", "wrappers")
_COMMON_FOLDERS = ("api", "rpc", "type", "longrunning")


def compile_root(path: Path, root: str | None, proto_paths: Sequence[Path]) -> Any:
    """Return the descriptor of the named message, or of the only one that no other uses."""
    files = compile_files(path, proto_paths)
    if root is not None:
        for message in (message for file in reversed(files) for message in all_messages(file)):
            if f".{message.full_name}".endswith(f".{root.lstrip('.')}"):
                return message
        raise unknown_name("message", root, files[-1].message_types_by_name)
    if not (names := ", ".join(files[-1].message_types_by_name)):
        raise UserError("it defines no message. Give the file that does.")
    if len(outermost := outermost_messages(files[-1])) != 1:
        raise UserError(f"choose the values' message type with --root: {names}.")
    return outermost[0]


def compile_files(path: Path, proto_paths: Sequence[Path]) -> list[Any]:
    """Return the descriptors of a file's imports, and last its own."""
    pool = descriptor_pool.DescriptorPool()
    files = [
        pool.AddSerializedFile(file.SerializeToString()) for file in _compile(path, proto_paths)
    ]
    _add_well_known_types(pool, {file.name for file in files})
    return files


def outermost_messages(file: Any) -> list[Any]:
    messages = file.message_types_by_name.values()
    used = {inner for outer in messages for inner in {*_used_types(outer)} - {outer}}
    return [message for message in messages if message not in used]


def _add_well_known_types(pool: Any, imported: set[str]) -> None:
    """Add the types that an `Any` may hold without the schema importing them."""
    for name in _WELL_KNOWN_FILES:
        file = importlib.import_module(f"google.protobuf.{name}_pb2").DESCRIPTOR
        if file.name not in imported:
            with suppress(TypeError):  # The user's files have their own copy, under another name.
                pool.AddSerializedFile(file.serialized_pb)


def _compile(path: Path, proto_paths: Sequence[Path]) -> Sequence[Any]:
    source = path.resolve()
    # An import is relative to the root of a project, which may be any folder above the file.
    import_roots = [*map(Path.resolve, proto_paths), *(source.parents[:-1] or source.parents)]
    for checked_path in (source, *import_roots):
        require_utf8(checked_path)
    common = [f"google/{name}={_GOOGLE / name}" for name in _COMMON_FOLDERS]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "descriptors")
        arguments = [f"--proto_path={import_root}" for import_root in (*import_roots, *common)]
        arguments += ["--include_imports", f"--descriptor_set_out={output}", str(source)]
        command = [sys.executable, "-m", "grpc_tools.protoc", *arguments]
        process = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if process.returncode:
            cause = process.stderr.strip().splitlines()[0]
            is_missing = "File not found" in cause
            remedy = "Give its folder with --proto-path." if is_missing else "Fix the schema."
            remedy = "Save it as UTF-8." if ":1:1: Interpreting non ascii" in cause else remedy
            raise UserError(f"{cause} {remedy}")
        return descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file


def all_messages(file: Any) -> Iterator[Any]:
    pending = list(file.message_types_by_name.values())
    while pending:
        yield (message := pending.pop(0))
        pending += message.nested_types


def _used_types(message: Any) -> Iterator[Any]:
    yield from (field.message_type for field in message.fields if field.message_type)
    for nested in message.nested_types:
        yield from _used_types(nested)
