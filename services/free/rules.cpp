#include "services/free/rules.hpp"

#include <algorithm>

namespace tickwire::free_game {

namespace {

constexpr std::size_t longest_varint = 10;

std::size_t bytes_of(std::int64_t /*integer*/) {
    return longest_varint;
}

std::size_t bytes_of(const std::string& text) {
    return longest_varint + text.size();
}

template <class Item>
std::size_t bytes_of(const std::vector<Item>& list) {
    std::size_t bytes = longest_varint;
    for (const Item& item : list) bytes += bytes_of(item);
    return bytes;
}

Kind entity_kind(const std::string& name, std::vector<Property> properties) {
    properties.insert(properties.end(), {owner, upload::slot, upload::key});
    return {name, properties};
}

Kind upload_kind(const std::string& name, std::vector<Property> properties, std::size_t max_per_player) {
    for (Property& property : properties) property.owner_only = false;
    // The range tells clients how many they may own, and Tickwire clamps whatever they send to it.
    Property slot = upload::slot;
    slot.min = 0;
    slot.max = static_cast<double>(max_per_player - 1);
    properties.insert(properties.end(), {slot, upload::key, upload::gone, upload::corrections,
                                         upload::show_ms, upload::began_ms, upload::ended_ms});
    return {std::string{upload::prefix} + name, properties};
}

}  // namespace

KindRules::KindRules(const std::string& name, const std::vector<Property>& properties, std::size_t most,
                     double speed)
    : entity(entity_kind(name, properties)),
      upload(upload_kind(name, properties, most)),
      max_per_player(most),
      top_speed(speed) {}

const Kind::Slot* KindRules::position() const {
    const Kind::Slot* found = entity.find("position");
    return found != nullptr && (found->type == Type::vec2 || found->type == Type::vec3) ? found : nullptr;
}

Vec3 KindRules::position_in(const Record& record) const {
    const Kind::Slot* slot = position();
    if (slot == nullptr) return {};
    const auto numbers = record.numbers().subspan(slot->offset, slot->width());
    return {numbers[0], numbers[1], numbers.size() > 2 ? numbers[2] : 0};
}

void KindRules::set_position(Record& record, Vec3 place) const {
    const std::array numbers{place.x, place.y, place.z};
    if (const Kind::Slot* slot = position())
        std::copy_n(numbers.begin(), slot->width(), &record.numbers()[slot->offset]);
}

Record KindRules::values_in(const Record& event, PlayerId player) const {
    Record values{entity};
    std::copy_n(event.numbers().begin(), upload.number_count() - upload::added_properties,
                values.numbers().begin());
    std::ranges::copy(event.blobs(), values.blobs().begin());
    values.set(owner, player);
    values.set(upload::slot, event.get(upload::slot));
    values.set(upload::key, event.get(upload::key));
    return values;
}

Schema Rules::schema() const {
    Schema schema{.events = relayed, .view = view};
    for (const KindRules& kind : kinds) {
        schema.entities.push_back(kind.entity);
        schema.events.push_back(kind.upload);
    }
    return schema;
}

std::size_t blob_bytes(const Record& record) {
    std::size_t bytes = 0;
    for (const Blob& blob : record.blobs())
        bytes += std::visit([](const auto& value) { return bytes_of(value); }, blob);
    return bytes;
}

std::size_t total_bytes(const Record& record) {
    return blob_bytes(record) + longest_varint * record.numbers().size();
}

}  // namespace tickwire::free_game
