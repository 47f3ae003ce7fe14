using System.Threading;
using System.Threading.Tasks;

namespace Tickwire
{
    internal static class Tasks
    {
        /// <summary>Completing it runs none of the game's code, so that can be done under a lock.</summary>
        public static TaskCompletionSource<T> Promise<T>() =>
            new TaskCompletionSource<T>(TaskCreationOptions.RunContinuationsAsynchronously);

        public static async Task<T> WaitAsync<T>(this TaskCompletionSource<T> promise, CancellationToken cancellation)
        {
            using (cancellation.Register(() => promise.TrySetCanceled(cancellation)))
                return await promise.Task.ConfigureAwait(false);
        }
    }
}
