#pragma once

#include "clients/c/boundary/arguments.hpp"
#include "clients/c/boundary/handles.hpp"
#include "clients/c/values/kinds.hpp"

#include <tickwire/state.hpp>

namespace tickwire::capi {

/// Hands out arrays that stay in place until `clear`, and then reuses their memory.
template <class T>
class ArrayPool {
public:
    [[nodiscard]] std::span<T> take(std::size_t count) {
        if (count == 0) return {};
        if (used_ == arrays_.size()) arrays_.emplace_back();
        arrays_[used_].resize(count);
        return arrays_[used_++];
    }
    void clear() { used_ = 0; }

private:
    std::vector<std::vector<T>> arrays_;
    std::size_t used_ = 0;
};

/// Records whose handles expire together, such as those of a scene. It does not own them.
class RecordSet : public Object {
public:
    static constexpr const char* noun = "record";
    static constexpr bool serves_callbacks = true;

    /// What one handle stands for.
    struct Entry {
        /// Null once an entity has been despawned from a world.
        const Record* record = nullptr;
        /// The same record, if it is writable.
        Record* writable = nullptr;
        /// The same again, if it is a writable entity.
        Entity* entity = nullptr;
        std::span<tickwire_blob> blobs;
        tickwire_values values{};

        /// Call it after a change to a blob.
        void refresh_blobs() const;
    };

    // The records must stay in place until `clear`.
    tickwire_values lend(const Record& record);
    tickwire_values lend(const Entity& entity);
    tickwire_values lend_writable(Record& record);
    tickwire_values lend_writable(Entity& entity);

    [[nodiscard]] const tickwire_values* lend_all(const auto& records) {
        const std::span<tickwire_values> all = arrays_.take(records.size());
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = lend(records[i]);
        return all.data();
    }

    virtual void clear();

    [[nodiscard]] Entry& entry(std::size_t index) { return entries_[index]; }

protected:
    /// Without a handle.
    [[nodiscard]] Entry entry_for(const Record& record);

    std::vector<Entry> entries_;
    ArrayPool<tickwire_blob> blobs_;
    ArrayPool<tickwire_values> arrays_;

private:
    KindCache kinds_;
};

/// A record of the caller's.
class OwnRecord final : public RecordSet {
public:
    explicit OwnRecord(Record record) { assign(std::move(record)); }

    /// Keeps the handle.
    void assign(Record record);

private:
    Record record_;
};

/// A set's place in the table, for as long as its lender lasts.
template <class Set = RecordSet>
class Loan {
public:
    Loan() { Object::enter(set_); }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
        Locked<Set> {
            set_
        } -> leave();
    }

    /// Takes back all that was lent, after which the records may change.
    Locked<Set> renew() {
        Locked<Set> locked{set_};
        locked->clear();
        return locked;
    }

private:
    std::shared_ptr<Set> set_ = std::make_shared<Set>();
};

/// Sole use of the record behind a handle. A thread holds one at a time, since two may share a lock.
class RecordAccess {
public:
    explicit RecordAccess(tickwire_record handle);

    [[nodiscard]] const Record& read() const { return *entry().record; }
    /// Fails if the record is read-only.
    [[nodiscard]] Record& write() const;
    /// Fails if the record is lent.
    [[nodiscard]] OwnRecord& own() const;
    [[nodiscard]] RecordSet::Entry& entry() const { return set_->entry(set_.index); }

    /// Fails unless the record has the property, and `fits` it. `wanted` says what would, as in "a map".
    [[nodiscard]] const Kind::Slot& slot(const char* path, bool (*fits)(const Kind::Slot&),
                                         const char* wanted) const;

private:
    Locked<RecordSet> set_;
};

[[nodiscard]] inline Record copy_of(tickwire_record handle) {
    return RecordAccess{handle}.read();
}

[[nodiscard]] inline tickwire_blob blob_of(const std::string& text) {
    return {text.c_str(), count_of(text)};
}

}  // namespace tickwire::capi
