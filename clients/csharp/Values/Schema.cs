using System;
using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A game's kinds, as the server sent them.</summary>
    public sealed unsafe class Schema
    {
        readonly IReadOnlyList<Kind> requestArgs;

        internal Schema(in tickwire_room_info info)
        {
            Entities = Read(info.entities);
            Room = Kind.Of(info.room);
            Input = Kind.Of(info.input);
            Events = Read(info.events);
            requestArgs = Read(info.requests);
            var requests = new RequestKind[requestArgs.Count];
            for (int i = 0; i < requests.Length; i++)
                requests[i] = new RequestKind(requestArgs[i], Kind.Of(info.replies.items[i]));
            Requests = Array.AsReadOnly(requests);
        }

        public IReadOnlyList<Kind> Entities { get; }
        public Kind Room { get; }
        public Kind Input { get; }
        public IReadOnlyList<Kind> Events { get; }
        public IReadOnlyList<RequestKind> Requests { get; }

        internal Kind EntityLike(Kind kind) => Find(Entities, kind, "kind of entity");
        internal Kind EventLike(Kind kind) => Find(Events, kind, "event");
        internal Kind RequestLike(Kind kind) => Find(requestArgs, kind, "request");

        internal static Kind Find(IReadOnlyList<Kind> kinds, Kind like, string what)
        {
            for (int i = 0; i < kinds.Count; i++)
            {
                if (kinds[i].Name == like.Name) return kinds[i];
            }
            throw new ArgumentException($"the schema has no {what} named '{like.Name}'");
        }

        static IReadOnlyList<Kind> Read(tickwire_kinds kinds)
        {
            var all = new Kind[kinds.count];
            for (int i = 0; i < all.Length; i++) all[i] = Kind.Of(kinds.items[i]);
            return Array.AsReadOnly(all);
        }
    }

    /// <summary>A call from a client to the rules, and its answer.</summary>
    public readonly struct RequestKind
    {
        internal RequestKind(Kind args, Kind reply)
        {
            Args = args;
            Reply = reply;
        }

        /// <summary>Its name is the request's name.</summary>
        public Kind Args { get; }
        public Kind Reply { get; }
    }

    /// <summary>How often a room ticks, and how often it sends a snapshot.</summary>
    public readonly struct Rates
    {
        public Rates(int tickRate, int sendEvery)
        {
            TickRate = tickRate;
            SendEvery = sendEvery;
        }

        /// <summary>Frames per second.</summary>
        public int TickRate { get; }
        /// <summary>Frames per snapshot.</summary>
        public int SendEvery { get; }
        public double TickSeconds => 1.0 / TickRate;
    }

    /// <summary>What a client learns when it joins.</summary>
    public sealed unsafe class RoomInfo
    {
        internal RoomInfo(in tickwire_room_info info)
        {
            Name = Utf8.Read(info.name);
            Player = info.player;
            Rates = new Rates(info.tick_rate, info.send_every);
            Schema = new Schema(info);
        }

        public string Name { get; }
        /// <summary>0 for a spectator.</summary>
        public uint Player { get; }
        public Rates Rates { get; }
        public Schema Schema { get; }
    }
}
