// Runs every public method of Tests, and fails if one throws.
using System.Reflection;

foreach (var test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
{
    test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
    Console.WriteLine($"ok {test.Name}");
}
