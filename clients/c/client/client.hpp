#pragma once

#include "clients/c/connection/connection.hpp"
#include "clients/c/values/records.hpp"
#include "clients/core/netsim/linked_core.hpp"

namespace tickwire::capi {

/// What a `tickwire_client` stands for: the core, and the storage of what each function last lent.
struct ClientObject final : Connection {
    static constexpr const char* noun = "client";

    explicit ClientObject(ClientOptions options) : linked(std::move(options)) {}

    [[nodiscard]] const char* route() const override { return "/ws"; }
    [[nodiscard]] std::variant<LinkedCore*, LobbyCore*> driven_core() override { return &linked; }
    [[nodiscard]] ClientCore& core() { return linked.core(); }

    [[nodiscard]] tickwire_client_status status();
    [[nodiscard]] tickwire_room_info room();

    LinkedCore linked;
    /// Apart from `socket_time`, since an engine samples at its frame's time, which may be behind the latest
    /// arrival.
    MonotonicTime sample_time;
    RequestId last_request = 0;

    std::string seat;
    std::string prediction_error;
    News news;
    std::vector<tickwire_news> lent_news;
    std::vector<RequestOutcome> outcomes;
    std::vector<tickwire_outcome> lent_outcomes;

    // After the records that they lend, so that they end first.
    Loan<> scene_loan;
    Loan<> news_loan;
    Loan<> outcome_loan;

private:
    struct LentRoom {
        std::string name;
        KindList entities;
        KindList events;
        KindList requests;
        KindList replies;
    };

    std::string close_reason_;
    /// What `room_version_` stands for.
    std::optional<RoomInfo> counted_room_;
    std::uint32_t room_version_ = 0;
    LentRoom lent_room_;
};

[[nodiscard]] inline Locked<ClientObject> lock(tickwire_client client) {
    return lock<ClientObject>(client.id);
}

}  // namespace tickwire::capi
