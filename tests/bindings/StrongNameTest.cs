// Prints an assembly's full name, its file version, and whether its strong name's signature holds.
using System;
using System.Diagnostics;
using System.Reflection;

internal static class StrongNameTest
{
    private static void Main(string[] arguments)
    {
        AssemblyName name = AssemblyName.GetAssemblyName(arguments[0]);
        Console.WriteLine(name.FullName);
        Console.WriteLine(FileVersionInfo.GetVersionInfo(arguments[0]).FileVersion);
        Console.WriteLine(new Mono.Security.StrongName(name.GetPublicKey()).Verify(arguments[0]));
    }
}
