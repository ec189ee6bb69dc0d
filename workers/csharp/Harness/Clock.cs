using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Serdemark;

/// <summary>The monotonic clock.</summary>
internal static class Clock
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static long NanosecondsSince(long start) =>
        (long)((Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency));

    /// <summary>Returns the cost of a reading and the smallest step, in nanoseconds.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public static (long Cost, long Resolution) Measure()
    {
        const int Rounds = 20, Readings = 500;
        long cost = long.MaxValue, resolution = long.MaxValue;
        for (int round = 0; round < Rounds; round++)
        {
            long start = Stopwatch.GetTimestamp();
            for (int reading = 0; reading < Readings; reading++)
            {
                Stopwatch.GetTimestamp();
            }
            cost = Math.Min(cost, NanosecondsSince(start) / Readings);

            long step;
            start = Stopwatch.GetTimestamp();
            do
            {
                step = NanosecondsSince(start);
            }
            while (step == 0);
            resolution = Math.Min(resolution, step);
        }
        return (Math.Max(cost, 1), resolution);
    }
}
