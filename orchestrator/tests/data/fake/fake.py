"""The protocol over a library whose calls take whatever time `spend` says."""

import json
import sys
import time


class Worker:
    def __init__(self, spend):
        self.spend = spend
        self.values, self.count = "", 1

    def answer(self, request, **keys):
        words = self.values.split()
        width = len(words) // self.count
        each = [" ".join(words[at * width : (at + 1) * width]) for at in range(self.count)]
        data = ["x" + own.encode().hex() for own in each]
        match request:
            case "hello":
                clock = {"clock_cost_ns": 20, "clock_resolution_ns": 1}
                return {"protocol": 1, "runtime": "1", **clock}
            case "load":
                self.values, self.count = keys["values"], keys["count"]
                return {}
            case "encode":
                return {"data": " ".join(data), "first_ns": self.spend(1)}
            case "decode":
                values = " ".join(bytes.fromhex(own[1:]).decode() for own in keys["data"].split())
                return {"values": values, "first_ns": self.spend(1)}
            case "time" if "singly" in keys:
                return {"ns": [self.spend(1) for _ in range(keys["samples"] * keys["batch"])]}
            case "time":
                return {"ns": [self.spend(keys["batch"]) for _ in range(keys["samples"])]}
        return {"index": self.count - 1, "data": data[-1], "values": each[-1]}


def spin(calls):
    start = time.perf_counter_ns()
    while (spent := time.perf_counter_ns() - start) < 20_000 * calls:
        pass
    return spent


if __name__ == "__main__":
    worker = Worker(spin)
    for line in sys.stdin:
        print(json.dumps(worker.answer(**json.loads(line))), flush=True)
