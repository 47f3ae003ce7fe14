// Makes a `Prediction` of the caller's callbacks. World prediction runs them as a Game, in the same world as
// a C++ client's, which gives them the server's ids and random numbers.

#include "clients/c/client/client.hpp"
#include "clients/c/client/world.hpp"
#include "clients/rules/game_rules.hpp"

namespace tickwire::capi {
namespace {

constexpr Duration longest_ease = std::chrono::seconds{10};
constexpr std::size_t max_saved_bytes = std::size_t{64} * 1024 * 1024;

/// The time in which the caller's code runs, and may use what it is lent.
template <class Set>
class Callback {
public:
    explicit Callback(Loan<Set>& loan) : loan_(loan) {}
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;
    ~Callback() { loan_.renew(); }

    /// Returns what `lend` makes of the set, which is then unlocked for the caller's code.
    [[nodiscard]] auto lend(const auto& lend) const { return lend(*loan_.renew()); }

private:
    Loan<Set>& loan_;
    CallbackScope scope_;
};

std::string failure_of(const char* callback) {
    return std::string{"the callback '"} + callback + "' returned false";
}

/// What the parts of one `Prediction` share. The client owns them all.
struct Callbacks {
    Callbacks(ClientObject& of, const tickwire_prediction& prediction) : client(of), given(prediction) {}

    void note_failure(const std::string& message) const {
        if (client.prediction_error.empty()) client.prediction_error = message;
    }

    void step(Entity& avatar, const Record& input, StepInfo step) {
        const tickwire_step_info info{step.seconds, step.frame, step.is_replay};
        if (run_step(avatar, input, info)) return;
        note_failure(failure_of("step"));
        // The core discards a step that yields another entity.
        avatar = {};
    }

    bool run_step(Entity& avatar, const Record& input, const tickwire_step_info& info) {
        const Callback callback{records};
        const auto [stepped, held] = callback.lend(
            [&](RecordSet& set) { return std::pair{set.lend_writable(avatar), set.lend(input)}; });
        return given.step(given.context, &stepped, &held, &info);
    }

    void report(const Misprediction& found) {
        const Callback callback{records};
        const tickwire_misprediction lent = callback.lend([&](RecordSet& set) {
            const auto lend_side = [&](const std::optional<Record>& side) {
                tickwire_values values = side ? set.lend(*side) : tickwire_values{};
                if (side) values.id = found.entity;
                return values;
            };
            return tickwire_misprediction{found.frame, found.entity, found.property.c_str(),
                                          lend_side(found.predicted), lend_side(found.actual)};
        });
        given.on_misprediction(given.context, &lent);
    }

    ClientObject& client;
    tickwire_prediction given;
    Loan<> records;
    Loan<WorldRecords> world_records;
};

/// Throws when a callback fails, as a C++ Game would.
class CallbackGame final : public Game {
public:
    CallbackGame(World& world, std::shared_ptr<Callbacks> callbacks)
        : callbacks_(std::move(callbacks)), world_(world, callbacks_->client.core().room()->schema) {
        call("create", rules().create);
    }

    void apply_input(Player& player, const Record& input) override {
        const Callback callback{callbacks_->records};
        const tickwire_values held = callback.lend([&](RecordSet& set) { return set.lend(input); });
        tickwire_player seated{player.id, player.avatar};
        call("apply_input", rules().apply_input, &seated, &held);
        player.avatar = seated.avatar;
    }

    void tick() override { call("tick", rules().tick); }
    void load_physics() override { call("load_physics", rules().load_physics); }

    [[nodiscard]] std::any save_physics() override {
        if (rules().save_physics == nullptr) return {};
        tickwire_blob saved{};
        call("save_physics", rules().save_physics, &saved);
        const std::span bytes = array_of(saved.data, saved.size, max_saved_bytes, "the saved physics");
        return std::string{bytes.begin(), bytes.end()};
    }

    void restore_physics(const std::any& saved) override {
        const tickwire_blob bytes = blob_of(std::any_cast<const std::string&>(saved));
        call("restore_physics", rules().restore_physics, &bytes);
    }

private:
    [[nodiscard]] const tickwire_rules& rules() const { return callbacks_->given.rules; }

    void call(const char* name, auto* function, auto... arguments) {
        if (function == nullptr) return;
        const Callback callback{callbacks_->world_records};
        const tickwire_world world = callback.lend([&](WorldRecords& set) { return set.open(world_); });
        if (!function(callbacks_->given.context, world, arguments...))
            throw std::runtime_error{failure_of(name)};
    }

    std::shared_ptr<Callbacks> callbacks_;
    DescribedWorld world_;
};

bool has_any(const tickwire_rules& rules) {
    return rules.create || rules.apply_input || rules.tick || rules.load_physics || rules.save_physics ||
           rules.restore_physics;
}

std::shared_ptr<GameSource> source_of(const std::shared_ptr<Callbacks>& callbacks) {
    const auto create_game = [callbacks](World& world) {
        return std::make_unique<CallbackGame>(world, callbacks);
    };
    const auto on_failure = [callbacks](const std::exception_ptr& failure) {
        try {
            std::rethrow_exception(failure);
        } catch (const std::exception& error) {
            callbacks->note_failure(error.what());
        }
    };
    return std::make_shared<GameSource>(create_game, on_failure);
}

Prediction prediction_of(ClientObject& client, const tickwire_prediction& given) {
    if (given.step != nullptr && has_any(given.rules))
        fail(TICKWIRE_ERROR_ARGUMENT, "a prediction has a step or rules, and not both");
    Prediction prediction{.reconcile = given.reconcile,
                          .ease = duration_of(given.ease_us, longest_ease, "ease_us")};
    const auto callbacks = std::make_shared<Callbacks>(client, given);
    if (given.step != nullptr) prediction.step = std::bind_front(&Callbacks::step, callbacks);
    if (has_any(given.rules)) prediction.world = source_of(callbacks);
    if (given.on_misprediction != nullptr)
        prediction.on_misprediction = std::bind_front(&Callbacks::report, callbacks);
    return prediction;
}

}  // namespace

extern "C" {

tickwire_prediction tickwire_prediction_defaults() {
    const Prediction defaults;
    return {.ease_us = defaults.ease.count(), .reconcile = defaults.reconcile};
}

tickwire_result tickwire_client_set_prediction(tickwire_client client,
                                               const tickwire_prediction* prediction) {
    return guard([&] {
        const auto self = lock(client);
        self->core().set_prediction(prediction_of(*self, required(prediction, "prediction")));
    });
}

}  // extern "C"
}  // namespace tickwire::capi
