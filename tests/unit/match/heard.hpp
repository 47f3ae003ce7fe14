#pragma once

#include "tests/support/runners.hpp"
#include "tests/support/virtual_client.hpp"

#include <numeric>

namespace tickwire::testing {

/// What one client's scenes have shown.
struct Heard {
    explicit Heard(VirtualClient& listener) : client(listener) {
        client.on_draw = [this](const Scene& scene) {
            for (const Record& event : scene.events) notes.push_back(event.get(number));
            losses += scene.events_lost ? 1 : 0;
        };
    }

    ~Heard() { client.on_draw = nullptr; }

    VirtualClient& client;
    std::vector<int> notes;
    int losses = 0;
};

inline std::vector<int> one_to(int last) {
    std::vector<int> numbers(last);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

}  // namespace tickwire::testing
