#include "services/simulation/cluster/checkpoint_key.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/seal.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// The space in a stored value that the wrapping and the seal may take.
constexpr std::size_t envelope_bytes = 128;

Store::Key parent_of_parts(const Store::Key& key) {
    return {key.bucket, key.name + ".parts"};
}

Store::Key key_of_parts(const Store::Key& key, const v1::SealedCheckpoint::Parts& parts) {
    return {key.bucket, parent_of_parts(key).name + "." + std::to_string(parts.epoch()) + "." +
                            std::to_string(parts.serial())};
}

}  // namespace

void CheckpointKey::get(Store::Done done) {
    store_.get(key_, [this, done = std::move(done)](Store::Result read, TimePoint now) {
        if (read.status == Store::Status::done) {
            // If the store has lost the key, it may have lost the parts too.
            if (read.revision == 0 && revision_ != 0) upload_.reset();
            revision_ = read.revision;
        }
        done(std::move(read), now);
    });
}

void CheckpointKey::resolve(std::string sealed, Store::Done done, TimePoint now) {
    const auto reference = parse<v1::SealedCheckpoint>(sealed);
    if (!reference || reference->parts().count() == 0) return done({.value = std::move(sealed)}, now);

    may_have_parts_ = true;
    auto joined = [sealed = std::move(sealed), done = std::move(done)](Store::Result read, TimePoint then) {
        if (read.status != Store::Status::failed && read.value.empty())
            read = {.status = Store::Status::conflict, .value = sealed};
        done(std::move(read), then);
    };
    read_parts(store_, key_of_parts(key_, reference->parts()), reference->parts().count(),
               largest_checkpoint_bytes + envelope_bytes, std::move(joined));
}

void CheckpointKey::put(Value value, Store::Done done, TimePoint now) {
    if (upload_ && upload_->checkpoint != value.checkpoint) upload_.reset();
    // A lease's wrapping holds the room's settings, which may be larger than the envelope.
    if (!upload_ && value.checkpoint &&
        value.checkpoint_bytes + envelope_bytes + value.wrap({}).size() > store_.max_value_bytes())
        start_upload(value);
    if (!upload_) return commit(std::move(value), std::move(done));

    const auto uploaded = [this, value, done](Store::Result result, TimePoint then) {
        result.status == Store::Status::failed ? done(std::move(result), then) : commit(value, done);
    };
    upload_->writer->write(uploaded, now);
}

void CheckpointKey::amend(Store::MakeValue make_value, Store::Done done) {
    store_.put(key_, revision_, std::move(make_value),
               [this, done = std::move(done)](Store::Result result, TimePoint now) {
                   if (result.status == Store::Status::done) revision_ = result.revision;
                   done(std::move(result), now);
               });
}

void CheckpointKey::erase(Store::Done done) {
    store_.erase(key_, revision_ + 1, [this, done = std::move(done)](Store::Result result, TimePoint now) {
        if (result.status != Store::Status::done) return done(std::move(result), now);
        store_.erase_under(parent_of_parts(key_), revision_, done);
    });
}

std::size_t CheckpointKey::max_checkpoint_bytes() const {
    return std::min(largest_checkpoint_bytes,
                    std::max(max_parts * store_.max_value_bytes(), envelope_bytes) - envelope_bytes);
}

void CheckpointKey::start_upload(const Value& value) {
    Upload& upload = upload_.emplace(Upload{.checkpoint = value.checkpoint, .start = revision_});
    v1::SealedCheckpoint::Parts& parts = *upload.reference.mutable_parts();
    parts.set_epoch(value.epoch);
    parts.set_serial(++uploads_started_);
    const std::uint32_t version = std::max(min_version_, version_needed_by(*value.checkpoint, true));
    upload.reference.set_version(version);
    upload.writer = std::make_unique<PartWriter>(
        store_, key_of_parts(key_, parts), value.checkpoint_bytes + envelope_bytes,
        [checkpoint = value.checkpoint, version] { return seal(*checkpoint, version); });
    parts.set_count(static_cast<std::uint32_t>(upload.writer->count()));
    may_have_parts_ = true;
}

void CheckpointKey::commit(Value value, Store::Done done) {
    if (upload_) value.checkpoint.reset();
    const auto make_value = [value = std::move(value), version = min_version_,
                             reference = upload_ ? upload_->reference.SerializeAsString() : ""] {
        return value.wrap(value.checkpoint ? seal(*value.checkpoint, version) : reference);
    };
    amend(make_value, [this, done = std::move(done)](Store::Result result, TimePoint now) {
        result.status == Store::Status::done ? erase_old_parts(done, now) : done(std::move(result), now);
    });
}

void CheckpointKey::erase_old_parts(Store::Done done, TimePoint now) {
    if (!may_have_parts_) return done({}, now);
    // However late this request arrives, it spares the parts of later owners, whose revisions are higher.
    const std::optional<Upload> upload = std::exchange(upload_, std::nullopt);
    store_.erase_under(parent_of_parts(key_), upload ? upload->start : revision_,
                       [this, uses_parts = upload.has_value(), done = std::move(done)](
                           const Store::Result& result, TimePoint then) {
                           // After a failure, the next write erases them.
                           may_have_parts_ = uses_parts || result.status != Store::Status::done;
                           done({}, then);
                       });
}

}  // namespace tickwire
