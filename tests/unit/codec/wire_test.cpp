#include "clients/core/wire/messages.hpp"
#include "clients/core/wire/serialization.hpp"
#include "proto/mapping/mapping.hpp"
#include "tests/support/canonical.hpp"

#include <gmock/gmock.h>

namespace tickwire::testing {
namespace {

namespace pb = google::protobuf;
using ::testing::ElementsAre;

/// A message that can hold its own type holds it once: `is_inner` marks that inner one.
void set_every_field(pb::Message& message, int& counter, bool is_inner = false);

/// Each value differs from the last, so that two fields that are mixed up show.
void add_value(pb::Message& message, const pb::FieldDescriptor* field, int& counter) {
    const pb::Reflection& reflection = *message.GetReflection();
    const auto put = [&](auto set, auto add, const auto& value) {
        (reflection.*(field->is_repeated() ? add : set))(&message, field, value);
    };
    using R = pb::Reflection;
    const std::int64_t large = (std::int64_t{1} << 40) + ++counter;
    switch (field->cpp_type()) {
        case pb::FieldDescriptor::CPPTYPE_BOOL: return put(&R::SetBool, &R::AddBool, true);
        case pb::FieldDescriptor::CPPTYPE_UINT32: return put(&R::SetUInt32, &R::AddUInt32, counter);
        case pb::FieldDescriptor::CPPTYPE_UINT64: return put(&R::SetUInt64, &R::AddUInt64, large);
        case pb::FieldDescriptor::CPPTYPE_INT64: return put(&R::SetInt64, &R::AddInt64, -large);
        case pb::FieldDescriptor::CPPTYPE_DOUBLE: return put(&R::SetDouble, &R::AddDouble, counter / 3.0);
        case pb::FieldDescriptor::CPPTYPE_ENUM: return put(&R::SetEnumValue, &R::AddEnumValue, counter);
        case pb::FieldDescriptor::CPPTYPE_STRING:
            return put(&R::SetString, &R::AddString, std::to_string(counter));
        case pb::FieldDescriptor::CPPTYPE_MESSAGE:
            return set_every_field(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                                        : *reflection.MutableMessage(&message, field),
                                   counter, field->message_type() == message.GetDescriptor());
        default: FAIL() << field->full_name() << " is of a type that the client cannot read";
    }
}

/// Of a oneof, it sets the alternative whose turn it is.
void set_every_field(pb::Message& message, int& counter, bool is_inner) {
    const int turn = counter;
    for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
        const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
        if (is_inner && field->message_type() == message.GetDescriptor()) continue;
        const pb::OneofDescriptor* oneof = field->containing_oneof();
        if (oneof != nullptr && field->index_in_oneof() != turn % oneof->field_count()) continue;
        for (int count = field->is_repeated() ? 2 : 1; count > 0; --count) add_value(message, field, counter);
    }
}

template <class Ours, class Theirs>
void expect_every_field_survives() {
    for (int start = 0; start < 18; ++start) {
        Theirs full;
        int counter = start;
        set_every_field(full, counter);
        const Ours ours = wire::deserialize<Ours>(full.SerializeAsString()).value();
        EXPECT_EQ(canonical(parse<Theirs>(wire::serialize(ours)).value()), canonical(full));
    }
}

TEST(Wire, KnowsEveryFieldOfTheProtoFiles) {
    expect_every_field_survives<wire::ServerMessage, v1::ServerMessage>();
    expect_every_field_survives<wire::ClientMessage, v1::ClientMessage>();
}

TEST(Wire, MergesMessagesThatAreJoinedEndToEnd) {
    v1::ServerMessage shared;
    shared.mutable_snapshot()->set_frame(std::uint64_t{1} << 40U);
    shared.mutable_snapshot()->add_events()->mutable_values()->add_numbers(-3);
    v1::ServerMessage own;
    own.mutable_snapshot()->add_events()->set_kind(1);
    own.mutable_snapshot()->mutable_personal()->add_owned()->add_numbers(0.1);

    const auto snapshot =
        std::get<wire::Snapshot>(wire::decode(shared.SerializeAsString() + own.SerializeAsString()).value());
    EXPECT_EQ(snapshot.frame, Frame{1} << 40);
    ASSERT_EQ(snapshot.events.size(), 2);
    EXPECT_THAT(snapshot.events[0].values.numbers, ElementsAre(-3));
    EXPECT_EQ(snapshot.events[1].kind, 1);
    EXPECT_THAT(snapshot.personal.owned.at(0).numbers, ElementsAre(0.1));
}

TEST(Wire, RefusesAMessageThatIsCutShortAnywhere) {
    v1::ServerMessage message;
    int counter = 1;
    set_every_field(message, counter);
    const std::string bytes = message.SerializeAsString();
    for (std::size_t length = 1; length < bytes.size(); ++length)
        EXPECT_FALSE(wire::decode(std::string_view{bytes}.substr(0, length))) << length << " bytes";
}

TEST(Wire, RefusesMessagesNestedDeeperThanLibprotobufAllows) {
    v1::ServerMessage message;
    v1::Property* innermost = message.mutable_welcome()->mutable_schema()->add_room();
    for (int depth = 4; depth < 110; ++depth) {
        innermost = innermost->add_fields();
        const std::string bytes = message.SerializeAsString();
        EXPECT_EQ(wire::decode(bytes).has_value(), parse<v1::ServerMessage>(bytes).has_value()) << depth;
    }
    EXPECT_FALSE(wire::decode(message.SerializeAsString()));
}

TEST(Wire, SkipsTheFieldsAndMessagesOfALaterVersion) {
    v1::ServerMessage later;
    pb::UnknownFieldSet& unknown = *later.GetReflection()->MutableUnknownFields(&later);
    unknown.AddVarint(90, 300);
    unknown.AddFixed32(91, 1);
    unknown.AddFixed64(92, 2);
    unknown.AddLengthDelimited(93, "news");
    EXPECT_TRUE(std::holds_alternative<std::monostate>(wire::decode(later.SerializeAsString()).value()));

    later.mutable_pong()->set_ping(7);
    EXPECT_EQ(std::get<wire::Pong>(wire::decode(later.SerializeAsString()).value()).ping, 7);
}

}  // namespace
}  // namespace tickwire::testing
