// A back end's request, as its method, path, query and body on a line each, while a room is played.

#include "services/gateway/backend/back_end.hpp"

#include "tests/fuzz/menagerie.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/fuzz/traffic.hpp"

namespace tickwire::fuzz {
namespace {

std::string_view take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line;
}

void run_back_end(std::string_view input) {
    const std::string_view method = take_line(input);
    const std::string path = std::string{BackEnd::root}.append(take_line(input));
    const std::string_view query = take_line(input);
    if (!BackEnd::serves(path)) return;

    GameDefinition game = menagerie(false);
    game.name = "zoo";
    testing::Match match = brief_match(game);
    join(match, {.game = game.name});
    BackEnd api{
        match.gateway().commands(), match.gateway().directory().catalog(),
        [](std::string_view) -> TokenResult { return VerifiedToken{.role = VerifiedToken::Role::backend}; }};
    int responses = 0;
    api.handle(
        {method, path, query, "", input},
        [&](const HttpResponse& response) {
            ++responses;
            require(response.status != HttpStatus::service_unavailable, "no request harms a room");
        },
        match.now());
    match.run_for(std::chrono::milliseconds{300});
    require(responses == 1, "each request gets one response");
}

Inputs back_end_seeds() {
    return {"GET\n\ngame=zoo&limit=5&filter.mode=duel\n",
            "POST\n/zoo\n\n{\"options\":{\"map\":\"ice\"},\"unlisted\":true,\"waitMs\":100,\"seats\":[{}]}",
            "PUT\n/zoo/den\n\n{\"openToQuickJoin\":true,\"locked\":true}",
            "POST\n/zoo/zoo/seats\n\n{\"seats\":[{\"sub\":\"ann\",\"groups\":[\"red\"],\"expiresInMs\":50}]}",
            "POST\n/zoo/zoo/seats\n\n{\"seats\":[{\"reservation\":\"0123456789abcdef\"}]}",
            "PATCH\n/zoo/zoo\n\n{\"locked\":false}",
            "DELETE\n/zoo/zoo\n\n{\"reason\":\"time\"}"};
}

}  // namespace

const Target back_end{"back_end", back_end_seeds, run_back_end, false};

}  // namespace tickwire::fuzz
