import os
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from harness.adapter import Api, Codec


def set_up(_library: str) -> Codec:
    descriptors = Path(os.environ["SERDEMARK_READER_FILE"]).read_bytes()
    files = descriptor_pb2.FileDescriptorSet.FromString(descriptors).file
    pool = descriptor_pool.DescriptorPool()
    for file in files:
        pool.Add(file)
    descriptor = pool.FindMessageTypeByName(os.environ["SERDEMARK_MESSAGE_NAME"])
    message_class = message_factory.GetMessageClass(descriptor)

    def transcode(data: bytes) -> Any:
        message = message_class.FromString(data)
        message.DiscardUnknownFields()
        return {"data": message.SerializePartialToString()}

    return Codec(bytes=Api(lambda value: value["data"], transcode))
