using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>Owns a client of the C library, and the tasks that wait for it. Callers hold the gate.</summary>
    internal sealed unsafe class ClientDriver : Driver
    {
        public readonly TaskCompletionSource<bool> Joined = Tasks.Promise<bool>();
        /// <summary>Tells whether the game has had every event.</summary>
        public readonly TaskCompletionSource<bool> Finished = Tasks.Promise<bool>();

        readonly ulong handle;
        readonly Dictionary<uint, TaskCompletionSource<Record>> requests =
            new Dictionary<uint, TaskCompletionSource<Record>>();
        RoomInfo room;
        uint roomVersion;
        /// <summary>What stays readable once the handle is gone.</summary>
        Closure lastClosure = new Closure(CloseCode.Normal, "");

        public ClientDriver(string url, ClientOptions options) : base(url, options.TokenSource)
        {
            using (var arena = new NativeArena())
            {
                tickwire_client_options settings = options.ToNative(arena);
                Api.Check(Api.tickwire_client_create(&settings, out handle));
            }
            Connection = Api.tickwire_client_connection(handle);
        }

        public ulong Handle
        {
            get
            {
                ThrowIfEnded(nameof(Client));
                return handle;
            }
        }

        public Predictor Predictor { get; private set; }

        public tickwire_client_status Status
        {
            get
            {
                if (IsDisposed)
                    return new tickwire_client_status { state = ConnectionState.Closed, room_version = roomVersion };
                Api.Check(Api.tickwire_client_get_status(handle, out tickwire_client_status status));
                return status;
            }
        }

        public Closure Closure
        {
            get
            {
                if (IsDisposed) return lastClosure;
                tickwire_client_status status = Status;
                return new Closure(status.close_code, status.close_reason);
            }
        }

        /// <summary>Null until the server has answered.</summary>
        public RoomInfo Room
        {
            get
            {
                uint version = Status.room_version;
                if (version == roomVersion) return room;
                Api.Check(Api.tickwire_client_room(handle, out tickwire_room_info info));
                roomVersion = version;
                return room = new RoomInfo(info);
            }
        }

        public void SetPrediction(Prediction prediction)
        {
            var next = new Predictor(prediction ?? new Prediction());
            try
            {
                tickwire_prediction callbacks = next.Callbacks;
                Api.Check(Api.tickwire_client_set_prediction(Handle, &callbacks));
            }
            catch
            {
                next.Release();
                throw;
            }
            Predictor?.Release();
            Predictor = next;
        }

        public TaskCompletionSource<Record> Request(Record args, TimeSpan timeout)
        {
            using (NativeRecord record = NativeRecord.Of(args, Room.Schema.RequestLike(args.Kind)))
            {
                long limit = Api.Microseconds(timeout);
                Api.Check(Api.tickwire_client_request(Handle, record.Handle, limit, Now(), out uint id));
                Wake();
                return requests[id] = Tasks.Promise<Record>();
            }
        }

        protected override void SetToken(byte* token) => Api.Check(Api.tickwire_client_set_token(handle, token));

        protected override void Settle()
        {
            Api.Check(Api.tickwire_client_take_outcomes(handle, out tickwire_outcome* outcomes, out int count));
            for (tickwire_outcome* outcome = outcomes; outcome < outcomes + count; outcome++)
            {
                TaskCompletionSource<Record> reply = requests[outcome->request];
                requests.Remove(outcome->request);
                if (outcome->type == OutcomeType.Replied) reply.TrySetResult(Record.CopyOf(outcome->reply));
                else reply.TrySetException(FailureOf(outcome));
            }

            tickwire_client_status status = Status;
            if (status.is_finished) Finished.TrySetResult(status.were_events_handled);
            if (status.state == ConnectionState.Closed) lastClosure = Closure;
            if (status.state == ConnectionState.Connecting || Joined.Task.IsCompleted) return;
            if (status.state == ConnectionState.Closed) Joined.TrySetException(new ConnectionException(lastClosure));
            else Joined.TrySetResult(Room != null);
        }

        static Exception FailureOf(tickwire_outcome* outcome) =>
            new RequestException((RequestErrorCode)outcome->type, Utf8.Read(outcome->message));

        protected override void Leave() => Api.Check(Api.tickwire_client_leave_at_once(handle, Now()));

        protected override void Release(Exception cause)
        {
            Api.tickwire_client_destroy(handle);
            Predictor?.Release();
            Joined.TrySetException(cause);
            Finished.TrySetResult(false);
            foreach (TaskCompletionSource<Record> reply in requests.Values)
                reply.TrySetException(new RequestException(RequestErrorCode.Closed, "the client has closed"));
            requests.Clear();
        }
    }
}
