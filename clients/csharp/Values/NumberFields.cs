using System;
using System.Collections.Generic;

// The fields whose values are among a record's numbers.
namespace Tickwire
{
    internal sealed class NumberField : Field<double>
    {
        public NumberField(string name, PropertyType type) : base(name, type) { }

        internal override double Read(Record record, Slot slot) => record.Numbers[slot.Offset];
        internal override void Write(Record record, Slot slot, double value) => record.Numbers[slot.Offset] = value;
    }

    internal sealed class Vec2Field : Field<Vec2>
    {
        public Vec2Field(string name) : base(name, PropertyType.Vec2) { }

        internal override Vec2 Read(Record record, Slot slot) => record.NumbersAs<Vec2>(slot);
        internal override void Write(Record record, Slot slot, Vec2 value) => record.NumbersAs<Vec2>(slot) = value;
    }

    internal sealed class Vec3Field : Field<Vec3>
    {
        public Vec3Field(string name) : base(name, PropertyType.Vec3) { }

        internal override Vec3 Read(Record record, Slot slot) => record.NumbersAs<Vec3>(slot);
        internal override void Write(Record record, Slot slot, Vec3 value) => record.NumbersAs<Vec3>(slot) = value;
    }

    internal sealed class QuatField : Field<Quat>
    {
        public QuatField(string name) : base(name, PropertyType.Quaternion) { }

        internal override Quat Read(Record record, Slot slot) => record.NumbersAs<Quat>(slot);
        internal override void Write(Record record, Slot slot, Quat value) => record.NumbersAs<Quat>(slot) = value;
    }

    internal sealed class BooleanField : Field<bool>
    {
        public BooleanField(string name) : base(name, PropertyType.Boolean) { }

        internal override bool Read(Record record, Slot slot) => record.Numbers[slot.Offset] != 0;
        internal override void Write(Record record, Slot slot, bool value) =>
            record.Numbers[slot.Offset] = value ? 1 : 0;
    }

    internal sealed class IntegerField : Field<long>
    {
        const long Largest = (1L << 53) - 1;

        public IntegerField(string name, PropertyType type) : base(name, type) { }

        public static long ValueOf(Record record, Slot slot)
        {
            long first = (long)record.Numbers[slot.Offset];
            return slot.Type == PropertyType.Int64 ? (first << 32) + (long)record.Numbers[slot.Offset + 1] : first;
        }

        internal override long Read(Record record, Slot slot) => ValueOf(record, slot);

        internal override void Write(Record record, Slot slot, long value)
        {
            if (slot.Type == PropertyType.Int64)
            {
                record.Numbers[slot.Offset] = value >> 32;
                record.Numbers[slot.Offset + 1] = value & uint.MaxValue;
                return;
            }
            if (value > Largest || value < -Largest)
                throw new ArgumentException($"'{slot.Path}' must be within 2^53 - 1 of zero, and is {value}");
            record.Numbers[slot.Offset] = value;
        }
    }

    internal sealed class EnumField<T> : Field<T>
    {
        readonly T[] values;

        public EnumField(string name, string[] names, T[] values) : base(name, PropertyType.Enum)
        {
            if (values.Length == 0) throw new ArgumentException($"the enum '{name}' has no values");
            Values = names;
            this.values = values;
        }

        internal override T Read(Record record, Slot slot) =>
            values[Math.Max(0, EnumNames.IndexIn(this, EnumNames.NameAt(record, slot)))];

        internal override void Write(Record record, Slot slot, T value)
        {
            for (int i = 0; i < values.Length; i++)
            {
                if (!EqualityComparer<T>.Default.Equals(values[i], value)) continue;
                record.Numbers[slot.Offset] = EnumNames.Require(slot, Values[i]);
                return;
            }
            throw new ArgumentException($"the enum '{slot.Path}' has no value {value}");
        }
    }

    internal static class EnumNames
    {
        public static string NameAt(Record record, Slot slot)
        {
            double index = record.Numbers[slot.Offset];
            return slot.Values[index >= 0 && index < slot.Values.Count ? (int)index : 0];
        }

        /// <summary>-1 if the enum lacks the name.</summary>
        public static int IndexIn(Property property, string name)
        {
            for (int i = 0; i < property.Values.Count; i++)
            {
                if (property.Values[i] == name) return i;
            }
            return -1;
        }

        public static int Require(Slot slot, string name)
        {
            int index = IndexIn(slot, name);
            return index >= 0 ? index : throw new ArgumentException($"the enum '{slot.Path}' has no value '{name}'");
        }
    }
}
