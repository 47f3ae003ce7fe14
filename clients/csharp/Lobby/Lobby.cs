using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Tickwire
{
    /// <summary>
    /// Finds a room to join. Each task fails with a <see cref="ConnectionException"/> if the server refuses.
    /// </summary>
    public static class Lobby
    {
        const int MaxPageRooms = 500;

        /// <summary>Lists a server's open rooms in order of game, then name.</summary>
        public static async Task<IReadOnlyList<RoomListing>> ListRoomsAsync(
            string url, ListRoomsOptions options = null, CancellationToken cancellation = default(CancellationToken))
        {
            ListRoomsOptions next = options?.Copy() ?? new ListRoomsOptions();
            bool wantsAll = next.Limit == 0;
            if (wantsAll) next.Limit = MaxPageRooms;
            var rooms = new List<RoomListing>();
            for (;;)
            {
                var watch = new WatchDriver(url, next);
                RoomListing[] page = await RunAsync(watch, watch.FirstPage, cancellation).ConfigureAwait(false);
                rooms.AddRange(page);
                if (!wantsAll || page.Length < MaxPageRooms) return rooms;
                next.After = page[page.Length - 1];
            }
        }

        /// <summary>
        /// Waits in one of the game's queues, through lost connections, until a seat has been reserved in a new room.
        /// Gives the options with which <see cref="Client.ConnectAsync"/> takes that seat.
        /// </summary>
        public static Task<ClientOptions> FindMatchAsync(string url, FindMatchOptions options,
                                                         CancellationToken cancellation = default(CancellationToken))
        {
            var queue = new QueueDriver(url, options ?? throw new ArgumentNullException(nameof(options)));
            return RunAsync(queue, queue.Match, cancellation);
        }

        static async Task<T> RunAsync<T>(Driver driver, TaskCompletionSource<T> result, CancellationToken cancellation)
        {
            using (driver)
            {
                cancellation.ThrowIfCancellationRequested();
                driver.Start();
                return await result.WaitAsync(cancellation).ConfigureAwait(false);
            }
        }
    }
}
