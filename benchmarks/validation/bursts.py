"""Usage: bursts.py CPU. Keeps a CPU and the memory bus busy in bursts, about 40% of the time."""

import os
import random
import sys
import time
import zlib


def main(cpu: int) -> None:
    os.sched_setaffinity(0, {cpu})
    parent, rng, source = os.getppid(), random.Random(0), random.randbytes(32 << 20)
    target = bytearray(source)
    while os.getppid() == parent:
        end = time.monotonic() + rng.uniform(0.5, 2.5)
        while time.monotonic() < end:
            target[:] = source
            zlib.compress(source[: 1 << 18])
        time.sleep(rng.uniform(1, 3.5))


if __name__ == "__main__":
    main(int(sys.argv[1]))
