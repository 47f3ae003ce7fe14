using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A named list of properties: one kind of entity, event or request. It never changes.</summary>
    public sealed unsafe class Kind
    {
        /// <summary>By address. The C library never frees a kind.</summary>
        static readonly ConcurrentDictionary<long, Kind> known = new ConcurrentDictionary<long, Kind>();

        readonly Dictionary<string, Slot> byPath;
        Kind laidOut;

        /// <summary>
        /// Kinds and properties are matched to the server's by name, so declare only those that you use. The room,
        /// the input and a reply have the empty name.
        /// </summary>
        public Kind(string name, params Property[] properties)
        {
            Name = name ?? throw new ArgumentNullException(nameof(name));
            if (Array.IndexOf(properties, null) >= 0)
                throw new ArgumentException($"a property of '{name}' is null: declare fields before their kind");
            Properties = (Property[])properties.Clone();
        }

        Kind(tickwire_kind* kind)
        {
            Name = Utf8.Read(kind->name);
            IsPredicted = kind->is_predicted;
            Pointer = kind;
            laidOut = this;
            byPath = new Dictionary<string, Slot>();
            Slots = new Slot[kind->property_count];
            BlobSlots = new Slot[kind->blob_count];
            InitialNumbers = new double[kind->number_count];
            for (int i = 0; i < Slots.Length; i++) Index(Slots[i] = new Slot(kind->properties + i, 1UL << i));
            Properties = Slots;
        }

        public string Name { get; }
        public IReadOnlyList<Property> Properties { get; }
        /// <summary>Whether the server has marked the kind for world prediction.</summary>
        public bool IsPredicted { get; }

        public override string ToString() => Name;

        /// <summary>The C library's equal of this kind. Only such a kind has the members below.</summary>
        internal Kind LaidOut => laidOut ?? (laidOut = Declare());

        internal tickwire_kind* Pointer { get; }
        internal Slot[] Slots { get; }
        /// <summary>By offset, including those within structs.</summary>
        internal Slot[] BlobSlots { get; }
        internal double[] InitialNumbers { get; }

        /// <summary>Null if there is no such property.</summary>
        internal Slot Find(string path) => byPath.TryGetValue(path, out Slot slot) ? slot : null;

        internal Slot SlotOf(Property property) =>
            Find(property.Name)?.As(property) ??
            throw new ArgumentException($"{Title} has no property '{property.Name}'");

        string Title => Name == "" ? "the record" : $"'{Name}'";

        internal static Kind Of(tickwire_kind* kind) =>
            known.TryGetValue((long)kind, out Kind found) ? found : known.GetOrAdd((long)kind, new Kind(kind));

        void Index(Slot slot)
        {
            byPath[slot.Path] = slot;
            if (slot.Type == PropertyType.Quaternion) InitialNumbers[slot.Offset + 3] = 1;
            if (slot.IsBlob) BlobSlots[slot.Offset] = slot;
            else foreach (Slot member in slot.Fields) Index(member);
        }

        Kind Declare()
        {
            Api.CheckVersion();
            using (var arena = new NativeArena())
            {
                Api.Check(Api.tickwire_kind_declare(arena.Text(Name), Describe(Properties, arena), Properties.Count,
                                                    out tickwire_kind* kind));
                return Of(kind);
            }
        }

        static tickwire_property* Describe(IReadOnlyList<Property> properties, NativeArena arena)
        {
            var described = (tickwire_property*)arena.Allocate(properties.Count * sizeof(tickwire_property));
            for (int i = 0; i < properties.Count; i++)
            {
                Property from = properties[i];
                tickwire_property to = Api.tickwire_property_defaults(arena.Text(from.Name), from.Type);
                if (from.Precision != 0) to.precision = from.Precision;
                to.min = from.Min;
                to.max = from.Max;
                to.stepped = from.Stepped;
                to.max_length = from.MaxLength;
                to.fields = Describe(from.Fields, arena);
                to.field_count = from.Fields.Count;
                to.values = (byte**)arena.Allocate(from.Values.Count * sizeof(byte*));
                foreach (string value in from.Values) to.values[to.value_count++] = arena.Text(value);
                described[i] = to;
            }
            return described;
        }
    }
}
