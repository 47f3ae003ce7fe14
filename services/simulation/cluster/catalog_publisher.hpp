#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/catalog_entry.hpp"

#include <map>
#include <optional>
#include <set>

namespace tickwire {

/// Tells the gateways how a simulation's rooms change, in as many numbered Catalogs as that takes.
class CatalogPublisher {
public:
    /// Bounds what gateways on a lossy bus can cost, by asking for all the rooms again and again.
    static constexpr Duration min_whole_interval = std::chrono::seconds{1};

    CatalogPublisher(Bus& bus, std::uint64_t simulation) : bus_(bus), simulation_(simulation) {}

    /// The entry is empty for a room that is not open here.
    void set(const RoomAddress& address, std::optional<CatalogEntry> entry);
    /// A gateway has missed a Catalog. A later `publish` lists all the rooms.
    void handle_request() { is_whole_wanted_ = true; }
    /// A gateway has started. The next `publish` lists all the rooms.
    void handle_roll_call();

    /// Sends nothing if nothing has changed.
    void publish(TimePoint now);
    [[nodiscard]] std::uint64_t serial() const { return serial_; }

private:
    Bus& bus_;
    std::uint64_t simulation_;
    std::map<RoomAddress, CatalogEntry> rooms_;
    /// Since the last `publish`. Those that `rooms_` lacks are gone.
    std::set<RoomAddress> changed_;
    std::uint64_t serial_ = 0;
    bool is_whole_wanted_ = false;
    TimePoint next_whole_{};
};

}  // namespace tickwire
