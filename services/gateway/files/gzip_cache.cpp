#include "services/gateway/files/gzip_cache.hpp"

#include "services/runtime/blocked_signals.hpp"

#include <zlib.h>

#include <array>
#include <fstream>

namespace tickwire {
namespace {

/// Roughly what an entry takes beside its copy.
constexpr std::uint64_t entry_overhead_bytes = 512;

/// Empty unless the file still has this size, and shrinks.
std::string gzip_file(const std::string& path, std::uint64_t size, const std::stop_token& stop) {
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    constexpr int memory_level = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window_bits, memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return {};
    const std::unique_ptr<z_stream, decltype(&deflateEnd)> cleanup{&stream, deflateEnd};

    std::ifstream file{path, std::ios::binary};
    std::array<char, 65'536> block;
    std::string output(size, '\0');
    stream.next_out = reinterpret_cast<Bytef*>(output.data());
    stream.avail_out = static_cast<uInt>(size);
    int status = Z_OK;
    while (status == Z_OK && stream.total_in <= size && !stop.stop_requested()) {
        file.read(block.data(), block.size());
        stream.next_in = reinterpret_cast<Bytef*>(block.data());
        stream.avail_in = static_cast<uInt>(file.gcount());
        status = deflate(&stream, file ? Z_NO_FLUSH : Z_FINISH);
    }
    return status == Z_STREAM_END && stream.total_in == size ? output.substr(0, stream.total_out) : "";
}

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

    const Entry entry{key, offer.file_bytes};
    if (!make_room(cost_of(entry))) return nullptr;
    used_bytes_ += cost_of(entry);
    index_.emplace(std::move(key), entries_.insert(entries_.end(), entry));
    waiting_.push_back(&entries_.back());
    has_work_.notify_one();
    if (!thread_.joinable()) {
        const BlockedSignals blocked;
        thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
    }
    return entry.copy;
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
    while (has_work_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const Entry& entry = *waiting_.front();
        waiting_.pop_front();
        lock.unlock();
        std::string bytes = gzip_file(entry.key.first, entry.file_bytes, stop);
        lock.lock();
        used_bytes_ -= entry.file_bytes - bytes.size();
        entry.copy->bytes = std::move(bytes);
        entry.copy->is_done = true;
    }
}

}  // namespace tickwire
