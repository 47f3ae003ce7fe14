using System;
using Tickwire.Native;

namespace Tickwire
{
    public enum ConnectionState { Connecting, Joined, Reconnecting, Closed }

    /// <summary>WebSocket close codes. docs/protocol.md says when each is sent.</summary>
    public enum CloseCode
    {
        Normal = 1000,
        GoingAway = 1001,
        /// <summary>The connection failed or broke without a close frame.</summary>
        Lost = 1006,
        MessageTooLarge = 1009,
        Restarting = 1012,

        MalformedMessage = 4000,
        OutOfTurn = 4001,
        UnsupportedVersion = 4002,
        InvalidName = 4003,
        UnknownGame = 4004,
        RoomFull = 4005,
        RoomClosed = 4006,
        RoomLocked = 4007,
        /// <summary>The game refused the join, and gives the reason.</summary>
        Refused = 4008,
        Kicked = 4009,
        SeatExpired = 4010,
        /// <summary>Another connection has resumed this seat.</summary>
        Replaced = 4011,
        Unauthorized = 4012,
        Flooding = 4013,
        RoomNotFound = 4014,

        TimedOut = 4100,
        TooSlow = 4101,
        Unavailable = 4102,
        AddressLimit = 4103,
    }

    /// <summary>Why a connection ended.</summary>
    public readonly struct Closure
    {
        internal Closure(CloseCode code, string reason)
        {
            Code = code;
            Reason = reason;
        }

        internal unsafe Closure(int code, byte* reason) : this((CloseCode)code, Utf8.Read(reason)) { }

        public CloseCode Code { get; }
        /// <summary>For people to read.</summary>
        public string Reason { get; }

        public override string ToString() => $"{Reason} ({(int)Code} {Code})".TrimStart();
    }

    /// <summary>The server could not be reached, or has refused.</summary>
    public sealed class ConnectionException : Exception
    {
        internal ConnectionException(Closure closure) : base(closure.ToString())
        {
            Closure = closure;
        }

        public Closure Closure { get; }
    }

    public readonly struct ClientStats
    {
        readonly tickwire_client_stats stats;

        internal ClientStats(tickwire_client_stats stats)
        {
            this.stats = stats;
        }

        public SmoothingStats Smoothing => new SmoothingStats(stats.smoothing);
        public long Snapshots => (long)stats.snapshots;
        /// <summary>Snapshots that the server left out because this client had fallen behind.</summary>
        public long SnapshotsSkipped => (long)stats.snapshots_skipped;
        public long KeyframesRequested => (long)stats.keyframes_requested;
        /// <summary>How often the server differed from the prediction, or the game "free" refused a move.</summary>
        public long Corrections => (long)stats.corrections;
        /// <summary>How often the client resumed after a lost connection.</summary>
        public long Resumes => (long)stats.resumes;
        /// <summary>How often the room lost its server and went back to a checkpoint.</summary>
        public long Rollbacks => (long)stats.rollbacks;
        /// <summary>How often the room lost its server and started afresh.</summary>
        public long Restarts => (long)stats.restarts;
        public long InputsRefused => (long)stats.inputs_refused;
        /// <summary>Counts the messages only, without WebSocket, TLS or TCP overhead.</summary>
        public long BytesReceived => (long)stats.bytes_received;
        /// <summary>How often the client lost its seat, and joined afresh.</summary>
        public long Rejoins => (long)stats.rejoins;
    }
}
