using System.Diagnostics.CodeAnalysis;

[assembly: SuppressMessage(
    "Design",
    "CA1001:Types that own disposable fields should be disposable",
    Scope = "namespaceanddescendants",
    Target = "~N:Serdemark.Adapters",
    Justification = "An adapter's scratch MemoryStream holds nothing but memory.")]
