#pragma once

#include "tests/support/match.hpp"
#include "tests/unit/system/asker.hpp"
#include "tests/unit/system/hearer.hpp"
#include "tests/unit/system/host_fleet.hpp"
#include "tests/unit/system/ledger.hpp"

#include <list>

namespace tickwire::testing {

/// One run of a whole cluster through random misfortune, decided by a seed.
class Storm {
public:
    explicit Storm(std::uint32_t seed);

    /// Returns what went wrong, which should be nothing.
    [[nodiscard]] std::vector<std::string> run();
    /// What was done and what the simulations logged, for whoever has to find out why.
    [[nodiscard]] const std::string& story() const { return story_; }
    /// How many clients were there to the end, and had their scenes compared with the server's world.
    [[nodiscard]] std::size_t survivors() const { return survivors_; }
    /// How many of the survivors were in a hosted room.
    [[nodiscard]] std::size_t hosted_survivors() const { return hosted_survivors_; }
    /// How often a host has restored a room.
    [[nodiscard]] std::size_t hosted_moves() const;
    /// How many requests the rooms have answered.
    [[nodiscard]] std::size_t answers() const;

private:
    struct Guest {
        VirtualClient& client;
        std::string room;
        /// The last of the room's notes, or 0 at the start and after a loss.
        int heard = 0;
        std::uint64_t losses = 0;
        int said = 0;
        Asker asker;
        Hearer hearer;
        /// A reloaded page says higher numbers than any that its predecessor may yet say.
        int first_stride = 0;
        bool must_exist = false;
        bool was_reloaded = false;
        bool has_drawn = false;

        [[nodiscard]] std::uint64_t epochs_left() const;
        /// Where the guest's notes begin, in its present epoch.
        [[nodiscard]] int note_base() const;
    };

    void join();
    void reload();
    Guest& add_guest(ClientOptions options);
    void kick();
    void trouble_a_client();
    void trouble_a_simulation();
    void trouble_a_host();
    void trouble_a_gateway();
    void trouble_the_bus();
    void play();
    void listen(Guest& guest, const Scene& scene);

    /// Runs until `find_faults` finds none, or the time is up and they stand.
    void expect_eventually(const std::function<void()>& find_faults);
    void compare_with_the_server();
    [[nodiscard]] bool is_hosted(const std::string& room) const { return hosts_ && room == "small"; }
    [[nodiscard]] bool was_kicked(const Guest& guest) const;
    [[nodiscard]] bool may_be_closed(const Guest& guest, CloseCode code) const;
    void compare(Guest& guest, const World& world);
    void look_for_unanswered_requests();
    void compare_lists();
    void look_for_leaks();

    void tell(const std::string& text);
    void later(Duration delay, std::function<void()> action);
    [[nodiscard]] std::size_t below(std::size_t end) { return random_() % end; }
    [[nodiscard]] Duration up_to(std::chrono::milliseconds most);

    std::mt19937 random_;
    Ledger ledger_;
    Match match_;
    /// Empty in the storms whose rooms all run in simulations.
    std::optional<HostFleet> hosts_;
    TimePoint start_;
    std::list<Guest> guests_;
    std::vector<std::size_t> simulations_{0};
    std::vector<std::size_t> gateways_{0};
    /// Simulations and hostings, which the match numbers together.
    std::size_t processes_made_ = 1;
    std::size_t gateways_made_ = 1;
    std::size_t idle_subscriptions_ = 0;
    std::size_t notices_told_ = 0;
    std::set<PlayerId> kicked_;
    std::size_t survivors_ = 0;
    std::size_t hosted_survivors_ = 0;
    std::vector<std::string> faults_;
    std::string story_;
};

}  // namespace tickwire::testing
