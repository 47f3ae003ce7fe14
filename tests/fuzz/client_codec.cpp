// The client's own protobuf reader and writer, against libprotobuf.

#include "clients/core/wire/serialization.hpp"
#include "proto/mapping/mapping.hpp"
#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"
#include "tests/support/canonical.hpp"

namespace tickwire::fuzz {
namespace {

template <class Ours, class Theirs>
void require_agreement(std::string_view bytes) {
    const std::optional<Ours> ours = wire::deserialize<Ours>(bytes);
    const std::optional<Theirs> theirs = parse<Theirs>(bytes);
    // libprotobuf is the stricter of the two: it checks UTF-8, and the fields that only it knows.
    if (!theirs) return;
    require(ours || testing::may_have_group(*theirs), "what libprotobuf reads, the client reads");
    if (!ours) return;
    const std::optional<Theirs> rewritten = parse<Theirs>(wire::serialize(*ours));
    require(rewritten.has_value(), "what the client writes, libprotobuf reads");
    require(testing::canonical(*rewritten) == testing::canonical(*theirs), "both read the same values");
}

/// Without its first alternative, a ClientMessage with no body would be read as an empty Join.
using AnyClientMessage = std::variant<std::monostate, wire::Join, wire::Update>;

void run_client_codec(std::string_view input) {
    require_agreement<wire::ServerMessage, v1::ServerMessage>(input);
    require_agreement<AnyClientMessage, v1::ClientMessage>(input);
}

Inputs client_codec_seeds() {
    testing::Match match = brief_match(menagerie(true));
    const Traffic traffic = record_traffic(match, {.game = "menagerie", .join_options = {{"name", "red"}}});
    Inputs inputs;
    for (const Script* script : {&traffic.from_client, &traffic.from_server}) {
        for (const Script::Step& step : script->steps) {
            if (const auto* message = std::get_if<std::string>(&step)) inputs.push_back(*message);
        }
    }
    return inputs;
}

}  // namespace

const Target client_codec{"client_codec", client_codec_seeds, run_client_codec};

}  // namespace tickwire::fuzz
