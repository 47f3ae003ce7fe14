using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A time on a room's timeline.</summary>
    public readonly struct FrameTime
    {
        internal FrameTime(long frame, double fraction)
        {
            Frame = frame;
            Fraction = fraction;
        }

        public long Frame { get; }
        /// <summary>Progress toward the next frame, from 0 to below 1.</summary>
        public double Fraction { get; }
    }

    /// <summary>
    /// What to draw now. Each <c>Sample</c> updates the same scene in place. An entity stays the same object while
    /// it is in the scene, and then keeps its last values.
    /// </summary>
    public sealed unsafe class Scene
    {
        /// <summary>The entities of the scene before. It and the list of <see cref="Entities"/> take turns.</summary>
        List<Entity> previous = new List<Entity>();

        internal Scene() { }

        public FrameTime Time { get; private set; }
        /// <summary>The values that belong to no entity, such as the score.</summary>
        public Record Room { get; private set; } = new Record(new Kind(""));
        /// <summary>In ascending order of id.</summary>
        public ReadOnlyList<Entity> Entities { get; } = new ReadOnlyList<Entity>();
        /// <summary>The entities that the previous scene lacked: they are new, or have come into view.</summary>
        public ReadOnlyList<Entity> Spawned { get; } = new ReadOnlyList<Entity>();
        /// <summary>The entities that the previous scene had, and that have been destroyed.</summary>
        public ReadOnlyList<Entity> Despawned { get; } = new ReadOnlyList<Entity>();
        /// <summary>The entities that the previous scene had, and that are now hidden or out of view.</summary>
        public ReadOnlyList<Entity> LeftView { get; } = new ReadOnlyList<Entity>();
        /// <summary>
        /// The game's events that <see cref="Time"/> has reached since the previous scene. Each is yours to keep.
        /// </summary>
        public ReadOnlyList<Record> Events { get; } = new ReadOnlyList<Record>();

        /// <summary>The time has jumped: into a new epoch, or forward by over a second.</summary>
        public bool Resynced { get; private set; }
        /// <summary>The room lost its server, and went back to its last checkpoint.</summary>
        public bool RolledBack { get; private set; }
        /// <summary>The room lost its server, and its game started afresh.</summary>
        public bool Restarted { get; private set; }
        /// <summary>Some earlier events will never be delivered.</summary>
        public bool EventsLost { get; private set; }

        /// <summary>Null if the entity is not in the scene.</summary>
        public Entity Find(long id)
        {
            int index = IndexOf(id);
            return index < 0 ? null : Entities[index];
        }

        internal void Read(in tickwire_scene scene)
        {
            ForgetChanges();
            Time = new FrameTime(scene.frame, scene.fraction);
            Resynced = scene.resynced;
            RolledBack = scene.rolled_back;
            Restarted = scene.restarted;
            EventsLost = scene.events_lost;
            if (scene.room.kind != null) Room = Record.Reborrow(Room, scene.room);

            ReadDepartures(scene.despawned, scene.despawned_count, Despawned.Items);
            ReadDepartures(scene.left_view, scene.left_view_count, LeftView.Items);
            ReadEntities(scene.entities, scene.entity_count);
            for (int i = 0; i < scene.spawned_count; i++) Spawned.Items.Add(Find((long)scene.spawned[i]));
            for (int i = 0; i < scene.event_count; i++) Events.Items.Add(Record.CopyOf(scene.events[i]));
        }

        internal void ForgetChanges()
        {
            Spawned.Items.Clear();
            Despawned.Items.Clear();
            LeftView.Items.Clear();
            Events.Items.Clear();
            Resynced = RolledBack = Restarted = EventsLost = false;
        }

        void ReadDepartures(tickwire_values* all, int count, List<Entity> departed)
        {
            for (tickwire_values* values = all; values < all + count; values++)
            {
                int index = IndexOf((long)values->id);
                Entity entity = Entity.Reuse(index < 0 ? null : Entities[index], *values);
                if (index >= 0) Entities.Items.RemoveAt(index);
                entity.Load(*values);
                departed.Add(entity);
            }
        }

        void ReadEntities(tickwire_values* all, int count)
        {
            List<Entity> current = previous;
            previous = Entities.Items;
            Entities.Items = current;

            int next = 0;
            for (tickwire_values* values = all; values < all + count; values++)
            {
                while (next < previous.Count && previous[next].Id < (long)values->id) next++;
                Entity entity = Entity.Reuse(next < previous.Count ? previous[next] : null, *values);
                entity.Borrow(*values);
                current.Add(entity);
            }
            previous.Clear();
        }

        int IndexOf(long id)
        {
            for (int low = 0, high = Entities.Count - 1; low <= high;)
            {
                int middle = (low + high) / 2;
                if (Entities[middle].Id == id) return middle;
                if (Entities[middle].Id < id) low = middle + 1;
                else high = middle - 1;
            }
            return -1;
        }
    }
}
