import pyfory
from harness.adapter import Api, Codec
from model.data_classes import CLASSES, from_plain, to_plain

FIRST_TYPE_ID = 100


def set_up(library: str) -> Codec:
    if not pyfory.ENABLE_FORY_CYTHON_SERIALIZATION:
        raise ImportError("its C extension did not load")
    fory = pyfory.Fory(xlang=False, compatible=not library.endswith("+same-schema"))
    for type_id, cls in enumerate(CLASSES, FIRST_TYPE_ID):
        fory.register(cls, type_id=type_id)
    # Applications declare dataclasses directly, so conversion from and to dicts is not timed.
    return Codec(
        bytes=Api(fory.serialize, fory.deserialize), from_plain=from_plain, to_plain=to_plain
    )
