#include "services/cli/watch.hpp"

#include <tickwire/client.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <system_error>
#include <thread>

#include <unistd.h>

namespace tickwire {
namespace {

constexpr Rates display{.tick_rate = 60};

volatile std::sig_atomic_t stop_requested = 0;

void handle_signals() {
    // Without SA_RESTART, so that a write to a full pipe is interrupted too.
    struct sigaction stop{};
    stop.sa_handler = [](int /*signal*/) { stop_requested = 1; };
    sigaction(SIGINT, &stop, nullptr);
    sigaction(SIGTERM, &stop, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
}

/// Unbuffered. A reader that has gone away asks for a stop.
void print(std::string_view text) {
    while (!text.empty() && stop_requested == 0) {
        if (const ssize_t written = write(STDOUT_FILENO, text.data(), text.size()); written >= 0) {
            text.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EPIPE) {
            stop_requested = 1;
        } else if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot write the output");
        }
    }
}

std::string fixed(double value, int decimals) {
    std::array<char, 400> text{};  // Holds any double.
    return {text.data(),
            std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed, decimals).ptr};
}

bool is_control(unsigned char c) {
    return c < ' ' || c == 0x7F;
}

/// Spreadsheets would run it as a formula. A negative number is harmless.
bool looks_like_formula(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \n");
    if (start == std::string_view::npos) return false;
    if (text[start] == '-') return text.find_first_not_of("0123456789.", start + 1) != std::string_view::npos;
    return text[start] == '=' || text[start] == '+' || text[start] == '@';
}

std::string csv_cell(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c != '\n' && is_control(c); }, ' ');
    if (looks_like_formula(text)) text.insert(0, 1, '\'');
    if (text.find_first_of("\",;\n") == std::string::npos) return text;

    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::string name_of(const Entity& entity) {
    constexpr Field<std::string> label{"label"};
    const Kind::Slot* slot = entity.kind().find(label.name);
    const std::string text =
        slot != nullptr && slot->type == Type::string && !slot->list ? entity.get(label) : "";
    return text.empty() ? std::to_string(entity.id()) : csv_cell(text);
}

/// The vector named "position", or else the first. Null if there is none.
const Kind::Slot* position_of(const Kind& kind) {
    const auto is_vector = [](const Kind::Slot& slot) {
        return slot.type == Type::vec2 || slot.type == Type::vec3;
    };
    if (const Kind::Slot* named = kind.find("position"); named != nullptr && is_vector(*named)) return named;
    const auto first = std::ranges::find_if(kind.slots(), is_vector);
    return first == kind.slots().end() ? nullptr : &*first;
}

/// Two more than are sent, since smoothing draws the places in between.
int decimals_for(const Property& property) {
    return std::max(0, 2 - static_cast<int>(std::lround(std::log10(property.precision))));
}

void throw_if_closed(const Client& client) {
    if (client.state() != ConnectionState::closed) return;
    auto [code, reason] = client.closure();
    if (reason.empty()) reason = "the server closed the connection";
    if (code != CloseCode::lost) reason += " (close code " + std::to_string(static_cast<int>(code)) + ")";
    throw std::runtime_error(reason);
}

/// Frames fall on a fixed grid, so that no error builds up. Those that were missed are left out.
Duration next_frame_after(Duration elapsed) {
    return display.duration_of(static_cast<Frame>(display.frames_in(elapsed)) + 1);
}

}  // namespace

std::string csv_rows(const Scene& scene, Duration time) {
    const std::string time_ms = fixed(to_seconds(time) * 1000, 3);
    std::string rows;
    for (const Entity& entity : scene.entities) {
        const Kind::Slot* position = position_of(entity.kind());
        if (position == nullptr) continue;
        rows.append(time_ms).append(",").append(name_of(entity));
        for (const double coordinate : entity.numbers().subspan(position->offset, 2)) {
            rows.append(",").append(fixed(coordinate, decimals_for(*position)));
        }
        rows += '\n';
    }
    return rows;
}

void watch(const WatchOptions& options) {
    handle_signals();
    Client client{options.url,
                  {.game = options.game,
                   .room = options.room,
                   .spectator = true,
                   .smoothing = options.smoothing,
                   .network = options.network}};
    while (stop_requested == 0 && !client.wait_until_joined(display.duration_of(1))) throw_if_closed(client);

    print("time_ms,entity,x,y\n");
    const TimePoint start = Client::now();
    while (stop_requested == 0) {
        const TimePoint now = Client::now();
        if (options.seconds && to_seconds(now - start) >= *options.seconds) return;
        throw_if_closed(client);
        print(csv_rows(client.sample(now), now - start));
        std::this_thread::sleep_until(start + next_frame_after(Client::now() - start));
    }
}

}  // namespace tickwire
