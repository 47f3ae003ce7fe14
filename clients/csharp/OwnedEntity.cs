using System;
using Tickwire.Native;

namespace Tickwire
{
    /// <summary>Decides when a client uploads the changes to an entity that it owns.</summary>
    public sealed class UploadOptions
    {
        /// <summary>
        /// A position that has moved this far is sent as soon as the interval allows. By default 0.5.
        /// </summary>
        public double? Threshold { get; set; }
        /// <summary>The minimum time between two uploads: by default 100 ms, and up to a second.</summary>
        public TimeSpan? SendInterval { get; set; }
        /// <summary>How long a smaller move may wait: by default 200 ms, and up to a second.</summary>
        public TimeSpan? MaxWait { get; set; }
    }

    /// <summary>An entity that this player has spawned in the game "free". Any thread may use it.</summary>
    public sealed unsafe class OwnedEntity
    {
        readonly ClientDriver driver;
        readonly tickwire_owned owned;
        /// <summary>The values pass through it, so that a change allocates nothing.</summary>
        Record latest;

        internal OwnedEntity(ClientDriver driver, Record values, UploadOptions options)
        {
            this.driver = driver;
            tickwire_upload_options uploads = Api.tickwire_upload_options_defaults();
            uploads.threshold = options.Threshold ?? uploads.threshold;
            uploads.send_interval_us = Api.Microseconds(options.SendInterval, uploads.send_interval_us);
            uploads.max_wait_us = Api.Microseconds(options.MaxWait, uploads.max_wait_us);
            latest = new Record(driver.Room.Schema.EntityLike(values.Kind));
            using (NativeRecord record = NativeRecord.Of(values, latest.Kind))
                Api.Check(Api.tickwire_client_spawn(driver.Handle, record.Handle, &uploads, driver.Now(), out owned));
            driver.Wake();
        }

        /// <summary>The entity's id in the scene. 0 until it has first been drawn, and once it is despawned.</summary>
        public long Id
        {
            get
            {
                lock (driver.Gate) return Api.tickwire_owned_id(owned, out ulong id) == Result.Ok ? (long)id : 0;
            }
        }

        /// <summary>
        /// The value as last set, or as corrected by the server, so compute the next position from this.
        /// </summary>
        public T Get<T>(Field<T> field)
        {
            lock (driver.Gate) return Latest().Get(field);
        }

        /// <summary>
        /// This client's scene shows the value at once, and other clients see it after the next upload.
        /// </summary>
        public void Set<T>(Field<T> field, T value)
        {
            lock (driver.Gate) Upload(Latest().Set(field, value), isTeleport: false);
        }

        /// <summary>Sets the properties that <c>changes</c> has.</summary>
        public void Set(Record changes)
        {
            lock (driver.Gate) Upload(changes, isTeleport: false);
        }

        /// <summary>Like <c>Set</c>, but other clients see a jump, if the server allows it.</summary>
        public void Teleport<T>(Field<T> field, T value)
        {
            lock (driver.Gate) Upload(Latest().Set(field, value), isTeleport: true);
        }

        public void Teleport(Record changes)
        {
            lock (driver.Gate) Upload(changes, isTeleport: true);
        }

        /// <summary>Does nothing the second time.</summary>
        public void Despawn()
        {
            lock (driver.Gate)
            {
                Result result = Api.tickwire_owned_despawn(owned);
                if (result != Result.Handle) Api.Check(result);
                driver.Wake();
            }
        }

        Record Latest()
        {
            using (var record = new NativeRecord(latest.Kind))
            {
                Api.Check(Api.tickwire_owned_get(owned, record.Handle));
                tickwire_values values = record.Values;
                if (values.kind != latest.Kind.Pointer) latest = new Record(Kind.Of(values.kind));
                latest.LoadOwn(values);
                return latest;
            }
        }

        void Upload(Record changes, bool isTeleport)
        {
            using (var record = new NativeRecord(latest.Kind))
            {
                Api.Check(Api.tickwire_owned_get(owned, record.Handle));
                record.Write(changes);
                Api.Check(isTeleport ? Api.tickwire_owned_teleport(owned, record.Handle, driver.Now())
                                     : Api.tickwire_owned_set(owned, record.Handle, driver.Now()));
            }
            driver.Wake();
        }
    }
}
