#pragma once

#include "services/gateway/http/message.hpp"

#include <atomic>
#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

namespace tickwire {

class GzipJob;

/// Compresses each version of a file once, on a thread of its own, so that no event loop does. A smaller file
/// interrupts a larger one, so that a page's scripts never wait for its levels. Thread-safe.
class GzipCache {
public:
    struct Options {
        /// Below this, gzip's own header takes most of what it saves.
        std::uint64_t min_file_bytes = 256;
        std::uint64_t max_file_bytes = std::uint64_t{64} << 20U;
        /// For all copies, also those being sent. A file that awaits its turn counts at its full size.
        std::uint64_t capacity_bytes = std::uint64_t{128} << 20U;
    };

    struct Copy {
        std::atomic<bool> is_done = false;
        /// Read it only once done. Empty if the file could not be read, or did not shrink.
        std::string bytes;
    };

    GzipCache() = default;
    explicit GzipCache(Options options) : options_(options) {}

    /// Starts on a copy if there is none. Null if the file is too small or too large, or if the cache is full
    /// of copies in use. The least recently used of the others make way.
    [[nodiscard]] std::shared_ptr<const Copy> find(const std::filesystem::path& file, const GzipOffer& offer);

private:
    /// The file's path and entity tag.
    using Key = std::pair<std::string, std::string>;

    struct Entry {
        Key key;
        std::uint64_t file_bytes = 0;
        std::shared_ptr<Copy> copy = std::make_shared<Copy>();
        /// Only the thread uses it. Null before the first step and after the last.
        std::shared_ptr<GzipJob> job = nullptr;
    };
    using Entries = std::list<Entry>;

    [[nodiscard]] static std::uint64_t cost_of(const Entry& entry);
    [[nodiscard]] bool make_room(std::uint64_t bytes);
    void work(const std::stop_token& stop);

    Options options_;
    std::mutex mutex_;
    std::condition_variable_any has_work_;
    /// The least recently used comes first.
    Entries entries_;
    std::map<Key, Entries::iterator> index_;
    /// By the size of the file.
    std::multimap<std::uint64_t, Entry*> unfinished_;
    std::uint64_t used_bytes_ = 0;
    /// Starts with the first file.
    std::jthread thread_;
};

}  // namespace tickwire
