import pickle

from harness.adapter import Api, Codec, over_streams


def set_up(_library: str) -> Codec:
    return Codec(
        bytes=Api(pickle.dumps, pickle.loads), stream=over_streams(pickle.dump, pickle.load)
    )
