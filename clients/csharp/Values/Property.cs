using System;
using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>The types up to <c>Quaternion</c> are smoothed. The rest hold each value until the next.</summary>
    public enum PropertyType
    {
        Scalar = 1, Vec2, Vec3, Angle, Quaternion, Integer, Boolean, String, Bytes, Int64, Enum, Struct, List, Map,
    }

    /// <summary>One value of an entity, a room, an input or an event.</summary>
    public abstract class Property
    {
        internal Property(string name, PropertyType type)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            Type = type;
        }

        public string Name { get; }
        public PropertyType Type { get; }
        /// <summary>
        /// The smallest difference that is sent. In a field, 0 stands for the type's usual precision.
        /// </summary>
        public double Precision { get; internal set; }
        public double Min { get; internal set; } = double.NegativeInfinity;
        public double Max { get; internal set; } = double.PositiveInfinity;
        /// <summary>Each value is shown as it was sent, and none between.</summary>
        public bool Stepped { get; internal set; }
        /// <summary>
        /// The most items in a list or map, or bytes in a string. At 0, the protocol's default applies.
        /// </summary>
        public int MaxLength { get; internal set; }
        /// <summary>A struct's members. A list or a map has one, which describes each item.</summary>
        public IReadOnlyList<Property> Fields { get; internal set; } = Array.Empty<Property>();
        /// <summary>An enum's names.</summary>
        public IReadOnlyList<string> Values { get; internal set; } = Array.Empty<string>();

        public override string ToString() => Name;
    }
}
