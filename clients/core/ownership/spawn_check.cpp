#include "clients/core/ownership/spawn_check.hpp"

namespace tickwire {

std::optional<Error> check_spawn(ClientCore& core, const UploadOptions& options) {
    const auto fits = [](Duration time) { return time >= Duration{} && time <= std::chrono::seconds{1}; };
    if (!(options.threshold >= 0)) return Error{"threshold must be 0 or more"};
    if (!fits(options.send_interval)) return Error{"send_interval must be from 0 to 1 second"};
    if (!fits(options.max_wait)) return Error{"max_wait must be from 0 to 1 second"};
    if (core.room() == nullptr) return Error{"the room has not been joined yet"};
    if (!core.owned().is_supported()) return Error{"only the game 'free' lets clients spawn entities"};
    return std::nullopt;
}

}  // namespace tickwire
