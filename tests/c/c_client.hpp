#pragma once

#include "tests/support/match.hpp"

#include <tickwire/tickwire.h>

#include <gmock/gmock.h>

#include <array>

namespace tickwire::testing {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Ends the test if a call has failed.
inline void ok(tickwire_result result) {
    if (result != TICKWIRE_OK) throw std::runtime_error{tickwire_last_error()};
}

MATCHER_P2(FailsWith, code, words, "") {
    *result_listener << "with the message: " << tickwire_last_error();
    return arg == code && std::string_view{tickwire_last_error()}.find(words) != std::string_view::npos;
}

/// Calls a function whose last parameter takes its result.
template <class Result>
Result got(auto* function, auto... arguments) {
    Result result{};
    ok(function(arguments..., &result));
    return result;
}

/// The same for a function that gives an array and its length.
template <class Item>
std::span<const Item> got_all(auto* function, auto... arguments) {
    const Item* items = nullptr;
    std::int32_t count = 0;
    ok(function(arguments..., &items, &count));
    return {items, static_cast<std::size_t>(count)};
}

inline std::int64_t integer_in(tickwire_record record, const char* path) {
    return got<std::int64_t>(tickwire_record_get_integer, record, path);
}

inline std::string text_in(tickwire_record record, const char* path) {
    const auto text = got<tickwire_blob>(tickwire_record_get_text, record, path);
    return {text.data, static_cast<std::size_t>(text.size)};
}

/// Through the pointers, with no call for the value.
inline Vec2 vec2_in(const tickwire_values& values, const char* path) {
    const double* numbers = values.numbers + tickwire_kind_find(values.kind, path)->offset;
    return {numbers[0], numbers[1]};
}

inline void set_vec2(tickwire_record record, const char* path, Vec2 value) {
    ok(tickwire_record_set_numbers(record, path, std::array{value.x, value.y}.data(), 2));
}

/// A record of the test's own.
struct CRecord : tickwire_record {
    explicit CRecord(const tickwire_kind* kind)
        : tickwire_record(got<tickwire_record>(tickwire_record_create, kind)) {}
    CRecord(const CRecord&) = delete;
    ~CRecord() { tickwire_record_destroy(*this); }

    [[nodiscard]] tickwire_record handle() const { return *this; }
};

inline tickwire_client_options options_for(const char* game) {
    tickwire_client_options options = tickwire_client_options_defaults();
    options.game = game;
    return options;
}

/// A client of the C library on a match's virtual network, which draws at 60 Hz. The match must not run once
/// it is gone.
class CClient {
public:
    CClient(Match& match, const tickwire_client_options& options, Link link = {.latency = 20ms})
        : handle(got<tickwire_client>(tickwire_client_create, &options)), match_(match), link_(link) {
        run_frame();
    }
    CClient(const CClient&) = delete;
    ~CClient() { tickwire_client_destroy(handle); }

    [[nodiscard]] std::int64_t now() const { return match_.now().time_since_epoch().count(); }
    [[nodiscard]] tickwire_client_status status() const {
        return got<tickwire_client_status>(tickwire_client_get_status, handle);
    }
    [[nodiscard]] tickwire_room_info room() const {
        return got<tickwire_room_info>(tickwire_client_room, handle);
    }
    [[nodiscard]] tickwire_client_stats stats() const {
        return got<tickwire_client_stats>(tickwire_client_get_stats, handle);
    }

    [[nodiscard]] std::span<const tickwire_values> entities() const {
        return {scene.entities, static_cast<std::size_t>(scene.entity_count)};
    }
    [[nodiscard]] const tickwire_values& entity(EntityId id) const {
        const auto found = std::ranges::find(entities(), id, &tickwire_values::id);
        if (found == entities().end()) misuse("the entity is not drawn");
        return *found;
    }
    [[nodiscard]] const tickwire_values& avatar() const { return entity(status().avatar); }

    void steer(Vec2 direction) const {
        const CRecord input{room().input};
        set_vec2(input, "move", direction);
        ok(tickwire_client_set_input(handle, input));
    }

    const tickwire_client handle;
    /// Null while there is none.
    VirtualSocket* socket = nullptr;
    /// As last drawn.
    tickwire_scene scene{};
    std::function<void()> on_draw;
    bool is_drawing = true;

private:
    void run_frame() {
        match_.agenda().at(match_.now() + Duration{1s} / 60, [this] { run_frame(); });
        if (is_drawing) ok(tickwire_client_sample(handle, now(), &scene));
        if (is_drawing && on_draw) on_draw();
        flush();
    }

    void flush() {
        while (true) {
            const auto command = got<tickwire_command>(tickwire_connection_poll, connection_, now());
            if (command.type == TICKWIRE_COMMAND_NONE) return;
            if (command.type == TICKWIRE_COMMAND_CONNECT) {
                connect();
            } else if (socket != nullptr && command.type == TICKWIRE_COMMAND_SEND) {
                socket->write({command.data.data, static_cast<std::size_t>(command.data.size)});
            } else if (socket != nullptr) {
                std::exchange(socket, nullptr)->hang_up(static_cast<CloseCode>(command.close_code));
            }
        }
    }

    void connect() {
        socket = &match_.connect(link_);
        socket->on_message = [this](const std::string& bytes) {
            ok(tickwire_connection_handle_message(connection_, bytes.data(),
                                                  static_cast<std::int32_t>(bytes.size()), now()));
            flush();
        };
        socket->on_close = [this](const Closure& closure) {
            socket = nullptr;
            ok(tickwire_connection_handle_close(connection_, static_cast<std::int32_t>(closure.code),
                                                closure.reason.c_str(), now()));
        };
        ok(tickwire_connection_handle_open(connection_, now()));
    }

    Match& match_;
    Link link_;
    tickwire_connection connection_ = tickwire_client_connection(handle);
};

}  // namespace tickwire::testing
