#pragma once

#include "tests/fuzz/target.hpp"

#include <tickwire/tickwire.h>

#include <span>

namespace tickwire::fuzz {

/// Makes the calls to the C library that its bytes choose. None may crash or give TICKWIRE_ERROR_INTERNAL.
class CCaller {
public:
    /// `messages` are what the server sends to each connection.
    CCaller(std::string_view bytes, const Inputs& messages) : bytes_(bytes), messages_(messages) {}

    void run();

private:
    /// Zeros follow the last.
    unsigned byte();
    /// Mostly one of the last few, which are the likeliest to be valid.
    template <class T>
    T pick(const std::vector<T>& all);
    /// Now and then one of another type.
    std::uint64_t handle(const std::vector<std::uint64_t>& suitable);
    tickwire_record record() { return {handle(byte() % 2 == 0 ? own_records_ : lent_records_)}; }
    const char* path_in(tickwire_record of);
    std::int32_t index();
    std::int64_t integer();
    double number();
    tickwire_smoothing smoothing();
    /// Now and then null.
    template <class T>
    T* maybe(T& value) {
        return byte() == 255 ? nullptr : &value;
    }

    /// Returns whether the call has succeeded.
    static bool succeeds(tickwire_result result);
    void note(const tickwire_kind* kind);
    void note(const tickwire_values* all, std::int32_t length);
    void note(const tickwire_scene& scene);

    void call_any();
    void call_record();
    void call_client();
    void call_owned();
    void call_world();
    void call_interpolator();
    void create_client();
    void run_frame();
    void set_prediction();
    bool call_back(tickwire_world world, const tickwire_values* lent);

    std::string_view bytes_;
    const Inputs& messages_;
    std::size_t next_message_ = 0;
    std::int64_t now_us_ = 1'000'000;

    std::vector<std::uint64_t> clients_;
    std::vector<std::uint64_t> interpolators_;
    std::vector<std::uint64_t> own_records_;
    std::vector<std::uint64_t> lent_records_;
    std::vector<std::uint64_t> worlds_;
    std::vector<std::uint64_t> entity_ids_;
    std::vector<tickwire_owned> owned_;
    std::vector<const tickwire_kind*> kinds_;
};

}  // namespace tickwire::fuzz
