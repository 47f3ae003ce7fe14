using System;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Tickwire.Tests")]

namespace Tickwire.Native
{
    internal enum Result { Ok, Argument, Handle, Type, Refused, InCallback, Version, Internal }

    internal enum CommandType { None, Connect, Send, Disconnect }

    internal enum OutcomeType { Replied, Failed, TimedOut, Closed, Lost }

    internal enum NewsType { Add, Change, Remove, Room, Event, EventsLost }

    /// <summary>C's bool. With C#'s own, a struct would be converted on each call.</summary>
    internal struct Bool
    {
        byte value;

        public static implicit operator bool(Bool b) => b.value != 0;
        public static implicit operator Bool(bool b) => new Bool { value = b ? (byte)1 : (byte)0 };
    }

    internal static unsafe partial class Api
    {
        const int AbiVersion = 1;

        /// <summary>It must precede any call that passes or returns a struct.</summary>
        public static void CheckVersion() => Check(tickwire_check_version(AbiVersion));

        public static void Check(Result result)
        {
            if (result == Result.Ok) return;
            string cause = Utf8.Read(tickwire_last_error());
            if (result == Result.Argument || result == Result.Type) throw new ArgumentException(cause);
            throw new InvalidOperationException(cause);
        }

        public static long Microseconds(TimeSpan time) => time.Ticks / 10;
        public static long Microseconds(TimeSpan? time, long otherwise) =>
            time.HasValue ? Microseconds(time.Value) : otherwise;
        public static TimeSpan Time(long microseconds) => new TimeSpan(microseconds * 10);
    }
}
