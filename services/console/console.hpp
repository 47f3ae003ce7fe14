#pragma once

#include "services/bus/bus.hpp"
#include "services/console/credentials.hpp"
#include "services/console/page_message.hpp"
#include "services/gateway/service.hpp"

#include <map>
#include <memory>

namespace tickwire {

class Deployment;
class RoomCommands;
class RoomMirror;

/// Serves the console's pages over their WebSockets. It does no I/O: a shell reports what the sockets do, and
/// calls `advance` every `advance_interval` until `is_idle`. While no page is signed in, it has no
/// subscription and publishes nothing.
class Console final : public Service {
public:
    static constexpr Duration advance_interval = std::chrono::milliseconds{50};
    static constexpr Duration sign_in_timeout = std::chrono::seconds{5};
    /// Signed in, on one thread.
    static constexpr std::size_t max_pages = 16;
    /// Past this many pages that have yet to sign in, the oldest is closed.
    static constexpr std::size_t max_waiting_pages = 64;

    struct Options {
        /// Unique among the consoles on the bus, as are the numbers that follow it. Typically random.
        std::uint64_t id = 1;
        CheckCredential check_credential;
        /// Gets a line for each order.
        std::function<void(const std::string&)> log;
        /// Called when the console stops being idle.
        std::function<void()> wake;
    };

    /// The commands must not be advanced once the console is destroyed.
    Console(Bus& bus, RoomCommands& commands, Options options);
    ~Console() override;

    [[nodiscard]] ConnectionId handle_open(Peer& peer, TimePoint now) override;
    void handle_message(ConnectionId id, std::string_view message, TimePoint now) override;
    void handle_close(ConnectionId id, CloseCode code, TimePoint now) override;
    void close(ConnectionId id, const Closure& closure, TimePoint now) override;
    void close_all(const Closure& closure, TimePoint now) override;

    void advance(TimePoint now);
    [[nodiscard]] bool is_idle() const { return pages_.empty() && !deployment_; }

private:
    struct Page {
        Peer* peer = nullptr;
        TimePoint opened{};
        /// Set once the page has signed in. It is checked again with each order and survey, since it may
        /// expire.
        std::optional<std::string> credential;
        Selection selection;
        std::unique_ptr<RoomMirror> watch;
        // What the page lacks. A page that reads slowly skips updates.
        bool lacks_survey = true;
        std::optional<std::uint64_t> state_version;
        TimePoint next_state{};
    };

    [[nodiscard]] std::optional<Closure> sign_in(Page& page, std::string credential);
    void select(Page& page, Selection selection);
    void give(ConnectionId id, const Order& order, TimePoint now);
    [[nodiscard]] std::optional<Closure> check_credential(std::string_view credential) const;
    void update(Page& page, TimePoint now);

    Bus& bus_;
    RoomCommands& commands_;
    Options options_;
    ConnectionId last_connection_ = 0;
    std::uint64_t watches_made_ = 0;
    std::map<ConnectionId, Page> pages_;
    /// Null while no page is signed in.
    std::unique_ptr<Deployment> deployment_;
};

}  // namespace tickwire
