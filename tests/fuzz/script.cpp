#include "tests/fuzz/script.hpp"

#include <google/protobuf/unknown_field_set.h>

namespace tickwire::fuzz {
namespace {

using google::protobuf::UnknownField;
using std::chrono::milliseconds;

enum FieldNumber { variant = 1, message, wait_ms, reconnect };

constexpr std::size_t max_steps = 64;

}  // namespace

Script read_script(std::string_view bytes) {
    google::protobuf::UnknownFieldSet fields;
    if (!fields.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
        return {.steps = {std::string{bytes}}};
    Script script;
    for (int i = 0; i < fields.field_count() && script.steps.size() < max_steps; ++i) {
        const UnknownField& field = fields.field(i);
        if (field.type() == UnknownField::TYPE_LENGTH_DELIMITED)
            script.steps.emplace_back(field.length_delimited());
        if (field.type() != UnknownField::TYPE_VARINT) continue;
        if (field.number() == variant) script.variant = field.varint();
        if (field.number() == wait_ms) script.steps.emplace_back(milliseconds{field.varint() % 1000});
        if (field.number() == reconnect) script.steps.emplace_back(Script::Reconnect{});
    }
    return script;
}

std::string write_script(const Script& script) {
    google::protobuf::UnknownFieldSet fields;
    fields.AddVarint(variant, script.variant);
    for (const Script::Step& step : script.steps) {
        if (const auto* bytes = std::get_if<std::string>(&step)) {
            fields.AddLengthDelimited(message, *bytes);
        } else if (const auto* wait = std::get_if<Duration>(&step)) {
            fields.AddVarint(wait_ms, static_cast<std::uint64_t>(*wait / milliseconds{1}));
        } else {
            fields.AddVarint(reconnect, 0);
        }
    }
    std::string bytes;
    fields.SerializeToString(&bytes);
    return bytes;
}

}  // namespace tickwire::fuzz
