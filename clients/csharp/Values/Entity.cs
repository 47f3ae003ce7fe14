using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A record with an identity.</summary>
    public class Entity : Record
    {
        /// <summary>For the states of an interpolator. A client gets its entities from the server.</summary>
        public Entity(long id, Kind kind) : base(kind)
        {
            Id = id;
        }

        /// <summary>Never reused in a room.</summary>
        public long Id { get; }
        /// <summary>How often the entity has been teleported.</summary>
        public uint Teleports { get; private set; }

        /// <summary>Makes the entity jump to its present values, with no motion towards them.</summary>
        public void Teleport()
        {
            ulong target = BeginWrite();
            if (target != 0) Api.Check(Api.tickwire_record_teleport(target));
            Teleports++;
        }

        /// <summary>An entity of your own, which you may change, and which nothing else changes.</summary>
        public new Entity Copy()
        {
            var copy = new Entity(Id, Kind);
            copy.Assign(this);
            copy.Teleports = Teleports;
            return copy;
        }

        /// <summary>An object for the values: <c>entity</c> if it has their id and kind, or else a new one.</summary>
        internal static unsafe Entity Reuse(Entity entity, in tickwire_values values) =>
            entity != null && entity.Id == (long)values.id && entity.Kind.Pointer == values.kind
                ? entity
                : new Entity((long)values.id, Kind.Of(values.kind));

        internal override void LoadFixed(in tickwire_values values)
        {
            base.LoadFixed(values);
            Teleports = values.teleports;
        }
    }
}
