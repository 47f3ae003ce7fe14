using System;

namespace Tickwire
{
    public readonly struct StepInfo
    {
        internal StepInfo(double seconds, long frame, bool isReplay)
        {
            Seconds = seconds;
            Frame = frame;
            IsReplay = isReplay;
        }

        /// <summary>The length of a tick.</summary>
        public double Seconds { get; }
        /// <summary>The frame in which the server is expected to apply the input.</summary>
        public long Frame { get; }
        /// <summary>
        /// True when an input is applied again after a snapshot. Start sounds only when this is false.
        /// </summary>
        public bool IsReplay { get; }
    }

    /// <summary>
    /// Shows the player's moves at once, instead of a round trip later. Set either <see cref="Step"/> or
    /// <see cref="Rules"/>. All of these functions run inside <c>Sample</c>, and must not call the client.
    /// </summary>
    public sealed class Prediction
    {
        /// <summary>Predicts the avatar: given the avatar and an input, it does what the server's rules do.</summary>
        public Action<Entity, Record, StepInfo> Step { get; set; }
        /// <summary>
        /// Predicts every kind that the server marks as predicted. It creates the rules, anew for each epoch.
        /// </summary>
        public Func<World, Rules> Rules { get; set; }
        /// <summary>How long a correction takes to mostly disappear, by default 100 ms.</summary>
        public TimeSpan? Ease { get; set; }
        /// <summary>For <see cref="Step"/>. Turn it off only to demonstrate why reconciliation is needed.</summary>
        public bool Reconcile { get; set; } = true;
        /// <summary>A development aid for <see cref="Rules"/>.</summary>
        public Action<Misprediction> OnMisprediction { get; set; }
    }

    /// <summary>The first value in which a snapshot differs from what was predicted for its frame.</summary>
    public sealed class Misprediction
    {
        internal Misprediction() { }

        public long Frame { get; internal set; }
        /// <summary>0 for the room's properties.</summary>
        public long Entity { get; internal set; }
        /// <summary>Empty if only one side has the entity.</summary>
        public string Property { get; internal set; }
        /// <summary>Null if the prediction lacks the entity.</summary>
        public Record Predicted { get; internal set; }
        /// <summary>Null if the server lacks the entity.</summary>
        public Record Actual { get; internal set; }
    }

    public struct Player
    {
        public uint Id { get; internal set; }
        /// <summary>The id of the entity that the player steers. Setting it passes control at once.</summary>
        public long Avatar { get; set; }
    }

    /// <summary>
    /// A game's rules, for world prediction. Each method does what the server's does. A replay restores the entities
    /// and the room's properties, and not this object's fields. See docs/prediction.md.
    /// </summary>
    public abstract class Rules
    {
        /// <summary>Moves a player by one tick.</summary>
        public virtual void ApplyInput(ref Player player, Record input) { }
        /// <summary>Moves everything else, after the inputs.</summary>
        public virtual void Tick() { }

        /// <summary>The predicted entities have been set from outside: copy them into the physics engine.</summary>
        public virtual void LoadPhysics() { }
        /// <summary>What the engine remembers beyond the entities, such as contacts. The bytes are copied.</summary>
        public virtual ReadOnlySpan<byte> SavePhysics() => ReadOnlySpan<byte>.Empty;
        /// <summary>
        /// Gets what was saved for the frame that the world has gone back to, before <see cref="LoadPhysics"/>.
        /// </summary>
        public virtual void RestorePhysics(ReadOnlySpan<byte> saved) { }
    }
}
