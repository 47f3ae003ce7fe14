using System;
using System.Collections.Generic;
using System.Linq;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// Turns states that arrive a few times a second, by any transport, into a scene for every drawn frame. It
    /// reads no clock: each <c>now</c> is the time on one monotonic clock of yours. Calls must not overlap.
    /// </summary>
    public sealed unsafe class Interpolator : IDisposable
    {
        readonly Kind[] kinds;
        readonly Kind roomKind;
        readonly Scene scene = new Scene();
        tickwire_values[] pushed = Array.Empty<tickwire_values>();
        ulong handle;

        /// <summary><c>room</c> may be null. <c>kindSmoothing</c> has settings for kinds of entity, by name.</summary>
        public Interpolator(IEnumerable<Kind> entities, Kind room, Rates rates, Smoothing smoothing = null,
                            IDictionary<string, Smoothing> kindSmoothing = null)
        {
            kinds = entities.Select(kind => kind.LaidOut).ToArray();
            roomKind = (room ?? scene.Room.Kind).LaidOut;
            using (var arena = new NativeArena())
            {
                tickwire_interpolator_options options = Api.tickwire_interpolator_options_defaults();
                options.entities.items = (tickwire_kind**)arena.Allocate(kinds.Length * sizeof(tickwire_kind*));
                foreach (Kind kind in kinds) options.entities.items[options.entities.count++] = kind.Pointer;
                options.room = roomKind.Pointer;
                options.tick_rate = rates.TickRate;
                options.send_every = rates.SendEvery;
                options.smoothing = Smoothing.ToNative(smoothing, arena);
                options.kind_smoothing = Smoothing.ToNative(kindSmoothing, arena, out options.kind_smoothing_count);
                Api.Check(Api.tickwire_interpolator_create(&options, out handle));
            }
        }

        public SmoothingStats Stats
        {
            get
            {
                Api.Check(Api.tickwire_interpolator_get_stats(Handle, out tickwire_smoothing_stats stats));
                return new SmoothingStats(stats);
            }
        }

        ulong Handle => handle != 0 ? handle : throw new ObjectDisposedException(nameof(Interpolator));

        /// <summary>
        /// Copies a state that arrived at <c>now</c>, with its entities in any order. A state that is no newer than
        /// the last is ignored. <c>roundTrip</c> is only passed on to <see cref="Stats"/>.
        /// </summary>
        public void Push(long frame, IReadOnlyList<Entity> entities, TimeSpan now, Record room = null,
                         TimeSpan roundTrip = default(TimeSpan))
        {
            if (pushed.Length < entities.Count) pushed = new tickwire_values[2 * entities.Count];
            var state = new tickwire_state { frame = frame, round_trip_us = Api.Microseconds(roundTrip) };
            try
            {
                if (room != null) state.room = NativeRecord.Of(room, roomKind).Values;
                for (; state.entity_count < entities.Count; state.entity_count++)
                    pushed[state.entity_count] = ValuesOf(entities[state.entity_count]);
                fixed (tickwire_values* all = pushed)
                {
                    state.entities = all;
                    Api.Check(Api.tickwire_interpolator_push(Handle, &state, Api.Microseconds(now)));
                }
            }
            finally
            {
                if (state.room.record != 0) Api.tickwire_record_destroy(state.room.record);
                for (int i = 0; i < state.entity_count; i++) Api.tickwire_record_destroy(pushed[i].record);
            }
        }

        /// <summary>What to draw at <c>now</c>. The scene is empty until the first state.</summary>
        public Scene Sample(TimeSpan now)
        {
            Api.Check(Api.tickwire_interpolator_sample(Handle, Api.Microseconds(now), out tickwire_scene sampled));
            scene.Read(sampled);
            return scene;
        }

        /// <summary>Replaces all settings, and keeps the states.</summary>
        public void SetSmoothing(Smoothing smoothing, IDictionary<string, Smoothing> kindSmoothing = null)
        {
            using (var arena = new NativeArena())
            {
                tickwire_smoothing settings = Smoothing.ToNative(smoothing, arena);
                tickwire_kind_smoothing* others = Smoothing.ToNative(kindSmoothing, arena, out int count);
                Api.Check(Api.tickwire_interpolator_set_smoothing(Handle, &settings, others, count));
            }
        }

        /// <summary>Begins a new epoch, whose frame numbers may be lower.</summary>
        public void Reset() => Api.Check(Api.tickwire_interpolator_reset(Handle));

        public void Dispose()
        {
            if (handle != 0) Api.tickwire_interpolator_destroy(handle);
            handle = 0;
        }

        tickwire_values ValuesOf(Entity entity)
        {
            tickwire_values values = NativeRecord.Of(entity, Schema.Find(kinds, entity.Kind, "kind of entity")).Values;
            values.id = (ulong)entity.Id;
            values.teleports = entity.Teleports;
            return values;
        }
    }
}
