using System;

namespace Tickwire.Native
{
    /// <summary>A short-lived record in the C library, through which values go in and out.</summary>
    internal readonly unsafe struct NativeRecord : IDisposable
    {
        public readonly ulong Handle;

        public NativeRecord(Kind kind)
        {
            Api.Check(Api.tickwire_record_create(kind.Pointer, out Handle));
        }

        /// <summary>A record of <c>kind</c>, with those values that <c>from</c> has.</summary>
        public static NativeRecord Of(Record from, Kind kind)
        {
            var record = new NativeRecord(kind);
            try
            {
                record.Write(from);
                return record;
            }
            catch
            {
                record.Dispose();
                throw;
            }
        }

        public static bool Exists(ulong handle) =>
            Api.tickwire_record_values(handle, out tickwire_values _) == Result.Ok;

        public tickwire_values Values
        {
            get
            {
                Api.Check(Api.tickwire_record_values(Handle, out tickwire_values values));
                return values;
            }
        }

        public void Dispose() => Api.tickwire_record_destroy(Handle);

        /// <summary>Copies by name, since a game declares only the properties that it uses.</summary>
        public void Write(Record from)
        {
            from.Refresh();
            Kind kind = Kind.Of(Values.kind);
            foreach (Slot slot in from.Kind.Slots) Write(from, slot, Handle, kind.SlotOf(slot));
        }

        public static void Write(Record record, Slot from, ulong target, Slot to)
        {
            switch (from.Type)
            {
                case PropertyType.Struct:
                    for (int i = 0; i < from.Fields.Count; i++)
                        Write(record, (Slot)from.Fields[i], target, to.Member(from.Fields[i]));
                    break;
                case PropertyType.List:
                case PropertyType.Map:
                    WriteItems(record.BlobAt(from).Items, target, to);
                    break;
                case PropertyType.String:
                case PropertyType.Bytes:
                    WriteBytes(record.BlobAt(from).Bytes, target, to);
                    break;
                case PropertyType.Enum:
                    int index = EnumNames.Require(to, EnumNames.NameAt(record, from));
                    Api.Check(Api.tickwire_record_set_integer(target, to.NativePath, index));
                    break;
                case PropertyType.Integer:
                case PropertyType.Int64:
                case PropertyType.Boolean:
                    long integer = IntegerField.ValueOf(record, from);
                    Api.Check(Api.tickwire_record_set_integer(target, to.NativePath, integer));
                    break;
                default:
                    fixed (double* numbers = &record.Numbers[from.Offset])
                        Api.Check(Api.tickwire_record_set_numbers(target, to.NativePath, numbers, WidthOf(from.Type)));
                    break;
            }
        }

        static int WidthOf(PropertyType type) =>
            type == PropertyType.Quaternion ? 4 : type == PropertyType.Vec3 ? 3 : type == PropertyType.Vec2 ? 2 : 1;

        static void WriteBytes(byte[] bytes, ulong target, Slot to)
        {
            // `fixed` gives null for an empty array.
            byte none = 0;
            fixed (byte* data = bytes)
            {
                byte* text = data == null ? &none : data;
                Api.Check(Api.tickwire_record_set_text(target, to.NativePath, text, bytes.Length));
            }
        }

        static void WriteItems(Record[] items, ulong target, Slot to)
        {
            Api.Check(Api.tickwire_record_count_items(target, to.NativePath, out int count));
            Api.Check(Api.tickwire_record_erase_items(target, to.NativePath, 0, count));
            foreach (Record item in items)
            {
                using (NativeRecord written = Of(item, to.ItemKind))
                    Api.Check(Api.tickwire_record_add_item(target, to.NativePath, written.Handle));
            }
        }
    }
}
