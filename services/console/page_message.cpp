#include "services/console/page_message.hpp"

#include "proto/model/detail.hpp"

#include <boost/json/parse.hpp>

#include <array>
#include <stdexcept>

namespace tickwire {
namespace {

/// A field that is left out has its default. One of the wrong type throws std::invalid_argument.
class PageFields {
public:
    explicit PageFields(const boost::json::object& object) : object_(object) {}

    [[nodiscard]] std::string text(const char* name, std::size_t max_bytes = max_search_bytes) const {
        const boost::json::value* value = object_.if_contains(name);
        if (value == nullptr) return {};
        if (!value->is_string() || value->get_string().size() > max_bytes)
            refuse(name, "a string of at most " + std::to_string(max_bytes) + " bytes");
        return std::string{std::string_view{value->get_string()}};
    }

    [[nodiscard]] std::uint32_t number(const char* name) const {
        const boost::json::value* value = object_.if_contains(name);
        if (value == nullptr) return 0;
        if (!value->is_int64() || !std::in_range<std::uint32_t>(value->get_int64()))
            refuse(name, "a whole number below 2^32");
        return static_cast<std::uint32_t>(value->get_int64());
    }

    [[nodiscard]] bool flag(const char* name) const {
        const boost::json::value* value = object_.if_contains(name);
        if (value != nullptr && !value->is_bool()) refuse(name, "true or false");
        return value != nullptr && value->get_bool();
    }

    /// The names are in the order of the enumerators, and the first is the default.
    template <class Enum>
    [[nodiscard]] Enum choice(const char* name, std::initializer_list<std::string_view> names) const {
        const std::string given = text(name);
        const auto found = given.empty() ? names.begin() : std::ranges::find(names, given);
        if (found == names.end()) refuse(name, "a name such as " + std::string{*names.begin()});
        return static_cast<Enum>(found - names.begin());
    }

    [[nodiscard]] RoomAddress room() const {
        RoomAddress address{text("game"), text("room")};
        if (!is_valid_name(address.game) || !is_valid_name(address.room))
            throw std::invalid_argument(std::string{"bad game or room name: "} + name_rule);
        return address;
    }

private:
    [[noreturn]] static void refuse(const std::string& name, const std::string& expected) {
        throw std::invalid_argument("'" + name + "' must be " + expected);
    }

    const boost::json::object& object_;
};

Selection selection_in(const PageFields& fields) {
    return {.search = fields.text("search"),
            .sort = fields.choice<Selection::Column>(
                "sort", {"name", "players", "roundTrip", "sent", "received", "tick"}),
            .is_descending = fields.flag("descending"),
            .room_page = fields.number("roomPage"),
            .room = fields.text("room").empty() ? std::nullopt : std::optional{fields.room()},
            .kind = fields.text("kind"),
            .entity_page = fields.number("entityPage"),
            .player_page = fields.number("playerPage")};
}

PageMessage message_in(const PageFields& fields) {
    const std::string type = fields.text("type");
    if (type == "signIn") return SignIn{fields.text("credential", max_page_message_bytes)};
    if (type == "select") return selection_in(fields);
    if (type != "order") return Error{"'type' must be signIn, select or order"};
    return Order{fields.choice<Order::Action>("action", {"kick", "lock", "unlock", "close"}), fields.room(),
                 fields.number("player")};
}

}  // namespace

PageMessage read_page_message(std::string_view json) {
    if (json.size() > max_page_message_bytes)
        return Error{"a message may have at most " + std::to_string(max_page_message_bytes) + " bytes"};
    boost::system::error_code error;
    const boost::json::value parsed = boost::json::parse(json, error);
    if (error || !parsed.is_object()) return Error{"the message is not a JSON object"};
    try {
        return message_in(PageFields{parsed.get_object()});
    } catch (const std::invalid_argument& flaw) {
        return Error{flaw.what()};
    }
}

}  // namespace tickwire
