"""The protocol over a library whose calls take whatever time `spend` says."""

import json
import sys
import time


class Worker:
    def __init__(self, spend):
        self.spend = spend
        self.values = ""

    def answer(self, request, **keys):
        data = "x" + self.values.encode().hex()
        match request:
            case "hello":
                clock = {"clock_cost_ns": 20, "clock_resolution_ns": 1}
                return {"protocol": 1, "runtime": "1", **clock}
            case "load":
                self.values = keys["values"]
                return {}
            case "encode":
                return {"data": data, "first_ns": self.spend(1)}
            case "decode":
                values = bytes.fromhex(keys["data"][1:]).decode()
                return {"values": values, "first_ns": self.spend(1)}
            case "time":
                return {"ns": [self.spend(keys["batch"]) for _ in range(keys["samples"])]}
        return {"index": 0, "data": data, "values": self.values}


def spin(calls):
    start = time.perf_counter_ns()
    while (spent := time.perf_counter_ns() - start) < 20_000 * calls:
        pass
    return spent


if __name__ == "__main__":
    worker = Worker(spin)
    for line in sys.stdin:
        print(json.dumps(worker.answer(**json.loads(line))), flush=True)
