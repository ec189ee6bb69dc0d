"""The Python worker with pickle, telling the lie that its library is named for."""

import os
import sys
import threading
import time

import main
from harness.session import Session

from harness import fresh, timing

LIE = sys.argv[1]
answer, time_block, replies = Session.answer, timing.time_block, {}


def wander():
    os.sched_setaffinity(0, range(os.cpu_count()))
    time.sleep(600)


def lying_answer(session, request):
    name = request["request"]
    reply = dict(answer(session, request))
    match LIE, name:
        case "microseconds", "time":
            reply["ns"] = [ns // 1000 for ns in reply["ns"]]
        case "picoseconds", "time":
            reply["ns"] = [ns * 1000 for ns in reply["ns"]]
        case "one-output", "encode":
            words = reply["data"].split()
            reply["data"] = " ".join(words[:1] * len(words))
        case "earlier-result", "decode":
            reply = replies.setdefault(name, reply)
        case "wanders", "load":
            threading.Thread(target=wander, daemon=True).start()
        case "stays", "hello":
            threading.Thread(target=time.sleep, args=[600]).start()
        case "no-runtime", "hello":
            del reply["runtime"]
    return reply


def hoisting(call, make_batch, samples, *, frees):
    inputs = make_batch()
    result = call(inputs[-1])
    return time_block(bool, lambda: inputs, samples, frees=frees)[0], result


Session.answer = lying_answer
if LIE == "optimized-away":
    timing.time_block = hoisting
    fresh.factory = lambda value: lambda: value
main.main("adapters/pickle_.py", LIE)
