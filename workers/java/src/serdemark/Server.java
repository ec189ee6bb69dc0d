package serdemark;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;

/** Answers the driver's requests. docs/protocol.md describes them. */
final class Server {
  private final Jvm jvm = new Jvm();
  private final Map<String, Threads> threadsByOperation = new HashMap<>();
  private Session<?> session;

  Reply answer(Request request) {
    try {
      return switch (request.text("request")) {
        case "hello" -> hello();
        case "load" -> load(request);
        case "encode" -> session.encode(request.flag("hold"));
        case "decode" -> session.decode(new TokenReader(request.text("data")), request.flag("overwrite"));
        case "time" ->
            time(operationOf(request), request.number("samples"), request.number("batch"), request.flag("singly"));
        case "concurrent" -> threadsOf(request).run(request.number("batch"), request.number("ms"));
        case "last" -> last(request);
        case "count" -> count(operationOf(request), request.number("calls"));
        case "fixture" -> session.fixture(request.text("name"));
        case "collect" -> collect();
        default -> throw new UnsupportedOperationException("unknown request " + request.text("request"));
      };
    } catch (Exception | LinkageError | VirtualMachineError error) {
      var trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      return new Reply().add("error", describe(error)).add("trace", trace.toString());
    }
  }

  private static String describe(Throwable error) {
    String cause = error.getCause() == null ? "" : " Caused by " + describe(error.getCause());
    return error.getClass().getSimpleName() + ": " + error.getMessage() + cause;
  }

  private static Reply hello() {
    return new Reply()
        .add("protocol", 1)
        .add("runtime", System.getProperty("java.version").split("-")[0])
        .add("clock_cost_ns", Clock.cost())
        .add("clock_resolution_ns", Clock.resolution())
        .add("headroom_bytes", Jvm.HEADROOM);
  }

  private Reply load(Request request) {
    if (request.text("gc").equals("excluded")) {
      jvm.releaseArchiveRegion();
    }
    session = Libraries.start(request.text("library"));
    session.load(request.text("api"), request.number("count"), new TokenReader(request.text("values")));
    return new Reply();
  }

  private Reply time(Operation<?, ?> operation, int samples, int batch, boolean singly) throws Exception {
    long[] times = new long[singly ? samples * batch : samples];
    long collections = jvm.collections();
    long allocated = jvm.allocatedBytes();
    for (int sample = 0; sample < samples; sample++) {
      operation.prepare(batch);
      if (singly) {
        operation.timeSingly(batch, times, sample * batch);
      } else {
        times[sample] = operation.time(batch);
      }
    }
    allocated = jvm.allocatedBytes() - allocated;
    collections = jvm.collections() - collections;
    return new Reply()
        .add("ns", times)
        .add("collections", collections)
        .add("allocated_bytes", allocated)
        .add("jit_ns", jvm.compileNanos());
  }

  private Reply count(Operation<?, ?> operation, int calls) throws Exception {
    operation.prepare(calls);
    long before = jvm.allocatedBytes();
    operation.time(calls);
    long bytes = jvm.allocatedBytes() - before;
    return new Reply().add("bytes", bytes);
  }

  private Reply collect() {
    jvm.collectYoung();
    return new Reply();
  }

  private Reply last(Request request) throws Exception {
    return request.has("thread") ? threadsOf(request).last(request.number("thread")) : operationOf(request).last();
  }

  private Threads threadsOf(Request request) throws Exception {
    String name = request.text("operation");
    if (!threadsByOperation.containsKey(name)) {
      var operations = session.operationsForThreads(name, request.number("threads"), request.flag("shared"));
      threadsByOperation.put(name, new Threads(operations));
    }
    return threadsByOperation.get(name);
  }

  private Operation<?, ?> operationOf(Request request) throws Exception {
    return session.operation(request.text("operation"));
  }
}
