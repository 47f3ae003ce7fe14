#include "services/gateway/files/gzip_cache.hpp"

#include "services/gateway/files/gzip_job.hpp"
#include "services/runtime/blocked_signals.hpp"

namespace tickwire {
namespace {

/// Roughly what an entry takes beside its copy.
constexpr std::uint64_t entry_overhead_bytes = 512;

}  // namespace

std::shared_ptr<const GzipCache::Copy> GzipCache::find(const std::filesystem::path& file,
                                                       const GzipOffer& offer) {
    if (offer.file_bytes < options_.min_file_bytes || offer.file_bytes > options_.max_file_bytes)
        return nullptr;
    Key key{file.string(), offer.tag};
    const std::scoped_lock lock{mutex_};
    if (const auto found = index_.find(key); found != index_.end()) {
        entries_.splice(entries_.end(), entries_, found->second);
        return found->second->copy;
    }

    Entry entry{key, offer.file_bytes};
    if (!make_room(cost_of(entry))) return nullptr;
    used_bytes_ += cost_of(entry);
    index_.emplace(std::move(key), entries_.insert(entries_.end(), std::move(entry)));
    unfinished_.emplace(offer.file_bytes, &entries_.back());
    has_work_.notify_one();
    if (!thread_.joinable()) {
        const BlockedSignals blocked;
        thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
    }
    return entries_.back().copy;
}

std::uint64_t GzipCache::cost_of(const Entry& entry) {
    return entry_overhead_bytes + (entry.copy->is_done ? entry.copy->bytes.size() : entry.file_bytes);
}

bool GzipCache::make_room(std::uint64_t bytes) {
    const auto has_room = [&] { return used_bytes_ + bytes <= options_.capacity_bytes; };
    for (auto entry = entries_.begin(); entry != entries_.end() && !has_room();) {
        // Forgetting a copy that is being sent would free nothing.
        if (!entry->copy->is_done || entry->copy.use_count() > 1) {
            ++entry;
            continue;
        }
        used_bytes_ -= cost_of(*entry);
        index_.erase(entry->key);
        entry = entries_.erase(entry);
    }
    return has_room();
}

void GzipCache::work(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    while (has_work_.wait(lock, stop, [this] { return !unfinished_.empty(); }) && !stop.stop_requested()) {
        const auto smallest = unfinished_.begin();
        Entry& entry = *smallest->second;
        lock.unlock();
        if (!entry.job) entry.job = std::make_shared<GzipJob>(entry.key.first, entry.file_bytes);
        std::optional<std::string> bytes = entry.job->step();
        if (bytes) entry.job.reset();
        lock.lock();
        if (!bytes) continue;
        unfinished_.erase(smallest);
        used_bytes_ -= entry.file_bytes - bytes->size();
        entry.copy->bytes = *std::move(bytes);
        entry.copy->is_done = true;
    }
}

}  // namespace tickwire
