using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>A struct that <c>Field.Struct</c> can hold.</summary>
    /// <example><code>
    /// public struct Item : IStruct
    /// {
    ///     static readonly Field&lt;long&gt; count = Field.Integer("count");
    ///     public long Count;
    ///
    ///     public void Visit(Members members) => members.Add(count, ref Count);
    /// }
    /// </code></example>
    public interface IStruct
    {
        /// <summary>Passes each member to <c>Members.Add</c>.</summary>
        void Visit(Members members);
    }

    /// <summary>Declares, reads or writes a struct's members, so that the struct lists them only once.</summary>
    public readonly struct Members
    {
        readonly List<Property> declared;
        readonly Record record;
        readonly Slot slot;
        readonly bool isWriting;

        internal Members(List<Property> declared) : this()
        {
            this.declared = declared;
        }

        internal Members(Record record, Slot slot, bool isWriting) : this()
        {
            this.record = record;
            this.slot = slot;
            this.isWriting = isWriting;
        }

        /// <summary>Members are matched by name. One that the record lacks is read as its default.</summary>
        public void Add<T>(Field<T> field, ref T value)
        {
            if (declared != null) declared.Add(field);
            else if (isWriting) field.Write(record, slot.Member(field), value);
            else if (slot.FindMember(field.Name) is Slot member) value = field.Read(record, member.As(field));
        }
    }

    internal sealed class StructField<T> : Field<T> where T : struct, IStruct
    {
        public StructField(string name) : base(name, PropertyType.Struct)
        {
            var members = new List<Property>();
            var value = default(T);
            value.Visit(new Members(members));
            Fields = members;
        }

        internal override T Read(Record record, Slot slot)
        {
            var value = default(T);
            value.Visit(new Members(record, slot, isWriting: false));
            return value;
        }

        internal override void Write(Record record, Slot slot, T value) =>
            value.Visit(new Members(record, slot, isWriting: true));
    }
}
