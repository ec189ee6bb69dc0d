using System.Runtime;
using System.Runtime.InteropServices;

namespace Serdemark;

/// <summary>Answers the driver's requests. docs/protocol.md describes them.</summary>
internal sealed class Server
{
    private readonly Heap heap = new();
    private readonly Dictionary<string, Threads> threadsByOperation = [];
    private ISession? session;

    private ISession Session => session ?? throw new InvalidOperationException("load must come first");

    public Reply Answer(Request request)
    {
        try
        {
            return request.Text("request") switch
            {
                "hello" => Hello(),
                "load" => Load(request),
                "encode" => Session.Encode(request.Flag("hold")),
                "decode" => Session.Decode(new TokenReader(request.Text("data")), request.Flag("overwrite")),
                "time" => Time(OperationOf(request), request.Number("samples"), request.Number("batch"), request.Flag("singly")),
                "concurrent" => ThreadsOf(request).Run(request.Number("batch"), request.Number("ms")),
                "last" when request.Has("thread") => ThreadsOf(request).Last(request.Number("thread")),
                "last" => OperationOf(request).Last(),
                "count" => Count(OperationOf(request), request.Number("calls")),
                "fixture" => Session.Fixture(request.Text("name")),
                "collect" => Collect(),
                var other => throw new NotSupportedException($"unknown request {other}"),
            };
        }
        catch (Exception error)
        {
            return new Reply().Add("error", Describe(error)).Add("trace", error.ToString());
        }
    }

    // A library may wrap an error once for each level of the value, so only the root cause is kept.
    private static string Describe(Exception error) =>
        $"{error.GetType().Name}: {error.Message}"
        + (error.InnerException is { } cause ? $" Caused by {Describe(cause.GetBaseException())}" : "");

    private static Reply Hello()
    {
        var (cost, resolution) = Clock.Measure();
        return new Reply()
            .Add("protocol", 1)
            .Add("runtime", RuntimeInformation.FrameworkDescription.Replace(".NET ", ""))
            .Add("clock_cost_ns", cost)
            .Add("clock_resolution_ns", resolution)
            .Add("headroom_bytes", Heap.Headroom);
    }

    private static Reply Time(IOperation operation, int samples, int batch, bool singly)
    {
        var times = new long[singly ? samples * batch : samples];
        int collections = GC.CollectionCount(0);
        long allocated = GC.GetAllocatedBytesForCurrentThread();
        if (singly)
        {
            operation.TimeSingly(times);
        }
        else
        {
            operation.Time(times, batch);
        }
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        collections = GC.CollectionCount(0) - collections;
        return new Reply()
            .Add("ns", times)
            .Add("collections", collections)
            .Add("allocated_bytes", allocated)
            .Add("jit_ns", JitInfo.GetCompilationTime().Ticks * TimeSpan.NanosecondsPerTick);
    }

    private static Reply Count(IOperation operation, int calls)
    {
        var times = new long[1];
        long before = GC.GetAllocatedBytesForCurrentThread();
        operation.Time(times, calls);
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        return new Reply().Add("bytes", bytes);
    }

    private IOperation OperationOf(Request request) => Session.Operation(request.Text("operation"));

    private Threads ThreadsOf(Request request)
    {
        string name = request.Text("operation");
        if (!threadsByOperation.TryGetValue(name, out var threads))
        {
            var operations = Enumerable.Range(0, request.Number("threads"))
                .Select(_ => Session.OperationForThread(name, request.Flag("shared")));
            threadsByOperation[name] = threads = new Threads([.. operations]);
        }
        return threads;
    }

    private Reply Load(Request request)
    {
        session = Libraries.Start(request.Text("library"));
        session.Load(request.Text("api"), request.Number("count"), new TokenReader(request.Text("values")));
        return new Reply();
    }

    private Reply Collect()
    {
        heap.Collect();
        return new Reply();
    }
}
