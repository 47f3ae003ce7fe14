using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using Tickwire;

/// <summary>Runs one test, as in `Tickwire.Tests.exe Playing.Resumes URL`, and has what the tests share.</summary>
static class Program
{
    public static string Url;
    static readonly TimeSpan patience = TimeSpan.FromSeconds(60);

    static void Main(string[] args)
    {
        string[] name = args[0].Split('.');
        Url = args.ElementAtOrDefault(1);
        Type.GetType(name[0], throwOnError: true).GetMethod(name[1]).Invoke(null, null);
        // Once in some 30 runs, Mono takes up to a minute to shut down after its thread pool has been used.
        _exit(0);
    }

    [DllImport("libc")]
    static extern void _exit(int status);

    /// <summary>Has the Node test do something, and returns its answer.</summary>
    public static string Ask(string what)
    {
        Console.WriteLine(what);
        return Console.ReadLine();
    }

    public static T Await<T>(Task<T> task)
    {
        True(((IAsyncResult)task).AsyncWaitHandle.WaitOne(patience), "the task completes");
        return task.GetAwaiter().GetResult();
    }

    public static Client Join(ClientOptions options) => Await(Client.ConnectAsync(Url, options));
    public static Client Join(string game, string room) => Join(new ClientOptions { Game = game, Room = room });

    /// <summary>Calls the condition about 120 times a second, until it holds.</summary>
    public static void Until(Func<bool> condition)
    {
        for (var watch = Stopwatch.StartNew(); !condition(); Thread.Sleep(8))
            True(watch.Elapsed < patience, "it happens in time");
    }

    public static Entity AvatarOf(Client client)
    {
        Entity avatar = null;
        Until(() => (avatar = client.Sample().Find(client.Avatar)) != null);
        return avatar;
    }

    public static void DrawSnapshots(Client client, int count, Action<Scene> draw = null)
    {
        long last = client.Stats.Snapshots + count;
        Until(() =>
        {
            Scene scene = client.Sample();
            draw?.Invoke(scene);
            return client.Stats.Snapshots >= last;
        });
    }

    /// <summary>Requires a run of frames, over ten snapshots, in which this thread allocates nothing.</summary>
    public static void AllocatesNothing(Func<long> snapshots, Action frame)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new object());
        True(GC.GetAllocatedBytesForCurrentThread() > before, "the runtime counts even one object");

        // The first runs compile the code, and grow the lists.
        long bytes = -1;
        for (int run = 0; run < 10 && bytes != 0; run++)
        {
            before = GC.GetAllocatedBytesForCurrentThread();
            for (long last = snapshots() + 10; snapshots() < last; Thread.Sleep(4)) frame();
            bytes = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Equal(0, bytes);
    }

    public static void True(bool holds, string what = "the condition")
    {
        if (!holds) throw new Exception($"expected: {what}");
    }

    public static void Equal<T>(T expected, T actual) =>
        True(Equals(expected, actual), $"{expected}, and not {actual}");

    public static T Throws<T>(string part, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            True(error.Message.Contains(part), $"\"{part}\" in \"{error.Message}\"");
            return error;
        }
        throw new Exception($"expected: {typeof(T).Name}");
    }
}
