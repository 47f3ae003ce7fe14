using System.Runtime.InteropServices;

namespace Tickwire.Native
{
    /// <summary>The functions of tickwire.h, which explains them. A handle is a <c>ulong</c>.</summary>
    internal static unsafe partial class Api
    {
        const string Library = "tickwire_c";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern byte* tickwire_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_check_version(int abi_version);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_property tickwire_property_defaults(byte* name, PropertyType type);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_kind_declare(
            byte* name, tickwire_property* properties, int count, out tickwire_kind* kind);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_create(tickwire_kind* kind, out ulong record);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_destroy(ulong record);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_values(ulong record, out tickwire_values values);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_numbers(ulong record, byte* path, double* numbers, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_integer(ulong record, byte* path, long integer);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_text(ulong record, byte* path, byte* text, int size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_count_items(ulong record, byte* path, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_get_item(ulong record, byte* path, int index, ulong item);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_add_item(ulong record, byte* path, ulong item);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_erase_items(ulong record, byte* path, int index, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_teleport(ulong entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_smoothing tickwire_smoothing_defaults();
    }
}
