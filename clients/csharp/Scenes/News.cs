using System.Collections.Generic;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>
    /// Which of a record's properties have changed. A change within a struct counts for all of the struct.
    /// </summary>
    public readonly struct Changes
    {
        readonly Kind kind;
        readonly ulong bits;

        internal Changes(Kind kind, ulong bits)
        {
            this.kind = kind;
            this.bits = bits;
        }

        public bool Contains(Property property) => kind?.Find(property.Name) is Slot slot && (bits & slot.Bit) != 0;
    }

    internal struct News
    {
        public NewsType Type;
        public Record Record;
        public Changes Changes;
        public bool IsDestroyed;
    }

    /// <summary>
    /// Copies a client's news out before any handler runs, since a handler may dispose of the client.
    /// </summary>
    internal sealed unsafe class NewsReader
    {
        readonly List<News> news = new List<News>();
        readonly Dictionary<long, Entity> entities = new Dictionary<long, Entity>();
        Record room;
        bool wantsState, wantsEvents;

        /// <summary>The list is reused by the next call.</summary>
        public List<News> Take(ulong client, bool state, bool events)
        {
            news.Clear();
            if (state != wantsState || events != wantsEvents)
            {
                Api.Check(Api.tickwire_client_listen(client, (byte)(state ? 1 : 0), (byte)(events ? 1 : 0)));
                wantsState = state;
                wantsEvents = events;
                if (!state) entities.Clear();
            }
            Api.Check(Api.tickwire_client_take_news(client, out tickwire_news* all, out int count));
            for (tickwire_news* item = all; item < all + count; item++)
            {
                Record record = RecordOf(item);
                news.Add(new News
                {
                    Type = item->type,
                    Record = record,
                    Changes = new Changes(record?.Kind, item->changed),
                    IsDestroyed = item->is_destroyed,
                });
            }
            return news;
        }

        Record RecordOf(tickwire_news* item)
        {
            if (item->type == NewsType.Event || item->type == NewsType.EventsLost) return Record.CopyOf(item->values);
            if (item->type == NewsType.Room)
            {
                bool isKnown = room != null && room.Kind.Pointer == item->values.kind;
                if (!isKnown) room = new Record(Kind.Of(item->values.kind));
                room.Load(item->values, isKnown ? item->changed : ulong.MaxValue);
                return room;
            }
            entities.TryGetValue((long)item->values.id, out Entity known);
            Entity entity = Entity.Reuse(known, item->values);
            bool isUpdate = entity == known && item->type == NewsType.Change;
            entity.Load(item->values, isUpdate ? item->changed : ulong.MaxValue);
            if (item->type == NewsType.Remove) entities.Remove(entity.Id);
            else entities[entity.Id] = entity;
            return entity;
        }
    }
}
