#pragma once

#include "services/bus/subjects.hpp"
#include "services/gateway/http/message.hpp"
#include "services/tokens/verified_token.hpp"

#include <tickwire/time.hpp>

#include <functional>

namespace tickwire {

class Catalog;
class RoomCommands;

namespace v1 {
class RoomCommand;
}

/// The HTTP API by which a game's back end creates, fills, lists and closes rooms. It does no I/O.
class BackEnd {
public:
    static constexpr std::string_view root = "/backend/rooms";
    static constexpr std::size_t max_body_bytes = std::size_t{64} * 1024;

    struct Request {
        std::string_view method;
        /// Decoded.
        std::string_view path;
        /// As it was sent, without the question mark.
        std::string_view query;
        std::string_view token;
        std::string_view body;
    };

    /// Called once, perhaps inside `handle`, and within `RoomCommands::timeout`.
    using Respond = std::function<void(const HttpResponse&)>;

    /// The commands and the catalog must outlive this. With an empty `verify_token`, every request is
    /// refused.
    BackEnd(RoomCommands& commands, const Catalog& catalog, VerifyToken verify_token)
        : commands_(commands), catalog_(catalog), verify_token_(std::move(verify_token)) {}

    [[nodiscard]] static bool serves(std::string_view path) {
        return path.starts_with(root) && (path.size() == root.size() || path[root.size()] == '/');
    }

    /// The path must be one that it `serves`.
    void handle(const Request& request, const Respond& respond, TimePoint now);

private:
    [[nodiscard]] std::variant<VerifiedToken, HttpResponse> authorize(std::string_view token) const;
    [[nodiscard]] HttpResponse list(std::string_view query, const VerifiedToken& token) const;
    /// A command that creates a room that must be new gets a generated code in place of the address's room.
    void send(RoomAddress address, const v1::RoomCommand& command, const Respond& respond, TimePoint now);

    RoomCommands& commands_;
    const Catalog& catalog_;
    VerifyToken verify_token_;
};

}  // namespace tickwire
