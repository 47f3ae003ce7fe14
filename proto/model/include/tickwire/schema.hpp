#pragma once

#include <tickwire/error.hpp>

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire {

/// The types up to `quaternion` are smoothed: clients draw values between those that were sent. The rest are
/// stepped: a value holds until the next one. The enumerators have the same numbers as on the wire.
enum class Type { scalar = 1, vec2, vec3, angle, quaternion, integer, boolean, string, bytes };

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// One value of an entity, room, input or event. C++ games declare a `Field`, which converts to this.
struct Property {
    std::string name;
    Type type = Type::scalar;
    /// The smallest difference that is sent, in the value's own unit. For smoothed types only.
    double precision = 0;
    /// A short list of the type. For stepped types only.
    bool list = false;
    /// Each number of the property is clamped to this range when it is sent.
    double min = -unbounded;
    double max = unbounded;
    /// Sent only to the player who owns the entity. Other clients see zero, or empty.
    bool owner_only = false;

    friend bool operator==(const Property&, const Property&) = default;

    [[nodiscard]] bool is_smoothed() const { return type <= Type::quaternion; }

    /// Whether the value's size varies, so that it is stored as a blob and not as numbers.
    [[nodiscard]] bool is_blob() const { return list || type == Type::string || type == Type::bytes; }

    /// How many numbers store the value: 0 for a blob.
    [[nodiscard]] std::size_t width() const;
};

/// A named list of properties: one kind of entity or event. Immutable, and cheap to copy.
class Kind {
public:
    /// A property with its index among a record's numbers, or among its blobs.
    struct Slot : Property {
        std::size_t offset = 0;
    };

    Kind();
    Kind(std::string name, const std::vector<Property>& properties);

    /// A kind without a name, for the room and the input.
    Kind(std::initializer_list<Property> properties) : Kind("", properties) {}

    [[nodiscard]] const std::string& name() const { return layout_->name; }
    [[nodiscard]] std::span<const Slot> slots() const { return layout_->slots; }
    [[nodiscard]] std::size_t number_count() const { return layout_->number_count; }
    [[nodiscard]] std::size_t blob_count() const { return layout_->blob_count; }

    /// Null if there is no such property.
    [[nodiscard]] const Slot* find(std::string_view property) const;

    /// Kinds with the same name and properties are equal, whether declared here or received from a server.
    friend bool operator==(const Kind& a, const Kind& b);

private:
    struct Layout {
        std::string name;
        std::vector<Slot> slots;
        std::size_t number_count = 0;
        std::size_t blob_count = 0;
    };

    std::shared_ptr<const Layout> layout_;
};

/// An area of interest: each client gets only the entities near its avatar, or near its camera if it has no
/// avatar.
struct View {
    /// Measured in the ground plane, in the position's unit. At 0, every client sees every entity.
    double radius = 0;
    /// The name of a vec2 or vec3 property. Kinds without that property are visible from everywhere.
    std::string position = "position";
    /// If set, the ground plane of a vec3 is x and y. Otherwise it is x and z.
    bool z_up = false;

    friend bool operator==(const View&, const View&) = default;
};

/// All that Tickwire knows of a game. The server sends it to each client that joins.
struct Schema {
    std::vector<Kind> entities;
    /// Values that belong to no entity, such as the score.
    Kind room;
    /// What a player sends for each tick.
    Kind input;
    std::vector<Kind> events;
    View view;

    friend bool operator==(const Schema&, const Schema&) = default;
};

/// The name of a game, room, kind or property is 1 to 64 of A-Z, a-z, 0-9, _ and -.
[[nodiscard]] bool is_valid_name(std::string_view name);

/// The first mistake in a schema, if it has one.
[[nodiscard]] std::optional<Error> check(const Schema& schema);

}  // namespace tickwire
