namespace Serdemark;

/// <summary>
/// The young heap. Where collections are excluded, the manifest gives it a budget of 48 MB and puts
/// large objects in it too. A no-GC region would release its pages each time, and fault them in again.
/// </summary>
internal sealed class Heap
{
    /// <summary>Well under the budget, since the protocol allocates between blocks too.</summary>
    public const long Headroom = 32 << 20;

    private const int TouchedBytes = 40 << 20;
    private const int ChunkBytes = 64 << 10;

    private bool touched;

    public void Collect()
    {
        GC.Collect(0);
        if (!touched)
        {
            Touch();
            touched = true;
        }
    }

    private static void Touch()
    {
        for (int remaining = TouchedBytes; remaining > 0; remaining -= ChunkBytes)
        {
            Array.Fill(new byte[ChunkBytes], (byte)1);
        }
        GC.Collect(0);
    }
}
