using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Serdemark;

/// <summary>One of a library's calls, with its inputs.</summary>
internal interface IOperation
{
    /// <summary>Fills <paramref name="times"/> with the nanoseconds that each batch of calls took.</summary>
    void Time(long[] times, int batch);

    /// <summary>Fills <paramref name="times"/> with the nanoseconds that each call took.</summary>
    void TimeSingly(long[] times);

    /// <summary>Formats the result of the last timed call.</summary>
    Reply Last();
}

internal sealed class Operation<TInput, TResult>(
    TInput[] inputs, Func<TInput, TResult> call, string key, Action<TokenWriter, TResult> write) : IOperation
{
    private TResult last = default!;

    // Compiled once, with no profile, so the loop never changes tier and cannot inline the call.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void Time(long[] times, int batch)
    {
        var (values, timed, result) = (inputs, call, last);
        int rounds = batch / values.Length;
        for (int sample = 0; sample < times.Length; sample++)
        {
            long start = Stopwatch.GetTimestamp();
            for (int round = 0; round < rounds; round++)
            {
                foreach (var value in values)
                {
                    result = timed(value);
                }
            }
            times[sample] = Clock.NanosecondsSince(start);
        }
        last = result;
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public void TimeSingly(long[] times)
    {
        for (int index = 0; index < times.Length; index++)
        {
            var value = inputs[index % inputs.Length];
            long start = Stopwatch.GetTimestamp();
            last = call(value);
            times[index] = Clock.NanosecondsSince(start);
        }
    }

    public Reply Last()
    {
        var tokens = new TokenWriter();
        write(tokens, last);
        return new Reply().Add("index", inputs.Length - 1).Add(key, tokens);
    }
}
