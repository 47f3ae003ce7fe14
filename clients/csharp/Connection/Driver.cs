using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// Gives a client, a room watch or a queue of the C library its socket and its clock. It has a thread of its
    /// own, so that messages are timed as they arrive, and the connection stays up while the game is not drawing.
    /// </summary>
    internal abstract unsafe class Driver : Transport.IListener, IDisposable
    {
        /// <summary>Held for each call with the handle, and for as long as what the call lends is read.</summary>
        public readonly object Gate = new object();

        static readonly Stopwatch clock = Stopwatch.StartNew();

        readonly ServerUrl url;
        readonly Func<CancellationToken, Task<string>> tokenSource;
        Transport transport;
        /// <summary>Completes once the newest socket is gone.</summary>
        Task ended = Task.CompletedTask;
        Exception failure;

        protected Driver(string url, Func<CancellationToken, Task<string>> tokenSource)
        {
            this.url = new ServerUrl(url);
            this.tokenSource = tokenSource;
            Api.CheckVersion();
        }

        public bool IsDisposed { get; private set; }
        public tickwire_connection Connection { get; protected set; }

        public void Start() => new Thread(Run) { Name = "Tickwire", IsBackground = true }.Start();

        /// <summary>In microseconds. Call it with the gate held.</summary>
        public virtual long Now() => Api.Microseconds(clock.Elapsed);

        /// <summary>Call it with the gate held, after any call that may have left something to send.</summary>
        public void Wake() => Monitor.Pulse(Gate);

        public void ThrowIfEnded(string name)
        {
            if (failure != null)
                throw new InvalidOperationException($"the {name} has failed: {failure.Message}", failure);
            if (IsDisposed) throw new ObjectDisposedException(name);
        }

        /// <summary>
        /// Leaves, and waits up to a second for the socket to close, since the process may be about to exit.
        /// </summary>
        public void Dispose()
        {
            lock (Gate)
            {
                if (IsDisposed) return;
                Leave();
                Serve();
                Stop(new ObjectDisposedException(nameof(Tickwire)));
            }
            ended.Wait(Transport.ClosingTime);
        }

        // These are called with the gate held.

        protected virtual void SetToken(byte* token) { }
        /// <summary>Completes the tasks whose results have come.</summary>
        protected abstract void Settle();
        /// <summary>Makes the next polls close the socket.</summary>
        protected abstract void Leave();
        /// <summary>Destroys the handle, and fails the tasks that are left.</summary>
        protected abstract void Release(Exception cause);

        void Run()
        {
            lock (Gate)
            {
                while (!IsDisposed)
                {
                    long deadline = Serve();
                    long milliseconds = (deadline - Now() - 1) / 1000 + 1;
                    if (!IsDisposed) Monitor.Wait(Gate, (int)Math.Max(0, Math.Min(milliseconds, int.MaxValue)));
                }
            }
        }

        /// <summary>Carries out the library's commands, and returns when to do so again.</summary>
        long Serve()
        {
            try
            {
                for (;;)
                {
                    Api.Check(Api.tickwire_connection_poll(Connection, Now(), out tickwire_command command));
                    if (command.type != CommandType.None)
                    {
                        CarryOut(command);
                        continue;
                    }
                    Settle();
                    return command.deadline_us;
                }
            }
            catch (Exception error)
            {
                Fail(error);
                return long.MaxValue;
            }
        }

        void CarryOut(tickwire_command command)
        {
            if (command.type == CommandType.Connect)
            {
                transport = new Transport(url.Of(Utf8.Read(command.data)), tokenSource, this);
                ended = transport.Ended;
            }
            else if (command.type == CommandType.Send)
            {
                transport?.Send(new ReadOnlySpan<byte>(command.data.data, command.data.size).ToArray());
            }
            else
            {
                Disconnect(new Closure((CloseCode)command.close_code, Utf8.Read(command.data)));
            }
        }

        void Disconnect(Closure closure)
        {
            Transport closing = transport;
            transport = null;
            closing?.Close(closure);
        }

        /// <summary>
        /// An exception on these threads would end the process, so the game gets it from its next call.
        /// </summary>
        void Fail(Exception error)
        {
            if (!IsDisposed) Stop(failure = error);
        }

        void Stop(Exception cause)
        {
            if (IsDisposed) return;
            IsDisposed = true;
            Disconnect(new Closure(CloseCode.Lost, ""));
            Release(cause);
            Wake();
        }

        void Transport.IListener.HandleOpen(Transport from, string token) => Report(from, () =>
        {
            using (var arena = new NativeArena())
            {
                if (token != null) SetToken(arena.Text(token));
            }
            Api.Check(Api.tickwire_connection_handle_open(Connection, Now()));
        });

        void Transport.IListener.HandleMessage(Transport from, byte[] buffer, int size) => Report(from, () =>
        {
            fixed (byte* data = buffer)
                Api.Check(Api.tickwire_connection_handle_message(Connection, data, size, Now()));
        });

        void Transport.IListener.HandleClose(Transport from, Closure closure) => Report(from, () =>
        {
            transport = null;
            using (var arena = new NativeArena())
            {
                byte* reason = arena.Text(closure.Reason.Replace('\0', ' '));
                Api.Check(Api.tickwire_connection_handle_close(Connection, (int)closure.Code, reason, Now()));
            }
        });

        void Report(Transport from, Action report)
        {
            lock (Gate)
            {
                if (from != transport) return;
                try
                {
                    report();
                    Wake();
                }
                catch (Exception error)
                {
                    Fail(error);
                }
            }
        }
    }
}
