using System;
using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A property of one of the C library's kinds, with its place in a record.</summary>
    internal sealed unsafe class Slot : Property
    {
        /// <summary>Among the record's numbers, or among its blobs.</summary>
        public readonly int Offset;
        /// <summary>The library keeps this text while it is loaded.</summary>
        public readonly byte* NativePath;
        public readonly string Path;
        /// <summary>The bit of the outermost property, in a set of <c>Changes</c>.</summary>
        public readonly ulong Bit;
        /// <summary>For a list or a map: the kind of a record that holds one item.</summary>
        public readonly Kind ItemKind;

        readonly Dictionary<string, Slot> members = new Dictionary<string, Slot>();

        public Slot(tickwire_property* property, ulong bit) : base(Utf8.Read(property->name), property->type)
        {
            Precision = property->precision;
            Min = property->min;
            Max = property->max;
            Stepped = property->stepped;
            MaxLength = property->max_length;
            Offset = property->offset;
            NativePath = property->path;
            Path = Utf8.Read(property->path);
            Bit = bit;

            var values = new string[property->value_count];
            for (int i = 0; i < values.Length; i++) values[i] = Utf8.Read(property->values[i]);
            Values = values;

            if (HasItems)
            {
                ItemKind = Kind.Of(property->item_kind);
                Fields = new[] { Item };
                return;
            }
            var fields = new Slot[property->field_count];
            for (int i = 0; i < fields.Length; i++)
            {
                fields[i] = new Slot(property->fields + i, bit);
                members[fields[i].Name] = fields[i];
            }
            Fields = fields;
        }

        public bool HasItems => Type == PropertyType.List || Type == PropertyType.Map;
        public bool IsBlob => HasItems || Type == PropertyType.String || Type == PropertyType.Bytes;
        public Slot Key => ItemKind.Slots[0];
        public Slot Item => ItemKind.Slots[ItemKind.Slots.Length - 1];

        /// <summary>Null if the struct lacks the member.</summary>
        public Slot FindMember(string name) => members.TryGetValue(name, out Slot member) ? member : null;

        public Slot Member(Property property) =>
            FindMember(property.Name)?.As(property) ??
            throw new ArgumentException($"the struct '{Path}' has no member '{property.Name}'");

        /// <summary>This slot, if it can hold the property's values.</summary>
        public Slot As(Property property)
        {
            if (Type == property.Type || (IsInteger(Type) && IsInteger(property.Type))) return this;
            throw new ArgumentException($"the property '{Path}' has the type {Type}, not {property.Type}");
        }

        static bool IsInteger(PropertyType type) => type == PropertyType.Integer || type == PropertyType.Int64;
    }
}
