using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwire.Native
{
    /// <summary>Unmanaged memory for the arguments of one call.</summary>
    internal sealed unsafe class NativeArena : IDisposable
    {
        readonly List<IntPtr> blocks = new List<IntPtr>();

        public void* Allocate(int size)
        {
            IntPtr block = Marshal.AllocHGlobal(Math.Max(size, 1));
            blocks.Add(block);
            return (void*)block;
        }

        /// <summary>Null stays null.</summary>
        public byte* Text(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException("a name or an option must not hold the character U+0000");
            byte[] bytes = Encoding.UTF8.GetBytes(text + '\0');
            var copy = (byte*)Allocate(bytes.Length);
            Marshal.Copy(bytes, 0, (IntPtr)copy, bytes.Length);
            return copy;
        }

        public tickwire_options Options(IDictionary<string, string> options)
        {
            var written = new tickwire_options();
            if (options == null) return written;
            written.items = (tickwire_option*)Allocate(options.Count * sizeof(tickwire_option));
            foreach (KeyValuePair<string, string> option in options)
                written.items[written.count++] =
                    new tickwire_option { name = Text(option.Key), value = Text(option.Value) };
            return written;
        }

        public void Dispose()
        {
            foreach (IntPtr block in blocks) Marshal.FreeHGlobal(block);
            blocks.Clear();
        }
    }

    internal static unsafe class Utf8
    {
        /// <summary>Null counts as empty.</summary>
        public static string Read(byte* text) =>
            text == null || *text == 0 ? "" : Marshal.PtrToStringUTF8((IntPtr)text);

        public static string Read(tickwire_blob text) =>
            text.size == 0 ? "" : Encoding.UTF8.GetString(text.data, text.size);

        public static Dictionary<string, string> Read(tickwire_options options)
        {
            var map = new Dictionary<string, string>(options.count);
            for (int i = 0; i < options.count; i++) map[Read(options.items[i].name)] = Read(options.items[i].value);
            return map;
        }
    }
}
