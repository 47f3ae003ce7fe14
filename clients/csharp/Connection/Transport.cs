using System;
using System.Collections.Generic;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Tickwire
{
    /// <summary>One WebSocket, from its opening to its end. No call waits for the network.</summary>
    internal sealed class Transport
    {
        /// <summary>It is called on threads of the pool, and must not throw.</summary>
        public interface IListener
        {
            /// <summary>The token is null if there is no token source.</summary>
            void HandleOpen(Transport from, string token);
            void HandleMessage(Transport from, byte[] buffer, int size);
            void HandleClose(Transport from, Closure closure);
        }

        public static readonly TimeSpan ClosingTime = TimeSpan.FromSeconds(1);
        /// <summary>For the token, and again for the handshakes. Later silence is the C library's to judge.</summary>
        static readonly TimeSpan openingTime = TimeSpan.FromSeconds(10);
        const int MaxMessageBytes = 16 * 1024 * 1024;
        const int MaxQueuedBytes = 1024 * 1024;
        const int MaxReasonBytes = 123;

        readonly Uri url;
        readonly IListener listener;
        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly CancellationTokenSource abort = new CancellationTokenSource();

        /// <summary>Its lock guards the fields below it too.</summary>
        readonly Queue<byte[]> queue = new Queue<byte[]>();
        int queuedBytes;
        bool isOpen;
        bool isWriting;
        /// <summary>Why this side ends the connection, or answers the server's close frame.</summary>
        Closure? closure;
        Task writing = Task.CompletedTask;

        public Transport(Uri url, Func<CancellationToken, Task<string>> tokenSource, IListener listener)
        {
            this.url = url;
            this.listener = listener;
            socket.Options.KeepAliveInterval = TimeSpan.Zero;
            Ended = Task.Run(() => RunAsync(tokenSource));
        }

        /// <summary>Completes once the socket is gone. It never fails.</summary>
        public Task Ended { get; }

        public void Send(byte[] message)
        {
            lock (queue)
            {
                if (!isOpen || closure != null) return;
                queuedBytes += message.Length;
                if (queuedBytes > MaxQueuedBytes)
                {
                    End(new Closure(CloseCode.TooSlow, "the server does not read what is sent"), TimeSpan.Zero);
                    return;
                }
                queue.Enqueue(message);
                StartWriting();
            }
        }

        /// <summary>
        /// The close frame follows the queued messages, and the socket ends within <see cref="ClosingTime"/>.
        /// </summary>
        public void Close(Closure why)
        {
            lock (queue)
            {
                if (closure != null) return;
                bool hasFrame = isOpen && why.Code != CloseCode.Lost;
                End(why, hasFrame ? ClosingTime : TimeSpan.Zero);
                if (hasFrame) StartWriting();
            }
        }

        /// <summary>Aborts from a timer, so that no continuation runs under the caller's locks.</summary>
        void End(Closure why, TimeSpan within)
        {
            closure = why;
            abort.CancelAfter(within);
        }

        void StartWriting()
        {
            if (isWriting) return;
            isWriting = true;
            writing = WriteAsync();
        }

        async Task RunAsync(Func<CancellationToken, Task<string>> tokenSource)
        {
            string doing = "the token source failed";
            try
            {
                string token = tokenSource == null ? null : await InTimeAsync(tokenSource).ConfigureAwait(false);
                doing = $"cannot connect to {url.Authority}";
                await InTimeAsync(ConnectAsync).ConfigureAwait(false);

                doing = $"lost the connection to {url.Authority}";
                using (abort.Token.Register(socket.Abort))
                {
                    lock (queue) isOpen = true;
                    listener.HandleOpen(this, token);
                    Closure end = await ReadAsync().ConfigureAwait(false);
                    Close(end);
                    listener.HandleClose(this, end);
                    await writing.ConfigureAwait(false);
                }
            }
            catch (Exception error)
            {
                CloseCode code = error is TimeoutException ? CloseCode.TimedOut : CloseCode.Lost;
                Closure end;
                lock (queue)
                    closure = end = closure ?? new Closure(code, $"{doing}: {error.GetBaseException().Message}");
                listener.HandleClose(this, end);
            }
            socket.Dispose();
        }

        async Task<string> ConnectAsync(CancellationToken cancellation)
        {
            await socket.ConnectAsync(url, cancellation).ConfigureAwait(false);
            return null;
        }

        /// <summary>Gives up even on work that ignores its cancellation.</summary>
        async Task<string> InTimeAsync(Func<CancellationToken, Task<string>> start)
        {
            using (var timer = CancellationTokenSource.CreateLinkedTokenSource(abort.Token))
            {
                Task late = Task.Delay(openingTime, timer.Token);
                Task<string> work = start(abort.Token);
                bool isInTime = await Task.WhenAny(work, late).ConfigureAwait(false) == work;
                timer.Cancel();
                if (isInTime) return await work.ConfigureAwait(false);
            }
            abort.CancelAfter(TimeSpan.Zero);
            throw new TimeoutException("no answer in time");
        }

        async Task<Closure> ReadAsync()
        {
            var buffer = new byte[16 * 1024];
            for (int size = 0;;)
            {
                if (size == buffer.Length) Array.Resize(ref buffer, Math.Min(2 * size, MaxMessageBytes + 1));
                ValueWebSocketReceiveResult part =
                    await socket.ReceiveAsync(buffer.AsMemory(size), CancellationToken.None).ConfigureAwait(false);
                if (part.MessageType == WebSocketMessageType.Close) return ClosureReceived();
                size += part.Count;
                if (size > MaxMessageBytes)
                    return new Closure(CloseCode.MessageTooLarge,
                        $"the server sent a message of over {MaxMessageBytes} bytes");
                if (!part.EndOfMessage) continue;
                listener.HandleMessage(this, buffer, size);
                size = 0;
            }
        }

        Closure ClosureReceived()
        {
            WebSocketCloseStatus status = socket.CloseStatus ?? WebSocketCloseStatus.Empty;
            return new Closure(status == WebSocketCloseStatus.Empty ? CloseCode.Lost : (CloseCode)status,
                               socket.CloseStatusDescription ?? "");
        }

        async Task WriteAsync()
        {
            try
            {
                for (;;)
                {
                    byte[] message;
                    lock (queue)
                    {
                        if (queue.Count == 0 && closure != null) break;
                        isWriting = queue.Count > 0;
                        if (!isWriting) return;
                        message = queue.Dequeue();
                        queuedBytes -= message.Length;
                    }
                    await socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Binary, true,
                                           CancellationToken.None).ConfigureAwait(false);
                }
                await socket.CloseOutputAsync((WebSocketCloseStatus)closure.Value.Code, Shortened(closure.Value.Reason),
                                              CancellationToken.None).ConfigureAwait(false);
            }
            catch (Exception)
            {
                // The reader then fails too, and reports the loss.
                abort.CancelAfter(TimeSpan.Zero);
            }
        }

        static string Shortened(string reason)
        {
            int length = Math.Min(reason.Length, MaxReasonBytes);
            while (Encoding.UTF8.GetByteCount(reason.Substring(0, length)) > MaxReasonBytes) length--;
            return reason.Substring(0, length);
        }
    }
}
