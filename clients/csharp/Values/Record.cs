using System;
using System.Runtime.InteropServices;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// The values of one kind's properties. They are in managed memory, so a record is safe to keep. A client
    /// updates the records of its scenes in place: <see cref="Copy"/> keeps the values of one moment.
    /// </summary>
    public unsafe class Record
    {
        internal readonly double[] Numbers;
        readonly Blob[] blobs;
        /// <summary>For each blob: whether it is a list or map that has yet to be read from the lent record.</summary>
        bool[] unread;
        ulong lent;
        Access access;

        /// <summary>The values start at zero, empty, or no rotation.</summary>
        public Record(Kind kind)
        {
            Kind = (kind ?? throw new ArgumentNullException(nameof(kind))).LaidOut;
            Numbers = (double[])Kind.InitialNumbers.Clone();
            blobs = Kind.BlobSlots.Length == 0 ? Array.Empty<Blob>() : new Blob[Kind.BlobSlots.Length];
            for (int i = 0; i < blobs.Length; i++) blobs[i] = Blob.Empty;
        }

        enum Access { Own, ReadOnly, WriteThrough }

        public Kind Kind { get; }

        /// <summary>Compares the kinds' names.</summary>
        public bool Is(Kind kind) => Kind.Name == kind.Name;

        /// <exception cref="ArgumentException">The kind lacks the field, or has it with another type.</exception>
        public T Get<T>(Field<T> field)
        {
            Refresh();
            return field.Read(this, Kind.SlotOf(field));
        }

        /// <summary>Returns this record, so that calls can be chained.</summary>
        /// <exception cref="ArgumentException">The kind lacks the field, or the value does not fit it.</exception>
        /// <exception cref="InvalidOperationException">The record is read-only, as a scene's are.</exception>
        public Record Set<T>(Field<T> field, T value)
        {
            ulong target = BeginWrite();
            Slot slot = Kind.SlotOf(field);
            field.Write(this, slot, value);
            if (target != 0) NativeRecord.Write(this, slot, target, slot);
            return this;
        }

        /// <summary>A record of your own, which you may change, and which nothing else changes.</summary>
        public Record Copy() => new Record(Kind).Assign(this);

        /// <summary>Brings the values up to date, for a record that follows the library's only on demand.</summary>
        internal virtual void Refresh() { }

        /// <summary>Returns the library's record that must get the write too, or 0.</summary>
        internal ulong BeginWrite()
        {
            Refresh();
            if (access == Access.ReadOnly)
                throw new InvalidOperationException("the record is read-only: change a Copy");
            return access == Access.WriteThrough ? lent : 0;
        }

        internal ref T NumbersAs<T>(Slot slot) where T : struct =>
            ref MemoryMarshal.Cast<double, T>(new Span<double>(Numbers).Slice(slot.Offset))[0];

        internal Blob BlobAt(Slot slot)
        {
            if (unread != null && unread[slot.Offset])
            {
                if (!NativeRecord.Exists(lent))
                    throw new InvalidOperationException($"the record of '{slot.Path}' has expired: keep a Copy");
                SetBlob(slot, blobs[slot.Offset].WithItems(lent, slot));
            }
            return blobs[slot.Offset];
        }

        internal void SetBlob(Slot slot, Blob blob)
        {
            blobs[slot.Offset] = blob;
            if (unread != null) unread[slot.Offset] = false;
        }

        /// <summary>Takes the values of a record of the same kind.</summary>
        internal Record Assign(Record other)
        {
            other.Refresh();
            other.Numbers.CopyTo(Numbers, 0);
            foreach (Slot slot in Kind.BlobSlots) SetBlob(slot, other.BlobAt(slot));
            return this;
        }

        /// <summary>Null for the library's "no record".</summary>
        internal static Record CopyOf(in tickwire_values values)
        {
            if (values.kind == null) return null;
            var record = new Record(Kind.Of(values.kind));
            record.LoadOwn(values);
            return record;
        }

        /// <summary>Copies the values, and leaves the record writable.</summary>
        internal void LoadOwn(in tickwire_values values)
        {
            Load(values);
            access = Access.Own;
        }

        /// <summary>
        /// Borrows the values into <c>record</c>, or into a new one if that is null or of another kind.
        /// </summary>
        internal static Record Reborrow(Record record, in tickwire_values values, bool isWritable = false)
        {
            if (record == null || record.Kind.Pointer != values.kind) record = new Record(Kind.Of(values.kind));
            record.Borrow(values, isWritable);
            return record;
        }

        /// <summary>Copies the values. Of the blobs, it looks only at those whose bits are in <c>changed</c>.</summary>
        internal void Load(in tickwire_values values, ulong changed = ulong.MaxValue)
        {
            LoadFixed(values);
            access = Access.ReadOnly;
            foreach (Slot slot in Kind.BlobSlots)
            {
                if ((changed & slot.Bit) != 0) SetBlob(slot, blobs[slot.Offset].With(values, slot));
            }
        }

        /// <summary>
        /// As <c>Load</c>, but reads a list or map only when asked for it, since that costs a call per item.
        /// </summary>
        internal void Borrow(in tickwire_values values, bool isWritable = false)
        {
            LoadFixed(values);
            access = isWritable ? Access.WriteThrough : Access.ReadOnly;
            lent = values.record;
            foreach (Slot slot in Kind.BlobSlots)
            {
                if (slot.HasItems) (unread ?? (unread = new bool[blobs.Length]))[slot.Offset] = true;
                else blobs[slot.Offset] = blobs[slot.Offset].With(values, slot);
            }
        }

        internal bool Matches(in tickwire_values values)
        {
            for (int i = 0; i < Numbers.Length; i++)
            {
                if (!Numbers[i].Equals(values.numbers[i])) return false;
            }
            foreach (Slot slot in Kind.BlobSlots)
            {
                if (blobs[slot.Offset].With(values, slot) != blobs[slot.Offset]) return false;
            }
            return true;
        }

        internal virtual void LoadFixed(in tickwire_values values)
        {
            for (int i = 0; i < Numbers.Length; i++) Numbers[i] = values.numbers[i];
        }
    }
}
