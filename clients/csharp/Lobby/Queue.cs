using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    public sealed class FindMatchOptions
    {
        public string Game { get; set; }
        /// <summary>With none, the game's first.</summary>
        public string Queue { get; set; }
        public string Token { get; set; }
        /// <summary>As <see cref="ClientOptions.TokenSource"/>, to which it is passed on.</summary>
        public Func<CancellationToken, Task<string>> TokenSource { get; set; }
        public Party Party { get; set; }
        /// <summary>For the game's grouping rule. At most 16, of 1,024 bytes in all.</summary>
        public IDictionary<string, string> Options { get; set; } = new Dictionary<string, string>();
        /// <summary>Called about once a second, in the synchronization context that began the wait.</summary>
        public Action<QueueProgress> OnProgress { get; set; }
    }

    /// <summary>Each of a party's players gives the same. They wait for all, and play in one team.</summary>
    public sealed class Party
    {
        public string Code { get; set; }
        public int Size { get; set; }
    }

    public readonly struct QueueProgress
    {
        readonly tickwire_queue_progress progress;

        internal QueueProgress(tickwire_queue_progress progress)
        {
            this.progress = progress;
        }

        public TimeSpan Waited => Api.Time(progress.waited_us);
        /// <summary>The players in the queue, including this one.</summary>
        public int Waiting => (int)progress.waiting;
        /// <summary>How far from the ticket's rating the default rule looks by now.</summary>
        public double Gap => progress.gap;
        /// <summary>How many of the party have yet to come.</summary>
        public int Missing => (int)progress.missing;
    }

    internal sealed unsafe class QueueDriver : Driver
    {
        public readonly TaskCompletionSource<ClientOptions> Match = Tasks.Promise<ClientOptions>();

        readonly ulong handle;
        readonly FindMatchOptions options;
        readonly IProgress<QueueProgress> progress;
        uint toldVersion;
        long now, lastSteady;
        DateTime lastWall = DateTime.UtcNow;

        public QueueDriver(string url, FindMatchOptions options) : base(url, options.TokenSource)
        {
            this.options = options;
            progress = new Progress<QueueProgress>(Tell);
            lastSteady = base.Now();
            using (var arena = new NativeArena())
            {
                tickwire_queue_options to = Api.tickwire_queue_options_defaults();
                to.game = arena.Text(options.Game);
                to.queue = arena.Text(options.Queue);
                to.token = arena.Text(options.Token);
                to.options = arena.Options(options.Options);
                to.party_code = arena.Text(options.Party?.Code);
                to.party_size = options.Party?.Size ?? 0;
                Api.Check(Api.tickwire_queue_create(&to, out handle));
            }
            Connection = Api.tickwire_queue_connection(handle);
        }

        /// <summary>
        /// A queue's clock must go on while the device sleeps, which only the wall clock is sure to do.
        /// </summary>
        public override long Now()
        {
            long steady = base.Now();
            DateTime wall = DateTime.UtcNow;
            long asleep = Api.Microseconds(wall - lastWall) - (steady - lastSteady);
            now += steady - lastSteady + (asleep > 1000000 ? asleep : 0);
            lastSteady = steady;
            lastWall = wall;
            return now;
        }

        protected override void SetToken(byte* token) => Api.Check(Api.tickwire_queue_set_token(handle, token));

        protected override void Settle()
        {
            if (Match.Task.IsCompleted) return;
            Api.Check(Api.tickwire_queue_get_status(handle, out tickwire_queue_status status));
            if (status.has_match)
                Match.TrySetResult(ReadMatch());
            else if (status.state == ConnectionState.Closed)
                Match.TrySetException(new ConnectionException(new Closure(status.close_code, status.close_reason)));
            else if (status.progress_version != toldVersion)
                progress.Report(new QueueProgress(status.progress));
            toldVersion = status.progress_version;
        }

        protected override void Leave() => Api.Check(Api.tickwire_queue_leave(handle));

        protected override void Release(Exception cause)
        {
            Api.tickwire_queue_destroy(handle);
            Match.TrySetException(cause);
        }

        /// <summary>An exception ends the wait, since on a thread of the pool it would end the process.</summary>
        void Tell(QueueProgress latest)
        {
            try
            {
                if (!Match.Task.IsCompleted) options.OnProgress?.Invoke(latest);
            }
            catch (Exception error)
            {
                Match.TrySetException(error);
            }
        }

        ClientOptions ReadMatch()
        {
            tickwire_client_options match = Api.tickwire_client_options_defaults();
            Api.Check(Api.tickwire_queue_get_match(handle, &match));
            return new ClientOptions
            {
                Game = Utf8.Read(match.game),
                Room = Utf8.Read(match.room),
                Token = Utf8.Read(match.token),
                TokenSource = options.TokenSource,
                Reservation = Utf8.Read(match.reservation),
                MustExist = match.must_exist,
            };
        }
    }
}
