using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>An open room, as it was at most a second ago.</summary>
    public sealed unsafe class RoomListing
    {
        internal RoomListing(tickwire_room_listing room)
        {
            Game = Utf8.Read(room.game);
            Name = Utf8.Read(room.name);
            Players = (int)room.players;
            Capacity = (int)room.capacity;
            Locked = room.locked;
            Metadata = Utf8.Read(room.metadata);
        }

        public string Game { get; }
        public string Name { get; }
        /// <summary>Includes players who are still joining, and disconnected players who may resume.</summary>
        public int Players { get; }
        public int Capacity { get; }
        public bool Locked { get; }
        public IReadOnlyDictionary<string, string> Metadata { get; }
    }

    public sealed class ListRoomsOptions
    {
        /// <summary>With none, every game.</summary>
        public string Game { get; set; }
        /// <summary>
        /// Required if the server has a secret. Only the rooms that the token gives access to are listed.
        /// </summary>
        public string Token { get; set; }
        /// <summary>Only the rooms whose metadata has these values.</summary>
        public IDictionary<string, string> Filter { get; set; } = new Dictionary<string, string>();
        /// <summary>Up to 500. With 0, a list has every room, and a watch 100.</summary>
        public int Limit { get; set; }
        /// <summary>The last room of the previous page. It need not be open any more.</summary>
        public RoomListing After { get; set; }
        /// <summary>How long a page may take to come, by default 10 s.</summary>
        public TimeSpan? Timeout { get; set; }

        internal ListRoomsOptions Copy() => (ListRoomsOptions)MemberwiseClone();
    }

    /// <summary>Follows one page of a server's list of rooms. After a first page, it reconnects by itself.</summary>
    public sealed class RoomWatch : IDisposable
    {
        readonly WatchDriver driver;

        public RoomWatch(string url, ListRoomsOptions options = null)
        {
            driver = new WatchDriver(url, options ?? new ListRoomsOptions());
            driver.Start();
        }

        /// <summary>
        /// The page, if it is the first or has changed since the last call, and otherwise null. It never blocks.
        /// </summary>
        /// <exception cref="ConnectionException">The watch has failed for good.</exception>
        public IReadOnlyList<RoomListing> Poll()
        {
            lock (driver.Gate) return driver.TakePage();
        }

        public void Dispose() => driver.Dispose();
    }

    internal sealed unsafe class WatchDriver : Driver
    {
        public readonly TaskCompletionSource<RoomListing[]> FirstPage = Tasks.Promise<RoomListing[]>();

        readonly ulong handle;
        uint takenVersion;

        public WatchDriver(string url, ListRoomsOptions options) : base(url, null)
        {
            using (var arena = new NativeArena())
            {
                tickwire_room_watch_options to = Api.tickwire_room_watch_options_defaults();
                to.game = arena.Text(options.Game);
                to.token = arena.Text(options.Token);
                to.filter = arena.Options(options.Filter);
                to.limit = options.Limit;
                to.after_game = arena.Text(options.After?.Game);
                to.after_name = arena.Text(options.After?.Name);
                to.timeout_us = Api.Microseconds(options.Timeout, to.timeout_us);
                Api.Check(Api.tickwire_room_watch_create(&to, out handle));
            }
            Connection = Api.tickwire_room_watch_connection(handle);
        }

        tickwire_room_watch_status Status
        {
            get
            {
                Api.Check(Api.tickwire_room_watch_get_status(handle, out tickwire_room_watch_status status));
                return status;
            }
        }

        public RoomListing[] TakePage()
        {
            ThrowIfEnded(nameof(RoomWatch));
            tickwire_room_watch_status status = Status;
            if (status.state == ConnectionState.Closed) throw FailureIn(status);
            if (status.page_version == takenVersion) return null;
            takenVersion = status.page_version;
            return PageIn(status);
        }

        protected override void Settle()
        {
            if (FirstPage.Task.IsCompleted) return;
            tickwire_room_watch_status status = Status;
            if (status.page_version > 0) FirstPage.TrySetResult(PageIn(status));
            else if (status.state == ConnectionState.Closed) FirstPage.TrySetException(FailureIn(status));
        }

        protected override void Leave() => Api.Check(Api.tickwire_room_watch_leave(handle));

        protected override void Release(Exception cause)
        {
            Api.tickwire_room_watch_destroy(handle);
            FirstPage.TrySetException(cause);
        }

        static Exception FailureIn(tickwire_room_watch_status status) =>
            new ConnectionException(new Closure(status.close_code, status.close_reason));

        static RoomListing[] PageIn(tickwire_room_watch_status status)
        {
            var rooms = new RoomListing[status.room_count];
            for (int i = 0; i < rooms.Length; i++) rooms[i] = new RoomListing(status.rooms[i]);
            return rooms;
        }
    }
}
