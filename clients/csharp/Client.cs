using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// A connection to a room, as a player or a spectator. A lost connection is resumed automatically. Call
    /// <see cref="Sample()"/> and <see cref="Dispatch"/>, and read the scene, on one thread. Any thread may do
    /// the rest.
    /// </summary>
    public sealed partial class Client : IDisposable
    {
        internal readonly ClientDriver Driver;
        readonly Scene scene = new Scene();
        /// <summary>What the player holds, and a record in which a change is tried first.</summary>
        Record held, draft;
        /// <summary>What a prediction threw during the last sample.</summary>
        Exception predictionFailure;

        internal Client(string url, ClientOptions options)
        {
            Driver = new ClientDriver(url, options ?? throw new ArgumentNullException(nameof(options)));
        }

        /// <summary>
        /// Joins a room, and completes once there is a state to draw. <c>url</c> is the server's base URL: ws, wss,
        /// http or https, with any path prefix and query.
        /// </summary>
        /// <exception cref="ConnectionException">The server could not be reached, or has refused.</exception>
        public static async Task<Client> ConnectAsync(string url, ClientOptions options,
                                                      CancellationToken cancellation = default(CancellationToken))
        {
            cancellation.ThrowIfCancellationRequested();
            var client = new Client(url, options);
            try
            {
                client.SetPrediction(options.Prediction);
                client.Driver.Start();
                await client.Driver.Joined.WaitAsync(cancellation).ConfigureAwait(false);
                return client;
            }
            catch
            {
                client.Dispose();
                throw;
            }
        }

        public ConnectionState State { get { lock (Gate) return Driver.Status.state; } }
        /// <summary>Why the state is <c>Closed</c> or <c>Reconnecting</c>.</summary>
        public Closure Closure { get { lock (Gate) return Driver.Closure; } }
        /// <summary>A later connection may bring another seat, or another schema.</summary>
        public RoomInfo Room { get { lock (Gate) return Driver.Room; } }
        /// <summary>The id of the entity that this player steers, or 0.</summary>
        public long Avatar { get { lock (Gate) return (long)Driver.Status.avatar; } }

        public ClientStats Stats
        {
            get
            {
                lock (Gate)
                {
                    Api.Check(Api.tickwire_client_get_stats(Driver.Handle, out tickwire_client_stats stats));
                    return new ClientStats(stats);
                }
            }
        }

        /// <summary>
        /// A secret line of text, for the <see cref="ClientOptions.Seat"/> of a later client. It may be empty.
        /// </summary>
        public unsafe string Seat
        {
            get
            {
                lock (Gate)
                {
                    Api.Check(Api.tickwire_client_seat(Driver.Handle, out byte* seat));
                    return Utf8.Read(seat);
                }
            }
        }

        object Gate => Driver.Gate;

        /// <summary>
        /// Raises the events, as <see cref="Dispatch"/> does, and returns what to draw. Call it once for each drawn
        /// frame: inputs are produced here, so a player who is not drawing stands still. If a prediction throws, its
        /// step is discarded and the next call rethrows the exception, so that no scene is lost.
        /// </summary>
        public Scene Sample()
        {
            Dispatch();
            lock (Gate) return Sample(Driver.Now());
        }

        internal unsafe Scene Sample(long now)
        {
            Rethrow(ref predictionFailure);
            if (Driver.IsDisposed)
            {
                // A handler has just disposed of the client.
                scene.ForgetChanges();
                return scene;
            }
            Predictor predictor = Driver.Predictor;
            if (predictor != null) predictor.Room = Driver.Room;
            Api.Check(Api.tickwire_client_sample(Driver.Handle, now, out tickwire_scene sampled));
            Driver.Wake();
            scene.Read(sampled);
            predictionFailure = predictor?.TakeFailure(sampled.prediction_error);
            return scene;
        }

        /// <summary>Changes one value of the input that is sent for every tick from now on.</summary>
        public void SetInput<T>(Field<T> field, T value)
        {
            lock (Gate) Hold(DraftInput().Assign(held).Set(field, value));
        }

        /// <summary>Replaces the whole input. A property that the record lacks becomes zero.</summary>
        public void SetInput(Record input)
        {
            lock (Gate)
            {
                Record next = DraftInput();
                using (NativeRecord fitted = NativeRecord.Of(input, next.Kind)) next.LoadOwn(fitted.Values);
                Hold(next);
            }
        }

        /// <summary>
        /// Makes a bool of the input true for exactly one tick, however short or long the drawn frame is.
        /// </summary>
        public unsafe void Press(Field<bool> button)
        {
            lock (Gate)
                Api.Check(Api.tickwire_client_press(Driver.Handle, Driver.Room.Schema.Input.SlotOf(button).NativePath));
        }

        /// <summary>
        /// In a game with a view: the point on the ground that a client without an avatar looks from.
        /// </summary>
        public void SetCamera(Vec2 place)
        {
            lock (Gate) Poll(Api.tickwire_client_set_camera(Driver.Handle, place.X, place.Y));
        }

        /// <summary>Sends an event, which the game gets once and in order, even across a resume.</summary>
        public void Send(Record gameEvent)
        {
            lock (Gate)
            {
                using (NativeRecord record = NativeRecord.Of(gameEvent, Driver.Room.Schema.EventLike(gameEvent.Kind)))
                    Poll(Api.tickwire_client_send(Driver.Handle, record.Handle));
            }
        }

        /// <summary>
        /// Makes the request that has the name of the record's kind. The task completes with no call to
        /// <see cref="Sample()"/>. The timeout is 10 s by default. Cancelling ends only the wait.
        /// </summary>
        /// <exception cref="RequestException">There is no reply.</exception>
        public Task<Record> RequestAsync(Record args, TimeSpan? timeout = null,
                                         CancellationToken cancellation = default(CancellationToken))
        {
            if (cancellation.IsCancellationRequested) return Task.FromCanceled<Record>(cancellation);
            lock (Gate) return Driver.Request(args, timeout ?? TimeSpan.FromSeconds(10)).WaitAsync(cancellation);
        }

        /// <summary>In the game "free", spawns an entity that this player owns.</summary>
        public OwnedEntity Spawn(Record values, UploadOptions options = null)
        {
            lock (Gate) return new OwnedEntity(Driver, values, options ?? new UploadOptions());
        }

        /// <summary>Null predicts nothing.</summary>
        public void SetPrediction(Prediction prediction)
        {
            lock (Gate) Driver.SetPrediction(prediction);
        }

        /// <summary>Replaces all smoothing settings.</summary>
        public unsafe void SetSmoothing(Smoothing smoothing, IDictionary<string, Smoothing> kindSmoothing = null)
        {
            using (var arena = new NativeArena())
            {
                tickwire_smoothing settings = Smoothing.ToNative(smoothing, arena);
                tickwire_kind_smoothing* others = Smoothing.ToNative(kindSmoothing, arena, out int count);
                lock (Gate) Api.Check(Api.tickwire_client_set_smoothing(Driver.Handle, &settings, others, count));
            }
        }

        /// <summary>Replaces the simulated network. Null switches it off.</summary>
        public unsafe void SetNetwork(NetworkConditions conditions)
        {
            using (var arena = new NativeArena())
            {
                tickwire_network network = NetworkConditions.ToNative(conditions, arena);
                lock (Gate) Poll(Api.tickwire_client_set_network(Driver.Handle, &network));
            }
        }

        /// <summary>
        /// Closes, and gives up the seat. The task tells, within 5 s, whether the game has had every event.
        /// </summary>
        public Task<bool> LeaveAsync()
        {
            lock (Gate)
            {
                if (!Driver.IsDisposed) Poll(Api.tickwire_client_leave(Driver.Handle));
                return Driver.Finished.Task;
            }
        }

        /// <summary>Closes without leaving the room, so that the seat is held for the game's grace time.</summary>
        public void Suspend()
        {
            lock (Gate) Poll(Api.tickwire_client_suspend(Driver.Handle));
        }

        /// <summary>
        /// Leaves the room, unless the client has closed. Waits up to a second for the server to answer.
        /// </summary>
        public void Dispose() => Driver.Dispose();

        void Poll(Result result)
        {
            Api.Check(result);
            Driver.Wake();
        }

        Record DraftInput()
        {
            Kind kind = Driver.Room.Schema.Input;
            if (held?.Kind == kind) return draft;
            held = new Record(kind);
            return draft = new Record(kind);
        }

        void Hold(Record input)
        {
            using (NativeRecord record = NativeRecord.Of(input, input.Kind))
                Api.Check(Api.tickwire_client_set_input(Driver.Handle, record.Handle));
            held.Assign(input);
        }
    }
}
