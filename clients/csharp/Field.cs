using System;
using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>Declares a property, and is the typed key for reading and writing it in a record.</summary>
    public abstract class Field<T> : Property
    {
        internal Field(string name, PropertyType type) : base(name, type) { }

        /// <summary>
        /// The same field with other settings. Only an interpolator needs them: a client has the server's.
        /// </summary>
        public Field<T> With(double? precision = null, double? min = null, double? max = null,
                             bool? stepped = null, int? maxLength = null)
        {
            var field = (Field<T>)MemberwiseClone();
            field.Precision = precision ?? Precision;
            field.Min = min ?? Min;
            field.Max = max ?? Max;
            field.Stepped = stepped ?? Stepped;
            field.MaxLength = maxLength ?? MaxLength;
            return field;
        }

        internal abstract T Read(Record record, Slot slot);
        internal abstract void Write(Record record, Slot slot, T value);
    }

    /// <summary>
    /// Makes a field of each type. <c>tickwire schema</c> prints the fields of a running game. A dotted name, such
    /// as "hand.count", stands for one member of a struct.
    /// </summary>
    public static class Field
    {
        public static Field<double> Scalar(string name) => new NumberField(name, PropertyType.Scalar);
        public static Field<Vec2> Vec2(string name) => new Vec2Field(name);
        public static Field<Vec3> Vec3(string name) => new Vec3Field(name);
        /// <summary>In radians. Smoothing turns it the short way round.</summary>
        public static Field<double> Angle(string name) => new NumberField(name, PropertyType.Angle);
        public static Field<Quat> Quaternion(string name) => new QuatField(name);
        /// <summary>Within 2^53 - 1 of zero.</summary>
        public static Field<long> Integer(string name) => new IntegerField(name, PropertyType.Integer);
        public static Field<long> Int64(string name) => new IntegerField(name, PropertyType.Int64);
        public static Field<bool> Boolean(string name) => new BooleanField(name);
        public static Field<string> String(string name) => new StringField(name);
        public static Field<ReadOnlyMemory<byte>> Bytes(string name) => new BytesField(name);

        /// <summary>
        /// Takes pairs such as ("rare", Rarity.Rare). A name that is not listed is read as the first value.
        /// </summary>
        public static Field<T> Enum<T>(string name, params ValueTuple<string, T>[] values) =>
            new EnumField<T>(name, Array.ConvertAll(values, each => each.Item1),
                Array.ConvertAll(values, each => each.Item2));

        public static Field<T> Struct<T>(string name) where T : struct, IStruct => new StructField<T>(name);

        /// <summary>Reading gives the same list until an item changes. The name of <c>item</c> is ignored.</summary>
        public static Field<IReadOnlyList<T>> List<T>(string name, Field<T> item) => new ListField<T>(name, item);

        /// <summary>Reading gives the same map until an item changes. The name of <c>item</c> is ignored.</summary>
        public static Field<IReadOnlyDictionary<string, T>> Map<T>(string name, Field<T> item) =>
            new MapField<T>(name, item);
    }
}
