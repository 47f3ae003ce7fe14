using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Tickwire.Native;

namespace Tickwire
{
    // The events give the newest values that have arrived, with no smoothing or prediction.
    public sealed partial class Client
    {
        readonly NewsReader reader = new NewsReader();
        ConnectionState toldState = ConnectionState.Joined;
        bool isDispatching;

        /// <summary>
        /// An entity is new, or has become visible. The first dispatch with a handler tells of all that exist.
        /// </summary>
        public event Action<Entity> Added;
        /// <summary>The entity is the object that <see cref="Added"/> gave, updated in place.</summary>
        public event Action<Entity, Changes> Changed;
        /// <summary>The bool tells whether the entity was destroyed. If not, it is hidden or out of view.</summary>
        public event Action<Entity, bool> Removed;
        /// <summary>The first time, all of the room's properties count as changed.</summary>
        public event Action<Record, Changes> RoomChanged;
        /// <summary>An event from the game. The record is yours to keep.</summary>
        public event Action<Record> EventReceived;
        /// <summary>
        /// Some events will never be delivered, because too many were waiting or the room began a new epoch.
        /// </summary>
        public event Action EventsLost;
        /// <summary><see cref="State"/> differs from what it was at the last dispatch.</summary>
        public event Action<ConnectionState> StateChanged;

        /// <summary>
        /// Raises the events for all that has arrived, on this thread, for a game that draws no scene. If a handler
        /// throws, the other events are still raised, and the first exception is then rethrown.
        /// </summary>
        public void Dispatch()
        {
            if (isDispatching) throw new InvalidOperationException("a handler must not call Sample or Dispatch");
            List<News> news;
            ConnectionState state;
            bool wantsState = Added != null || Changed != null || Removed != null || RoomChanged != null;
            lock (Gate)
            {
                news = reader.Take(Driver.Handle, wantsState, EventReceived != null || EventsLost != null);
                state = Driver.Status.state;
            }

            isDispatching = true;
            Exception failure = null;
            for (int i = 0; i <= news.Count; i++)
            {
                try
                {
                    if (i < news.Count) Raise(news[i]);
                    else Raise(state);
                }
                catch (Exception error)
                {
                    failure = failure ?? error;
                }
            }
            isDispatching = false;
            Rethrow(ref failure);
        }

        void Raise(ConnectionState state)
        {
            if (state == toldState) return;
            toldState = state;
            StateChanged?.Invoke(state);
        }

        void Raise(News news)
        {
            switch (news.Type)
            {
                case NewsType.Add: Added?.Invoke((Entity)news.Record); break;
                case NewsType.Change: Changed?.Invoke((Entity)news.Record, news.Changes); break;
                case NewsType.Remove: Removed?.Invoke((Entity)news.Record, news.IsDestroyed); break;
                case NewsType.Room: RoomChanged?.Invoke(news.Record, news.Changes); break;
                case NewsType.Event: EventReceived?.Invoke(news.Record); break;
                case NewsType.EventsLost: EventsLost?.Invoke(); break;
            }
        }

        /// <summary>Throws it once, with its first stack trace.</summary>
        static void Rethrow(ref Exception failure)
        {
            Exception thrown = failure;
            failure = null;
            if (thrown != null) ExceptionDispatchInfo.Capture(thrown).Throw();
        }
    }
}
