using System.Diagnostics;

namespace Serdemark;

/// <summary>Runs one operation on several threads at once.</summary>
/// <param name="operations">An operation for each thread.</param>
internal sealed class Threads(IOperation[] operations)
{
    public Reply Run(int batch, int milliseconds)
    {
        long start = Stopwatch.GetTimestamp();
        var tasks = operations.Select(operation => Task.Run(() => Repeat(operation, batch, start, milliseconds)));
        var work = Task.WhenAll(tasks).GetAwaiter().GetResult();
        return new Reply()
            .Add("calls", Array.ConvertAll(work, part => part.Calls))
            .Add("ns", Array.ConvertAll(work, part => part.Nanoseconds));
    }

    public Reply Last(int thread) => operations[thread].Last();

    private static (long Calls, long Nanoseconds) Repeat(IOperation operation, int batch, long start, int milliseconds)
    {
        var times = new long[1];
        long calls = 0, nanoseconds = 0;
        do
        {
            operation.Time(times, batch);
            nanoseconds += times[0];
            calls += batch;
        }
        while (Stopwatch.GetElapsedTime(start).TotalMilliseconds < milliseconds);
        return (calls, nanoseconds);
    }
}
