using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;

// The fields whose values are among a record's blobs.
namespace Tickwire
{
    internal sealed class StringField : Field<string>
    {
        public StringField(string name) : base(name, PropertyType.String) { }

        internal override string Read(Record record, Slot slot) => record.BlobAt(slot).Text;

        internal override void Write(Record record, Slot slot, string value)
        {
            if (record.BlobAt(slot).Text != value) record.SetBlob(slot, new Blob(value ?? ""));
        }
    }

    internal sealed class BytesField : Field<ReadOnlyMemory<byte>>
    {
        public BytesField(string name) : base(name, PropertyType.Bytes) { }

        internal override ReadOnlyMemory<byte> Read(Record record, Slot slot) => record.BlobAt(slot).Bytes;

        internal override void Write(Record record, Slot slot, ReadOnlyMemory<byte> value) =>
            record.SetBlob(slot, record.BlobAt(slot).With(value.Span));
    }

    /// <summary>A list or a map, each of whose items is a record of the slot's <c>ItemKind</c>.</summary>
    internal abstract class ItemsField<TItems, T> : Field<TItems> where TItems : class
    {
        protected readonly Field<T> Item;
        readonly TItems empty;

        protected ItemsField(string name, PropertyType type, Field<T> item, TItems empty) : base(name, type)
        {
            Item = item ?? throw new ArgumentNullException(nameof(item));
            Fields = new[] { item };
            this.empty = empty;
        }

        internal sealed override TItems Read(Record record, Slot slot)
        {
            slot.Item.As(Item);
            Blob blob = record.BlobAt(slot);
            if (blob.Items.Length == 0) return empty;
            if (blob.Decoded is TItems known) return known;
            TItems items = Decode(blob.Items, slot);
            blob.Decoded = items;
            return items;
        }

        internal sealed override void Write(Record record, Slot slot, TItems value)
        {
            slot.Item.As(Item);
            record.SetBlob(slot, new Blob(Encode(value ?? empty, slot).ToArray()));
        }

        protected abstract TItems Decode(Record[] items, Slot slot);
        protected abstract IEnumerable<Record> Encode(TItems value, Slot slot);

        protected Record EncodeItem(T value, Slot slot)
        {
            var item = new Record(slot.ItemKind);
            Item.Write(item, slot.Item, value);
            return item;
        }
    }

    internal sealed class ListField<T> : ItemsField<IReadOnlyList<T>, T>
    {
        public ListField(string name, Field<T> item) : base(name, PropertyType.List, item, Array.Empty<T>()) { }

        protected override IReadOnlyList<T> Decode(Record[] items, Slot slot) =>
            Array.AsReadOnly(Array.ConvertAll(items, item => Item.Read(item, slot.Item)));

        protected override IEnumerable<Record> Encode(IReadOnlyList<T> list, Slot slot)
        {
            foreach (T value in list) yield return EncodeItem(value, slot);
        }
    }

    internal sealed class MapField<T> : ItemsField<IReadOnlyDictionary<string, T>, T>
    {
        public MapField(string name, Field<T> item)
            : base(name, PropertyType.Map, item, new ReadOnlyDictionary<string, T>(new Dictionary<string, T>())) { }

        protected override IReadOnlyDictionary<string, T> Decode(Record[] items, Slot slot)
        {
            var map = new Dictionary<string, T>(items.Length);
            foreach (Record item in items) map[item.BlobAt(slot.Key).Text] = Item.Read(item, slot.Item);
            return new ReadOnlyDictionary<string, T>(map);
        }

        protected override IEnumerable<Record> Encode(IReadOnlyDictionary<string, T> map, Slot slot)
        {
            foreach (KeyValuePair<string, T> pair in map)
            {
                Record item = EncodeItem(pair.Value, slot);
                item.SetBlob(slot.Key, new Blob(pair.Key));
                yield return item;
            }
        }
    }
}
