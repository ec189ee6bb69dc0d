"""Usage: python -m benchmarks.large_table [MEGABYTES]...

Measures `serdemark infer --sample 1000` on generated tables. The target is at most 15 s and 300 MB
for a table of 100 MB, with the time growing linearly with the size.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_MEGABYTE = 1_000_000


def write_table(path: Path, megabytes: int) -> None:
    rng = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        size = file.write("id,city,customer,day,units,price,paid,note\n")
        while size < megabytes * _MEGABYTE:
            city = rng.choice(["Zürich", "Oslo", "São Paulo", "東京"])
            day = f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
            row = (
                f'{size},{city},"Lee, {rng.randrange(10**6)}",{day},{rng.randrange(999)},'
                f"{rng.random() * 999:.2f},{rng.random() < 0.5},{rng.choice(['', 'by post'])}\n"
            )
            file.write(row)
            size += len(row.encode())


def measure(megabytes: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write_table(Path(folder, "table.csv"), megabytes)
        command = [sys.executable, "-m", "serdemark", "infer", "table.csv", "--sample", "1000"]
        start = time.monotonic()
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - start
            if status:
                sys.exit(process.communicate()[1].decode())
    return (
        f"{megabytes} MB: {seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU s, "
        f"{usage.ru_maxrss * 1024 / _MEGABYTE:.0f} MB peak memory"
    )


if __name__ == "__main__":
    for size in sys.argv[1:] or ["25", "50", "100"]:
        print(measure(int(size)), flush=True)
