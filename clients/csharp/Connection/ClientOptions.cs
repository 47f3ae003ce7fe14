using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>Only <see cref="Game"/> is required.</summary>
    public sealed class ClientOptions
    {
        public string Game { get; set; }
        /// <summary>
        /// The server opens the room if necessary. With none, a player joins any room with a free seat.
        /// </summary>
        public string Room { get; set; }
        /// <summary>Watch without taking a seat.</summary>
        public bool Spectator { get; set; }
        /// <summary>What to tell the game, such as the player's name. At most 32.</summary>
        public IDictionary<string, string> JoinOptions { get; set; } = new Dictionary<string, string>();

        /// <summary>A JSON Web Token. Required if the server has a secret or an issuer.</summary>
        public string Token { get; set; }
        /// <summary>
        /// Gives a fresh token for each connection, in place of <see cref="Token"/>. It is called on a thread of the
        /// pool, and has 10 s. If it throws, that attempt to connect fails.
        /// </summary>
        public Func<CancellationToken, Task<string>> TokenSource { get; set; }

        /// <summary>
        /// The <see cref="Client.Seat"/> of an earlier client. This one takes it over, if it is still held.
        /// </summary>
        public string Seat { get; set; }
        /// <summary>The key of a seat that has been reserved in <see cref="Room"/>.</summary>
        public string Reservation { get; set; }
        /// <summary>
        /// How long to keep trying after a lost connection, by default 30 s. Zero turns reconnecting off.
        /// </summary>
        public TimeSpan? ReconnectFor { get; set; }
        /// <summary>Join afresh, instead of closing, if a resume finds the seat gone.</summary>
        public bool Rejoin { get; set; }

        /// <summary>
        /// The options of a room that this client opens. If it is not null and there is no <see cref="Room"/>, the
        /// server opens a new room, and names it with a short code.
        /// </summary>
        public IDictionary<string, string> Create { get; set; }
        /// <summary>As <see cref="Create"/>, and the room is in no list, and closed to quick join.</summary>
        public bool Unlisted { get; set; }
        /// <summary>As <see cref="Create"/>, and players who name no room may be sent to this one.</summary>
        public bool OpenToQuickJoin { get; set; }
        /// <summary>Fail with <see cref="CloseCode.RoomNotFound"/> instead of opening a room.</summary>
        public bool MustExist { get; set; }
        /// <summary>With no <see cref="Room"/>: join only a room whose metadata has these values.</summary>
        public IDictionary<string, string> Filter { get; set; } = new Dictionary<string, string>();

        public Smoothing Smoothing { get; set; }
        /// <summary>Settings for kinds of entity, by name, in place of <see cref="Smoothing"/>.</summary>
        public IDictionary<string, Smoothing> KindSmoothing { get; set; } = new Dictionary<string, Smoothing>();
        public Prediction Prediction { get; set; }
        public NetworkConditions Network { get; set; }
        /// <summary>
        /// The minimum time between two messages of inputs and events: by default 1/30 s, and up to 200 ms.
        /// </summary>
        public TimeSpan? BatchInterval { get; set; }

        internal unsafe tickwire_client_options ToNative(NativeArena arena)
        {
            tickwire_client_options to = Api.tickwire_client_options_defaults();
            to.game = arena.Text(Game);
            to.room = arena.Text(Room);
            to.spectator = Spectator;
            to.join_options = arena.Options(JoinOptions);
            to.token = arena.Text(Token);
            to.seat = arena.Text(Seat);
            to.reservation = arena.Text(Reservation);
            to.reconnect_for_us = Api.Microseconds(ReconnectFor, to.reconnect_for_us);
            to.rejoin = Rejoin;
            to.create = Create != null;
            to.create_options = arena.Options(Create);
            to.unlisted = Unlisted;
            to.open_to_quick_join = OpenToQuickJoin;
            to.must_exist = MustExist;
            to.filter = arena.Options(Filter);
            to.smoothing = Smoothing.ToNative(Smoothing, arena);
            to.kind_smoothing = Smoothing.ToNative(KindSmoothing, arena, out to.kind_smoothing_count);
            to.network = NetworkConditions.ToNative(Network, arena);
            to.batch_interval_us = Api.Microseconds(BatchInterval, to.batch_interval_us);
            return to;
        }
    }

    /// <summary>A simulated network for testing a game, added to the real one in both directions.</summary>
    public sealed class NetworkConditions
    {
        /// <summary>One way, up to 5 s.</summary>
        public TimeSpan Latency { get; set; }
        /// <summary>Each message's delay varies by up to this much either way. Up to 5 s.</summary>
        public TimeSpan Jitter { get; set; }
        /// <summary>How long a stall blocks all messages. Up to a minute.</summary>
        public TimeSpan Stall { get; set; }
        /// <summary>The mean time from the start of one stall to the next, by default 10 s.</summary>
        public TimeSpan? StallEvery { get; set; }
        /// <summary>A recording as CSV text, with the columns send_ms and delay_ms.</summary>
        public string Trace { get; set; }
        /// <summary>The same seed gives the same delays.</summary>
        public ulong? Seed { get; set; }

        internal static unsafe tickwire_network ToNative(NetworkConditions from, NativeArena arena)
        {
            tickwire_network to = Api.tickwire_network_defaults();
            if (from == null) return to;
            to.latency_us = Api.Microseconds(from.Latency);
            to.jitter_us = Api.Microseconds(from.Jitter);
            to.stall_us = Api.Microseconds(from.Stall);
            to.stall_every_us = Api.Microseconds(from.StallEvery, to.stall_every_us);
            to.trace = arena.Text(from.Trace);
            to.seed = from.Seed ?? to.seed;
            return to;
        }
    }
}
