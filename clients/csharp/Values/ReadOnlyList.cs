using System.Collections;
using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>A list that its owner reuses. <c>foreach</c> over it allocates nothing.</summary>
    public sealed class ReadOnlyList<T> : IReadOnlyList<T>
    {
        internal List<T> Items = new List<T>();

        internal ReadOnlyList() { }

        public int Count => Items.Count;
        public T this[int index] => Items[index];

        public List<T>.Enumerator GetEnumerator() => Items.GetEnumerator();
        IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
