"""Compile a `.proto` file, and find the message that the values are."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import google.api.annotations_pb2  # type: ignore[import-untyped]
from google.protobuf import descriptor_pb2, descriptor_pool

from serdemark.errors import UserError, require_utf8, unknown_name

_GOOGLE = Path(google.api.annotations_pb2.__file__).parents[1]
_COMMON_FOLDERS = ("api", "rpc", "type", "longrunning")


def compile_root(path: Path, root: str | None, proto_paths: Sequence[Path]) -> Any:
    """Return the descriptor of the named message, or of the only one that no other holds."""
    pool = descriptor_pool.DescriptorPool()
    files = [pool.AddSerializedFile(own.SerializeToString()) for own in _compile(path, proto_paths)]
    if root is not None:
        every = [inner for own in reversed(files) for inner in _messages(own)]
        named = [own for own in every if f".{own.full_name}".endswith(f".{root.lstrip('.')}")]
        if not named:
            raise unknown_name("message", root, files[-1].message_types_by_name)
        return named[0]
    messages = files[-1].message_types_by_name
    held = {inner for own in messages.values() for inner in _held(own) if inner is not own}
    outermost = [message for message in messages.values() if message not in held]
    if len(outermost) != 1:
        raise UserError(f"say which message the values are with --root: {', '.join(messages)}.")
    return outermost[0]


def _compile(path: Path, proto_paths: Sequence[Path]) -> Sequence[Any]:
    source = path.resolve()
    # An import is relative to the top of a project, which may be any folder above the file.
    tops = [*(top.resolve() for top in proto_paths), *(source.parents[:-1] or source.parents)]
    for own in (source, *tops):
        require_utf8(own)
    common = [f"google/{name}={_GOOGLE / name}" for name in _COMMON_FOLDERS]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "descriptors")
        arguments = [f"--proto_path={top}" for top in (*tops, *common)]
        arguments += ["--include_imports", f"--descriptor_set_out={output}", str(source)]
        done = subprocess.run(
            [sys.executable, "-m", "grpc_tools.protoc", *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if done.returncode:
            cause = done.stderr.strip().splitlines()[0]
            is_missing = "File not found" in cause
            remedy = (
                "Give its folder with --proto-path." if is_missing else "Mend the schema there."
            )
            raise UserError(f"{cause} {remedy}")
        return descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file


def _messages(file: Any) -> Iterator[Any]:
    waiting = list(file.message_types_by_name.values())
    while waiting:
        yield (message := waiting.pop(0))
        waiting += message.nested_types


def _held(message: Any) -> Iterator[Any]:
    yield from (field.message_type for field in message.fields if field.message_type)
    for nested in message.nested_types:
        yield from _held(nested)
