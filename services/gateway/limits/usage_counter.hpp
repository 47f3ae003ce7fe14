#pragma once

#include <cstddef>
#include <memory>

namespace tickwire {

/// Counts how many of its handles are alive, on any thread. A handle may outlive the counter, as connections
/// do: the last of them are destroyed with the event loop.
class UsageCounter {
public:
    using Handle = std::shared_ptr<const void>;

    [[nodiscard]] Handle acquire() const { return original_; }
    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(original_.use_count()) - 1; }

private:
    Handle original_ = std::make_shared<char>();
};

}  // namespace tickwire
