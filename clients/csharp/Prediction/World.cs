using System;
using System.Collections.Generic;
using System.Linq;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// The small world in which a client runs the game's <see cref="Rules"/>. The rules may keep it and its entities,
    /// but can use them only while the client is calling the rules.
    /// </summary>
    public sealed unsafe class World
    {
        readonly RoomInfo info;
        readonly Dictionary<long, Resident> residents = new Dictionary<long, Resident>();
        /// <summary>The lists that <c>Entities</c> gives, of which the present call has used the first few.</summary>
        readonly List<ReadOnlyList<Entity>> lists = new List<ReadOnlyList<Entity>>();
        int listsUsed;
        int sweepAt = 64;
        /// <summary>The library lends a new handle, and new records, for each call into the rules.</summary>
        ulong handle;
        long call;
        Record room;

        internal World(RoomInfo info)
        {
            this.info = info;
        }

        public string RoomName => info.Name;
        public Rates Rates => info.Rates;
        /// <summary>What the room was created with.</summary>
        public IReadOnlyDictionary<string, string> Options { get; private set; }
        /// <summary>The frame being simulated.</summary>
        public long Frame { get; private set; }
        /// <summary>True while the client steps a frame that it has stepped before.</summary>
        public bool IsReplay { get; private set; }
        /// <summary>The values that belong to no entity.</summary>
        public Record Room => room;

        ulong Handle =>
            handle != 0 ? handle : throw new InvalidOperationException("only the rules can use their world");

        /// <summary>
        /// The entities of one kind, or of all, in ascending order of id. Spawning and despawning do not change the
        /// list, and it lasts until the rules return.
        /// </summary>
        public ReadOnlyList<Entity> Entities(Kind kind = null)
        {
            tickwire_kind* only = kind == null ? null : info.Schema.EntityLike(kind).Pointer;
            Api.Check(Api.tickwire_world_entities(Handle, only, out tickwire_values* all, out int count));
            if (listsUsed == lists.Count) lists.Add(new ReadOnlyList<Entity>());
            ReadOnlyList<Entity> list = lists[listsUsed++];
            list.Items.Clear();
            for (int i = 0; i < count; i++) list.Items.Add(ResidentOf(all[i]));
            return list;
        }

        /// <summary>Null if the entity is gone.</summary>
        public Entity Find(long id)
        {
            Api.Check(Api.tickwire_world_find(Handle, (ulong)id, out tickwire_values values));
            return values.kind == null ? null : ResidentOf(values);
        }

        /// <summary>Throws if the entity is gone.</summary>
        public Entity At(long id) => Find(id) ?? throw Gone(id);

        /// <summary>The entity has the id that the server will give it.</summary>
        public Entity Spawn(Kind kind)
        {
            Kind declared = info.Schema.EntityLike(kind);
            Api.Check(Api.tickwire_world_spawn(Handle, declared.Pointer, out tickwire_values values));
            return ResidentOf(values);
        }

        /// <summary>Does nothing if the entity is gone.</summary>
        public void Despawn(long id) => Api.Check(Api.tickwire_world_despawn(Handle, (ulong)id));

        /// <summary>If the event's kind is predicted, the scene has the event at once.</summary>
        public void Broadcast(Record gameEvent) => Post(0, gameEvent);

        /// <summary>The same, for one player alone.</summary>
        public void Send(uint player, Record gameEvent)
        {
            if (player != 0) Post(player, gameEvent);
        }

        /// <summary>The number, from 0 to below 1, that the server's rules draw at the same point.</summary>
        public double Random()
        {
            Api.Check(Api.tickwire_world_random(Handle, out double number));
            return number;
        }

        internal void Enter(ulong lent)
        {
            handle = lent;
            call++;
            listsUsed = 0;
            Api.Check(Api.tickwire_world_get_info(handle, out tickwire_world_info now));
            Frame = now.step.frame;
            IsReplay = now.step.is_replay;
            Options = Options ?? Utf8.Read(now.options);
            room = Record.Reborrow(room, now.room, isWritable: true);
            if (residents.Count >= sweepAt) Sweep();
        }

        internal void Exit()
        {
            handle = 0;
            call++;
        }

        void Post(uint player, Record gameEvent)
        {
            using (NativeRecord record = NativeRecord.Of(gameEvent, info.Schema.EventLike(gameEvent.Kind)))
                Api.Check(Api.tickwire_world_send(Handle, player, record.Handle));
        }

        Resident ResidentOf(in tickwire_values values)
        {
            long id = (long)values.id;
            if (!residents.TryGetValue(id, out Resident resident) || resident.Kind.Pointer != values.kind)
                residents[id] = resident = new Resident(this, id, Kind.Of(values.kind));
            resident.Lend(values);
            return resident;
        }

        /// <summary>
        /// Forgets the entities that are gone, except those that the rules were created with and may have kept.
        /// </summary>
        void Sweep()
        {
            foreach (Resident resident in residents.Values.ToArray())
            {
                if (resident.FirstCall > 1 && Find(resident.Id) == null) residents.Remove(resident.Id);
            }
            sweepAt = 2 * residents.Count + 64;
        }

        static Exception Gone(long id) => new InvalidOperationException($"the world has no entity {id}");

        /// <summary>An entity that finds its record again in each call that uses it.</summary>
        sealed class Resident : Entity
        {
            public readonly long FirstCall;
            readonly World world;
            long lastCall;

            public Resident(World world, long id, Kind kind) : base(id, kind)
            {
                this.world = world;
                FirstCall = world.call;
            }

            public void Lend(in tickwire_values values)
            {
                Borrow(values, isWritable: true);
                lastCall = world.call;
            }

            internal override void Refresh()
            {
                if (lastCall == world.call) return;
                Api.Check(Api.tickwire_world_find(world.Handle, (ulong)Id, out tickwire_values values));
                if (values.kind != Kind.Pointer) throw Gone(Id);
                Lend(values);
            }
        }
    }
}
