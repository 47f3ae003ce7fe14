#include "services/gateway/backend/request_body.hpp"

#include "services/bus/room_command.hpp"

#include <tickwire/schema.hpp>

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <stdexcept>

namespace tickwire {
namespace {

namespace json = boost::json;

/// A JSON object whose fields may each be left out. Throws std::invalid_argument for whatever is unfit.
class BodyFields {
public:
    BodyFields(const json::value& value, const std::string& what,
               std::initializer_list<std::string_view> known)
        : object_(value.if_object()) {
        if (object_ == nullptr) throw std::invalid_argument(what + " must be an object");
        for (const auto& field : *object_) {
            const std::string name = field.key();
            if (std::ranges::count(known, name) > 0) continue;
            std::string cause =
                what + " has an unknown field" + (is_valid_name(name) ? " '" + name + "'" : "");
            cause += ". It can have:";
            for (const std::string_view other : known) cause.append(" ").append(other);
            throw std::invalid_argument(cause);
        }
    }

    [[nodiscard]] bool has(const char* name) const { return object_->contains(name); }

    [[nodiscard]] bool boolean(const char* name) const {
        return has(name) && checked(name, json::kind::bool_, "true or false").get_bool();
    }

    [[nodiscard]] std::string text(const char* name) const {
        return has(name) ? text_in(object_->at(name), name) : "";
    }

    /// 0 if it is left out.
    [[nodiscard]] std::uint32_t milliseconds(const char* name) const {
        if (!has(name)) return 0;
        boost::system::error_code error;
        const auto value = object_->at(name).to_number<std::uint32_t>(error);
        if (error || value == 0) refuse(name, "a whole number from 1 to 3600000");
        return value;
    }

    [[nodiscard]] json::array list(const char* name) const {
        return has(name) ? checked(name, json::kind::array, "an array").get_array() : json::array{};
    }

    [[nodiscard]] json::object map(const char* name) const {
        return has(name) ? checked(name, json::kind::object, "an object").get_object() : json::object{};
    }

    [[nodiscard]] static std::string text_in(const json::value& value, const std::string& what) {
        if (!value.is_string()) refuse(what, "a string");
        return std::string{value.get_string()};
    }

private:
    [[noreturn]] static void refuse(const std::string& what, const char* expected) {
        throw std::invalid_argument(what + " must be " + expected);
    }

    [[nodiscard]] const json::value& checked(const char* name, json::kind kind, const char* expected) const {
        const json::value& value = object_->at(name);
        if (value.kind() != kind) refuse(name, expected);
        return value;
    }

    const json::object* object_;
};

void read_seats(const BodyFields& body, v1::RoomCommand& command) {
    const json::array seats = body.list("seats");
    // Before a key is made for each.
    if (seats.size() > max_reservations)
        throw std::invalid_argument("a room has at most " + std::to_string(max_reservations) +
                                    " reservations");
    for (const json::value& value : seats) {
        const BodyFields seat{value, "a seat", {"sub", "reservation", "groups", "expiresInMs"}};
        // An id that the back end has failed to look up must not open the seat to others.
        for (const char* name : {"sub", "reservation"}) {
            if (seat.has(name) && seat.text(name).empty())
                throw std::invalid_argument(std::string{name} + " must not be empty");
        }
        v1::Reservation& reservation = *command.add_reserve();
        reservation.set_sub(seat.text("sub"));
        reservation.set_key(seat.text("reservation"));
        reservation.set_lifetime_ms(seat.milliseconds("expiresInMs"));
        for (const json::value& group : seat.list("groups"))
            reservation.add_groups(BodyFields::text_in(group, "each group"));
    }
}

void read_creation(const json::value& value, v1::RoomCommand& command) {
    const BodyFields body{
        value, "the body", {"options", "unlisted", "openToQuickJoin", "locked", "waitMs", "seats"}};
    command.mutable_create()->set_wait_ms(body.milliseconds("waitMs"));
    v1::RoomSettings& settings = *command.mutable_create()->mutable_settings();
    settings.set_unlisted(body.boolean("unlisted"));
    settings.set_open_to_quick_join(body.boolean("openToQuickJoin"));
    for (const auto& option : body.map("options"))
        (*settings.mutable_options())[std::string{option.key()}] =
            BodyFields::text_in(option.value(), "each option");
    if (body.has("locked")) command.set_lock(body.boolean("locked"));
    read_seats(body, command);
}

v1::RoomCommand command_in(RoomAction action, const json::value& value) {
    v1::RoomCommand command;
    switch (action) {
        case RoomAction::create: read_creation(value, command); break;
        case RoomAction::reserve:
            read_seats({value, "the body", {"seats"}}, command);
            if (command.reserve().empty()) throw std::invalid_argument("seats must have at least one seat");
            break;
        case RoomAction::update:
            if (const BodyFields body{value, "the body", {"locked"}}; body.has("locked"))
                command.set_lock(body.boolean("locked"));
            break;
        case RoomAction::close: {
            const BodyFields body{value, "the body", {"reason"}};
            command.mutable_close()->set_reason(body.has("reason") ? body.text("reason")
                                                                   : "the room was closed");
        }
    }
    return command;
}

}  // namespace

std::variant<v1::RoomCommand, Error> read_request_body(RoomAction action, std::string_view body) {
    boost::system::error_code error;
    const json::value value = json::parse(body.empty() ? "{}" : body, error);
    if (error) return Error{"the body is not JSON: " + error.message()};
    try {
        return command_in(action, value);
    } catch (const std::invalid_argument& unfit) {
        return Error{unfit.what()};
    }
}

}  // namespace tickwire
