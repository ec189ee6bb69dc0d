import ormsgpack
from harness.adapter import Api, Codec
from model.text_times import NEEDED, revive


def set_up(_library: str) -> Codec:
    # Keep timestamps as text: OPT_DATETIME_AS_TIMESTAMP_EXT writes 26.590 seconds as 26.
    decode = (lambda data: revive(ormsgpack.unpackb(data))) if NEEDED else ormsgpack.unpackb
    return Codec(bytes=Api(ormsgpack.packb, decode))
