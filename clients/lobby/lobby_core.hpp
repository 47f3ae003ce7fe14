#pragma once

#include "clients/core/client_core.hpp"

namespace tickwire {

/// A connection on which the client asks once and the server keeps answering, without I/O. It is given up
/// when it falls silent, and opened again after a temporary failure. A shell drives it as it does a
/// ClientCore.
class LobbyCore {
public:
    LobbyCore(const LobbyCore&) = delete;
    LobbyCore& operator=(const LobbyCore&) = delete;
    virtual ~LobbyCore() = default;

    void handle_open(TimePoint now);
    void handle_message(std::string_view bytes, TimePoint now);
    /// Also for a socket that could not be opened.
    void handle_close(Closure closure, TimePoint now);

    /// Call until it returns nothing.
    [[nodiscard]] std::optional<ClientCore::Command> poll(TimePoint now);
    [[nodiscard]] std::optional<TimePoint> deadline() const { return deadline_; }

    /// Closes with `normal`, unless it has closed already.
    void leave();

    /// It is `joined` from the first answer on each connection.
    [[nodiscard]] ConnectionState state() const { return state_; }
    /// Why the state is `closed` or `reconnecting`.
    [[nodiscard]] const Closure& closure() const { return closure_; }

protected:
    struct Timing {
        /// From a `Connect` to the first answer.
        Duration first_answer;
        /// Between two answers.
        Duration max_silence;
        Duration max_retry_delay;
        /// With no answer for this long, the request is not made again.
        Duration max_outage = Duration::max();
    };

    explicit LobbyCore(Timing timing) : timing_(timing) {}

private:
    enum class Socket { none, opening, open };

    /// The only message of each connection.
    [[nodiscard]] virtual std::string next_request() = 0;
    /// Throws std::runtime_error for anything but an answer.
    virtual void handle_answer(std::string_view bytes) = 0;
    /// Whether to try again if the very first connection ends unanswered, with this temporary code.
    [[nodiscard]] virtual bool retries_first_failure(CloseCode code) const = 0;

    void connect(TimePoint now);
    /// Has the shell close its socket, if it has one.
    void drop_socket(const Closure& closure);
    void close(Closure closure);
    /// Plans another attempt, or closes for good.
    void retry_or_close(Closure closure, TimePoint now);
    [[nodiscard]] bool is_outage_too_long(TimePoint now) const;

    Timing timing_;
    ConnectionState state_ = ConnectionState::connecting;
    Closure closure_;
    Socket socket_ = Socket::none;
    /// Waits for `poll`.
    std::optional<ClientCore::Command> command_;
    /// With a socket, when to give it up. Without, when to open the next.
    std::optional<TimePoint> deadline_;
    /// Before any answer, the time of the first `Connect`.
    TimePoint last_answer_;
};

}  // namespace tickwire
