// .NET Framework loads a strong-named assembly only in the very version that a caller was built with. So this one stays
// as it is while the interface only grows, and the release is in the file version.
// The key, Bitdose.snk, is public: it gives the assembly an identity, and proves nothing of its origin.
[assembly: System.Reflection.AssemblyVersion("1.0.0.0")]
