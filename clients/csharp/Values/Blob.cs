using System;
using System.Text;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>A string, bytes, or the items of a list or map. Its value never changes, so records share it.</summary>
    internal sealed unsafe class Blob
    {
        public static readonly Blob Empty = new Blob("");

        public readonly byte[] Bytes = Array.Empty<byte>();
        public readonly Record[] Items = Array.Empty<Record>();
        /// <summary>The list or map that a field last made of the items.</summary>
        public object Decoded;

        string text;

        public Blob(string text)
        {
            this.text = text;
            Bytes = Encoding.UTF8.GetBytes(text);
        }

        public Blob(Record[] items)
        {
            Items = items;
        }

        Blob(byte[] bytes)
        {
            Bytes = bytes;
        }

        public string Text => text ?? (text = Encoding.UTF8.GetString(Bytes));

        // Each `With` gives this same blob if the value is the same, and then allocates nothing.

        public Blob With(ReadOnlySpan<byte> bytes) => bytes.SequenceEqual(Bytes) ? this : new Blob(bytes.ToArray());

        public Blob With(in tickwire_values values, Slot slot)
        {
            tickwire_blob blob = values.blobs[slot.Offset];
            return slot.HasItems ? WithItems(values.record, slot) : With(new ReadOnlySpan<byte>(blob.data, blob.size));
        }

        public Blob WithItems(ulong record, Slot slot)
        {
            Api.Check(Api.tickwire_record_count_items(record, slot.NativePath, out int count));
            Record[] items = count == Items.Length ? Items : new Record[count];
            using (var item = new NativeRecord(slot.ItemKind))
            {
                for (int i = 0; i < count; i++)
                {
                    Api.Check(Api.tickwire_record_get_item(record, slot.NativePath, i, item.Handle));
                    tickwire_values values = item.Values;
                    if (i < Items.Length && Items[i].Matches(values))
                    {
                        items[i] = Items[i];
                        continue;
                    }
                    if (items == Items) items = (Record[])Items.Clone();
                    items[i] = Record.CopyOf(values);
                }
            }
            return items == Items ? this : new Blob(items);
        }
    }
}
