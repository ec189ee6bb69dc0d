import cbor2
from harness.adapter import Api, Codec, over_streams


def set_up(_library: str) -> Codec:
    return Codec(bytes=Api(cbor2.dumps, cbor2.loads), stream=over_streams(cbor2.dump, cbor2.load))
