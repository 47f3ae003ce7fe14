// The C++ game of requests and timers in docs/turn-based.md.

#include "tests/integration/native/auction.hpp"

namespace tickwire::auction {
namespace {

using namespace std::chrono_literals;

constexpr Field<int> price{"price"};
constexpr Field<bool> won{"won"};
const RequestKind bid{.args = {"bid", {price}}, .reply = {won}};

class Auction : public Game {
public:
    explicit Auction(World& world) : world_(world) {}

    void handle_request(Player& /*player*/, Request request) override {
        const int highest = world_.room().get(price);
        if (request.args.get(price) <= highest)
            return request.fail("bid more than " + std::to_string(highest));
        world_.room().set(price, request.args.get(price));
        answer_leader(false);
        leader_ = request;
        world_.set_timer("hammer", 2s);
    }

    void handle_timer(const std::string& /*name*/, const Record& /*data*/) override {
        answer_leader(true);
        world_.close("sold");
    }

private:
    void answer_leader(bool has_won) {
        Record reply{bid.reply};
        reply.set(won, has_won);
        if (leader_) leader_->reply(reply);
    }

    World& world_;
    std::optional<Request> leader_;
};

const GameDefinition auction{
    .name = "auction",
    .schema = {.room = {price}, .requests = {bid}},
    .create = [](World& world) { return std::make_unique<Auction>(world); },
    .rates = Rates{.tick_rate = 10, .send_every = 1},
};

}  // namespace

GameDefinition definition() {
    return auction;
}

}  // namespace tickwire::auction
