#pragma once

#include "clients/core/client_core.hpp"
#include "tests/support/virtual_socket.hpp"

#include <deque>

namespace tickwire::testing {

/// A ClientCore in a shell of virtual sockets, with a display that draws by itself.
class VirtualClient {
public:
    /// Where a new connection goes. Null makes it fail.
    using Dial = std::function<Gateway*()>;

    VirtualClient(Agenda& agenda, Dial dial, ClientOptions options, Link link);

    [[nodiscard]] ClientCore& core() { return core_; }
    /// The latest.
    [[nodiscard]] VirtualSocket& socket() { return sockets_.back(); }
    [[nodiscard]] bool is_connected_to(const Gateway& gateway) const { return gateway_ == &gateway; }
    /// As last drawn.
    [[nodiscard]] const Scene& scene() const { return *scene_; }
    [[nodiscard]] const Entity& avatar() const;

    /// Changes one value of the held input.
    template <class T>
    void hold(const Field<T>& field, const std::type_identity_t<T>& value) {
        if (!held_) held_.emplace(core_.room()->schema.input);
        held_->set(field, value);
        if (const auto error = core_.set_input(*held_)) misuse(error->message);
    }

    /// Resets the connection, and makes new ones fail for a while.
    void cut(Duration duration);
    [[nodiscard]] std::size_t attempts() const { return attempts_; }

    /// Carries out what the core asks for.
    void flush();

    std::function<void(const Scene&)> on_draw;
    int frames_per_second = 60;
    /// Like a hidden tab: it draws nothing, and its timers do not run.
    bool is_hidden = false;

private:
    void draw();
    void carry_out(const ClientCore::Connect&);
    void carry_out(const ClientCore::Send& send);
    void carry_out(const ClientCore::Disconnect& disconnect);

    Agenda& agenda_;
    Dial dial_;
    const Gateway* gateway_ = nullptr;
    Link link_;
    ClientCore core_;
    const Scene* scene_;
    std::optional<Record> held_;
    TimePoint offline_until_{};
    std::size_t attempts_ = 0;
    std::deque<VirtualSocket> sockets_;
};

}  // namespace tickwire::testing
