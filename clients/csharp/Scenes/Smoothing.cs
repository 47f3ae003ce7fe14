using System;
using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    public enum Method
    {
        /// <summary>Draws between two received states, a fixed delay behind the newest.</summary>
        Interpolate,
        /// <summary>Chases the newest state.</summary>
        Lerp,
        /// <summary>Chases each received state in turn.</summary>
        Queue,
        /// <summary>Extrapolates from the newest state, and blends the error away.</summary>
        Reckon,
        /// <summary>Draws a cubic curve through the states, a fixed delay behind the newest.</summary>
        Spline,
        /// <summary>Adapts its delay to the network, extrapolates a little, and smooths its corrections.</summary>
        Automatic,
    }

    /// <summary>
    /// How received states become motion. docs/smoothing.md explains the settings. Null is the default.
    /// </summary>
    public sealed class Smoothing
    {
        public Method Method { get; set; } = Method.Automatic;

        // Interpolate and Spline
        public TimeSpan? Delay { get; set; }
        public double? MinDiff { get; set; }
        public double? MaxDiff { get; set; }
        public double? WaitDiff { get; set; }
        public double? CatchUpDiff { get; set; }
        public double? CatchUpRate { get; set; }
        public double? MaxSlew { get; set; }
        public TimeSpan? JitterMargin { get; set; }

        // Lerp and Queue
        public double? Rate { get; set; }
        public double? HurryRate { get; set; }
        public int? HurryAbove { get; set; }
        public int? QueueLimit { get; set; }
        public double? CloseEnough { get; set; }

        // Reckon, Spline and Automatic
        public TimeSpan? MaxGuess { get; set; }
        public TimeSpan? Ease { get; set; }
        public TimeSpan? Blend { get; set; }

        // Reckon
        public TimeSpan? TurnBlend { get; set; }
        public string SpeedProperty { get; set; }
        public string HeadingProperty { get; set; }
        public bool ZUp { get; set; }

        // Automatic
        public TimeSpan? Window { get; set; }
        public double? Quantile { get; set; }
        public double? MaxWait { get; set; }
        public TimeSpan? Lead { get; set; }
        public double? AdaptSlew { get; set; }
        public TimeSpan? Snap { get; set; }

        internal static unsafe tickwire_smoothing ToNative(Smoothing from, NativeArena arena)
        {
            tickwire_smoothing to = Api.tickwire_smoothing_defaults();
            if (from == null) return to;
            to.method = from.Method;
            to.delay_us = Api.Microseconds(from.Delay, to.delay_us);
            to.min_diff = from.MinDiff ?? to.min_diff;
            to.max_diff = from.MaxDiff ?? to.max_diff;
            to.wait_diff = from.WaitDiff ?? to.wait_diff;
            to.catch_up_diff = from.CatchUpDiff ?? to.catch_up_diff;
            to.catch_up_rate = from.CatchUpRate ?? to.catch_up_rate;
            to.max_slew = from.MaxSlew ?? to.max_slew;
            to.jitter_margin_us = Api.Microseconds(from.JitterMargin, to.jitter_margin_us);
            to.rate = from.Rate ?? to.rate;
            to.hurry_rate = from.HurryRate ?? to.hurry_rate;
            to.hurry_above = from.HurryAbove ?? to.hurry_above;
            to.queue_limit = from.QueueLimit ?? to.queue_limit;
            to.close_enough = from.CloseEnough ?? to.close_enough;
            to.max_guess_us = Api.Microseconds(from.MaxGuess, to.max_guess_us);
            to.ease_us = Api.Microseconds(from.Ease, to.ease_us);
            to.blend_us = Api.Microseconds(from.Blend, to.blend_us);
            to.turn_blend_us = Api.Microseconds(from.TurnBlend, to.turn_blend_us);
            if (from.SpeedProperty != null) to.speed_property = arena.Text(from.SpeedProperty);
            if (from.HeadingProperty != null) to.heading_property = arena.Text(from.HeadingProperty);
            to.z_up = from.ZUp;
            to.window_us = Api.Microseconds(from.Window, to.window_us);
            to.quantile = from.Quantile ?? to.quantile;
            to.max_wait = from.MaxWait ?? to.max_wait;
            to.lead_us = Api.Microseconds(from.Lead, to.lead_us);
            to.adapt_slew = from.AdaptSlew ?? to.adapt_slew;
            to.snap_us = Api.Microseconds(from.Snap, to.snap_us);
            return to;
        }

        internal static unsafe tickwire_kind_smoothing* ToNative(IDictionary<string, Smoothing> kinds,
            NativeArena arena, out int count)
        {
            count = 0;
            if (kinds == null) return null;
            var all = (tickwire_kind_smoothing*)arena.Allocate(kinds.Count * sizeof(tickwire_kind_smoothing));
            foreach (KeyValuePair<string, Smoothing> kind in kinds)
            {
                all[count].kind = arena.Text(kind.Key);
                all[count++].smoothing = ToNative(kind.Value, arena);
            }
            return all;
        }
    }

    /// <summary>How the last scene was drawn.</summary>
    public readonly struct SmoothingStats
    {
        readonly tickwire_smoothing_stats stats;

        internal SmoothingStats(tickwire_smoothing_stats stats)
        {
            this.stats = stats;
        }

        /// <summary>How far the scene is behind a state that arrives with median latency.</summary>
        public TimeSpan Delay => Api.Time(stats.delay_us);
        /// <summary>The 90th percentile of the states' latency minus the median, over the last 3 s.</summary>
        public TimeSpan Jitter => Api.Time(stats.jitter_us);
        /// <summary>Zero until it has been measured.</summary>
        public TimeSpan RoundTrip => Api.Time(stats.round_trip_us);
        /// <summary>The total time spent extrapolating past the newest state.</summary>
        public TimeSpan Guessing => Api.Time(stats.guessing_us);
        /// <summary>How many received states the scene has yet to reach.</summary>
        public int BufferDepth => stats.buffer_depth;
        /// <summary>States have stopped arriving, and extrapolation has reached its limit.</summary>
        public bool Stale => stats.stale;
    }
}
