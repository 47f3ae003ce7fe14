#include "tests/unit/system/storm.hpp"

#include <algorithm>

namespace tickwire::testing {
namespace {

using namespace std::chrono_literals;

constexpr int misfortunes = 24;
constexpr const char* hosted_game = "hosted";
/// Holds back each Join, as if the key of its token had to be fetched.
FindKey slow_keys(const Match& match) {
    return [&match](std::string_view, TimePoint since) {
        return match.now() - since < std::chrono::milliseconds{150} ? KeyStatus::pending : KeyStatus::settled;
    };
}

}  // namespace

std::uint64_t Storm::Guest::epochs_left() const {
    const ClientStats stats = client.core().stats();
    return stats.rollbacks + stats.restarts + stats.rejoins;
}

int Storm::Guest::note_base() const {
    return (first_stride + static_cast<int>(epochs_left())) * Ledger::epoch_stride;
}

Storm::Storm(std::uint32_t seed)
    : random_(seed),
      ledger_{.saves = below(5) != 0,
              .is_persistent = seed % 5 < 2,
              .view_radius = below(2) == 0 ? 0 : 10.0,
              .has_secrets = seed % 2 == 0},
      match_(ledger_.definition(), {.seed = seed, .find_key = seed % 5 == 0 ? slow_keys(match_) : FindKey{}}),
      start_(match_.now()) {
    // A third of the storms have checkpoints of several parts.
    if (seed % 3 == 0) {
        match_.bus().max_payload_bytes = 16'000;
        ledger_.ballast_bytes = 40'000;
    }
    match_.add_simulation();
    simulations_.push_back(processes_made_++);
    match_.add_gateway();
    gateways_.push_back(gateways_made_++);
    // In half of them, hosts run one of the two rooms.
    if (seed % 4 < 2) {
        GameDefinition game = ledger_.definition();
        game.name = hosted_game;
        const Duration latency = up_to(40ms);
        hosts_.emplace(match_, std::move(game), Link{latency, latency / 3, seed});
        ++processes_made_;
    }
    match_.run_for(1s);
    idle_subscriptions_ = match_.bus().subscription_count();
}

std::vector<std::string> Storm::run() {
    std::vector actions{&Storm::join,
                        &Storm::join,
                        &Storm::reload,
                        &Storm::trouble_a_client,
                        &Storm::trouble_a_client,
                        &Storm::trouble_a_simulation,
                        &Storm::trouble_a_gateway,
                        &Storm::trouble_the_bus};
    if (hosts_) actions.push_back(&Storm::trouble_a_host);
    for (int i = 0; i < misfortunes; ++i) {
        (this->*actions.at(below(actions.size())))();
        play();
        match_.run_for(up_to(below(2) == 0 ? 100ms : 1500ms));
        for (const std::size_t index : gateways_) {
            if (std::ranges::count(match_.gateway(index).rooms(), "small", &RoomListing::name) > 0)
                ledger_.complaints.emplace_back("the unlisted room was listed");
        }
    }
    tell("calm");
    match_.bus().faults = {};
    for (Guest& guest : guests_) {
        if (guest.client.core().room() != nullptr && guest.client.core().room()->player != 0) {
            guest.client.hold(move, {});
            guest.client.hold(fire, false);
        }
    }
    match_.run_for(6s);
    ledger_.is_still = true;
    expect_eventually([this] { compare_with_the_server(); });

    expect_eventually([this] { look_for_unanswered_requests(); });

    tell("all leave");
    for (Guest& guest : guests_) guest.client.core().leave();
    expect_eventually([this] { look_for_leaks(); });
    for (const std::string& notice : match_.notices()) {
        if (notice.find("cannot be restored") != std::string::npos ||
            notice.find("cannot be read") != std::string::npos ||
            notice.find(" failed: ") != std::string::npos)
            ledger_.complaints.push_back(notice);
    }
    return ledger_.complaints;
}

std::size_t Storm::hosted_moves() const {
    return static_cast<std::size_t>(std::ranges::count_if(match_.notices(), [](const std::string& notice) {
        return notice.starts_with(std::string{"room "} + hosted_game) &&
               (notice.ends_with("continued") || notice.ends_with("rolled_back"));
    }));
}

std::size_t Storm::answers() const {
    std::size_t count = 0;
    for (const Guest& guest : guests_) count += guest.asker.answers();
    return count;
}

void Storm::join() {
    const std::string room = below(3) == 0 ? "small" : "large";
    ClientOptions options{.room = room, .spectator = below(4) == 0};
    if (below(4) == 0) options.join_options.push_back({"slow", ""});
    options.must_exist = guests_.size() % 5 == 4;
    tell("client " + std::to_string(guests_.size()) + " joins " + room +
         (options.spectator ? " to watch" : ""));
    add_guest(std::move(options));
}

void Storm::reload() {
    if (guests_.empty()) return;
    const std::size_t index = below(guests_.size());
    Guest& old = *std::next(guests_.begin(), static_cast<std::ptrdiff_t>(index));
    const std::string seat = old.client.core().seat();
    if (seat.empty() || old.client.core().room() == nullptr || std::exchange(old.was_reloaded, true)) return;
    const bool stays_open = below(3) == 0;
    tell("client " + std::to_string(guests_.size()) + " takes the seat of " + std::to_string(index) +
         (stays_open ? ", which stays open" : ""));
    if (!stays_open) old.client.core().suspend();
    add_guest({.room = old.room, .seat = seat}).first_stride = old.first_stride + 3 * misfortunes;
}

Storm::Guest& Storm::add_guest(ClientOptions options) {
    const std::string room = options.room;
    options.join_options.push_back({"room", room});
    if (is_hosted(room)) options.game = hosted_game;
    options.create = {{{"name", room}}};
    options.unlisted = room == "small";
    options.smoothing.method = Method::interpolate;
    options.rejoin = below(2) == 0;
    const Duration latency = up_to(100ms);
    Guest& guest = guests_.emplace_back(
        Guest{match_.join(options, {latency, latency / 3, static_cast<std::uint32_t>(random_())}), room});
    guest.must_exist = options.must_exist;
    guest.client.frames_per_second = 20;
    guest.client.on_draw = [this, &guest](const Scene& scene) { listen(guest, scene); };
    return guest;
}

void Storm::play() {
    for (Guest& guest : guests_) {
        ClientCore& core = guest.client.core();
        if (core.room() == nullptr || core.room()->player == 0) continue;
        guest.client.hold(move, {static_cast<double>(below(3)) - 1, static_cast<double>(below(3)) - 1});
        guest.client.hold(fire, guest.said % 3 == 0);
        guest.said = std::max(guest.said, guest.note_base());
        if (!core.send(note_of(guest.said + 1))) ++guest.said;
        if (guest.asker.ask(core, guest.said + 1, match_.now())) ++guest.said;
    }
}

void Storm::tell(const std::string& text) {
    for (; notices_told_ < match_.notices().size(); ++notices_told_)
        story_ += "    " + match_.notices()[notices_told_] + "\n";
    story_ += std::to_string(to_seconds(match_.now() - start_)) + " " + text + "\n";
}

void Storm::later(Duration delay, std::function<void()> action) {
    match_.agenda().at(match_.now() + delay, std::move(action));
}

Duration Storm::up_to(std::chrono::milliseconds most) {
    return std::chrono::milliseconds{below(static_cast<std::size_t>(most.count()) + 1)};
}

}  // namespace tickwire::testing
