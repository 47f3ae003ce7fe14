#pragma once

#include <tickwire/limits.hpp>
#include <tickwire/state.hpp>

#include <functional>
#include <memory>
#include <string>

namespace tickwire {

class Driver;
class TimerQueue;

/// What a room tells the driver that it makes.
struct DriverOptions {
    std::string room_name;
    Rates rates;
    EntityId first_id = 1;
    std::size_t max_entities = limits::entities;
    std::shared_ptr<TimerQueue> timers;
};

using MakeDriver = std::function<std::unique_ptr<Driver>(const DriverOptions&)>;

}  // namespace tickwire
