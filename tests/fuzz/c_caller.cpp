#include "tests/fuzz/c_caller.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickwire::fuzz {

void CCaller::run() {
    create_client();
    set_prediction();
    while (!bytes_.empty()) call_any();
    for (const std::uint64_t id : clients_) succeeds(tickwire_client_destroy({id}));
    for (const std::uint64_t id : interpolators_) succeeds(tickwire_interpolator_destroy({id}));
    for (const std::uint64_t id : own_records_) succeeds(tickwire_record_destroy({id}));
    tickwire_values values{};
    for (const std::uint64_t id : lent_records_)
        require(!succeeds(tickwire_record_values({id}, &values)), "nothing is lent once its lender is gone");
}

unsigned CCaller::byte() {
    if (bytes_.empty()) return 0;
    const auto first = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return first;
}

template <class T>
T CCaller::pick(const std::vector<T>& all) {
    const unsigned choice = byte();
    return all.empty() ? T{} : all[all.size() - 1 - (choice < 128 ? 0 : choice % 32 % all.size())];
}

std::uint64_t CCaller::handle(const std::vector<std::uint64_t>& suitable) {
    const std::array others{&clients_, &interpolators_, &own_records_, &lent_records_, &worlds_};
    const unsigned choice = byte();
    return pick(choice < others.size() ? *others.at(choice) : suitable);
}

const char* CCaller::path_in(tickwire_record of) {
    tickwire_values values{};
    if (!succeeds(tickwire_record_values(of, &values)) || values.kind->property_count == 0) return "fire";
    const tickwire_property* property = &values.kind->properties[byte() % values.kind->property_count];
    while (property->type == TICKWIRE_TYPE_STRUCT && byte() > 16)
        property = &property->fields[byte() % property->field_count];
    note(property->item_kind);
    return maybe(*property->path);
}

std::int32_t CCaller::index() {
    return std::array{0, 0, 0, 1, 1, 2, 2, 3, 4, -1, INT32_MAX, INT32_MIN}.at(byte() % 12);
}

std::int64_t CCaller::integer() {
    return std::array<std::int64_t, 8>{0, 1, 2, -1, 50'000, INT64_C(1) << 52, INT64_MAX, INT64_MIN}.at(
        byte() % 8);
}

double CCaller::number() {
    return std::array{0.0, 1.0, -0.5, 3.0, 40.0, 1e100, -1e300, std::nan("")}.at(byte() % 8);
}

tickwire_smoothing CCaller::smoothing() {
    tickwire_smoothing settings = tickwire_smoothing_defaults();
    settings.method = static_cast<tickwire_method>(byte() % 7);
    if (byte() % 4 == 0) settings.delay_us = integer();
    if (byte() % 8 == 0) settings.max_slew = number();
    return settings;
}

bool CCaller::succeeds(tickwire_result result) {
    require(result != TICKWIRE_ERROR_INTERNAL, tickwire_last_error());
    require(result == TICKWIRE_OK || *tickwire_last_error() != '\0', "a failure has a message");
    return result == TICKWIRE_OK;
}

void CCaller::note(const tickwire_kind* kind) {
    if (kind != nullptr && std::ranges::count(kinds_, kind) == 0) kinds_.push_back(kind);
}

void CCaller::note(const tickwire_values* all, std::int32_t length) {
    for (const tickwire_values& values : std::span{all, static_cast<std::size_t>(length)}) {
        if (values.kind == nullptr) continue;
        for (std::int32_t i = 0; i < values.kind->number_count; ++i)
            require(std::isfinite(values.numbers[i]), "what is lent is finite");
        for (std::int32_t i = 0; i < values.kind->blob_count; ++i) {
            const tickwire_blob blob = values.blobs[i];
            require(blob.data == nullptr || blob.data[blob.size] == '\0', "a zero follows a string");
        }
        lent_records_.push_back(values.record.id);
        entity_ids_.push_back(values.id);
    }
}

void CCaller::note(const tickwire_scene& scene) {
    note(&scene.room, 1);
    note(scene.despawned, scene.despawned_count);
    note(scene.left_view, scene.left_view_count);
    note(scene.events, scene.event_count);
    note(scene.entities, scene.entity_count);
}

void CCaller::call_any() {
    constexpr std::array calls{&CCaller::run_frame,   &CCaller::run_frame,        &CCaller::call_record,
                               &CCaller::call_record, &CCaller::call_client,      &CCaller::call_owned,
                               &CCaller::call_world,  &CCaller::call_interpolator};
    (this->*calls.at(byte() % calls.size()))();
}

void CCaller::call_record() {
    const tickwire_record of = record();
    const char* path = path_in(of);
    std::array numbers{number(), number(), 0.0, 1.0};
    tickwire_record created{};
    tickwire_blob blob{};
    std::int64_t wide = 0;
    std::int32_t narrow = 0;
    switch (byte() % 18) {
        case 0: succeeds(tickwire_record_destroy(of)); break;
        case 1: succeeds(tickwire_record_copy(of, record())); break;
        case 2: succeeds(tickwire_record_get_numbers(of, path, maybe(numbers[0]), index())); break;
        case 3: succeeds(tickwire_record_set_numbers(of, path, maybe(numbers[0]), index())); break;
        case 4: succeeds(tickwire_record_get_integer(of, path, maybe(wide))); break;
        case 5: succeeds(tickwire_record_set_integer(of, path, integer())); break;
        case 6: succeeds(tickwire_record_get_text(of, path, maybe(blob))); break;
        case 7: succeeds(tickwire_record_set_text(of, path, "fine", std::min(index(), 4))); break;
        case 8: succeeds(tickwire_record_count_items(of, path, maybe(narrow))); break;
        case 9: succeeds(tickwire_record_get_item(of, path, index(), record())); break;
        case 10: succeeds(tickwire_record_set_item(of, path, index(), record())); break;
        case 11: succeeds(tickwire_record_add_item(of, path, record())); break;
        case 12: succeeds(tickwire_record_erase_items(of, path, index(), index())); break;
        case 13:
            succeeds(tickwire_record_find_key(of, path, "fine", std::min(index(), 4), maybe(narrow)));
            break;
        case 14: succeeds(tickwire_record_teleport(of)); break;
        default:
            if (succeeds(tickwire_record_create(pick(kinds_), maybe(created))))
                own_records_.push_back(created.id);
    }
}

void CCaller::create_client() {
    tickwire_client_options options = tickwire_client_options_defaults();
    options.game = "any";
    options.spectator = byte() == 255;
    tickwire_client client{};
    if (succeeds(tickwire_client_create(maybe(options), &client))) clients_.push_back(client.id);
}

void CCaller::run_frame() {
    const tickwire_client client{clients_.empty() ? 0 : clients_.back()};
    const tickwire_connection connection = tickwire_client_connection(client);
    now_us_ += byte() == 255 ? std::clamp<std::int64_t>(integer(), -now_us_, INT64_C(1) << 50) : 25'000;
    tickwire_command command{};
    while (succeeds(tickwire_connection_poll(connection, now_us_, &command)) &&
           command.type != TICKWIRE_COMMAND_NONE) {
        if (command.type != TICKWIRE_COMMAND_CONNECT) continue;
        succeeds(tickwire_connection_handle_open(connection, now_us_));
        next_message_ = 0;
    }
    if (next_message_ < messages_.size() && byte() % 2 == 0) {
        const std::string& message = messages_[next_message_++];
        succeeds(tickwire_connection_handle_message(connection, message.data(),
                                                    static_cast<std::int32_t>(message.size()), now_us_));
    }
    tickwire_scene scene{};
    if (succeeds(tickwire_client_sample(client, now_us_, &scene))) note(scene);
    tickwire_room_info room{};
    if (!succeeds(tickwire_client_room(client, &room))) return;
    for (const tickwire_kinds kinds : {{&room.input, 1}, room.requests, room.events, room.entities})
        std::for_each_n(kinds.items, kinds.count, [this](const tickwire_kind* kind) { note(kind); });
}

void CCaller::call_client() {
    const tickwire_client client{handle(clients_)};
    const tickwire_smoothing settings = smoothing();
    tickwire_network network = tickwire_network_defaults();
    tickwire_client_status status{};
    tickwire_client_stats stats{};
    const tickwire_news* news = nullptr;
    const tickwire_outcome* outcomes = nullptr;
    const char* seat = nullptr;
    std::uint32_t request = 0;
    std::int32_t length = 0;
    const unsigned choice = byte();
    // The calls that end a connection are rare, so that most sequences get far.
    switch (choice < 250 ? choice % 13 : choice) {
        case 0: succeeds(tickwire_client_set_input(client, record())); break;
        case 1: succeeds(tickwire_client_press(client, path_in(record()))); break;
        case 2: succeeds(tickwire_client_send(client, record())); break;
        case 3:
            succeeds(tickwire_client_request(client, record(), integer(), now_us_, maybe(request)));
            break;
        case 4: succeeds(tickwire_client_take_outcomes(client, maybe(outcomes), &length)); break;
        case 5: succeeds(tickwire_client_take_news(client, maybe(news), &length)); break;
        case 6: succeeds(tickwire_client_listen(client, byte() > 64, byte() > 64)); break;
        case 7: succeeds(tickwire_client_set_smoothing(client, maybe(settings), nullptr, index())); break;
        case 8: succeeds(tickwire_client_set_camera(client, number(), number())); break;
        case 9:
            network.latency_us = integer();
            succeeds(tickwire_client_set_network(client, maybe(network)));
            break;
        case 10: set_prediction(); break;
        case 11: succeeds(tickwire_client_seat(client, maybe(seat))); break;
        case 12:
            succeeds(tickwire_client_get_status(client, maybe(status)));
            succeeds(tickwire_client_get_stats(client, maybe(stats)));
            break;
        case 250: succeeds(tickwire_client_leave(client)); break;
        case 251: succeeds(tickwire_client_leave_at_once(client, now_us_)); break;
        case 252: succeeds(tickwire_client_suspend(client)); break;
        case 253: succeeds(tickwire_connection_handle_close({client.id}, 1006, nullptr, now_us_)); break;
        case 254: succeeds(tickwire_client_destroy(client)); break;
        default: create_client();
    }
    for (std::int32_t i = 0; i < length; ++i) note(news != nullptr ? &news[i].values : &outcomes[i].reply, 1);
}

void CCaller::call_owned() {
    tickwire_owned owned = pick(owned_);
    const tickwire_upload_options options = tickwire_upload_options_defaults();
    std::uint64_t id = 0;
    switch (byte() % 6) {
        case 0: succeeds(tickwire_owned_get(owned, record())); break;
        case 1: succeeds(tickwire_owned_set(owned, record(), now_us_)); break;
        case 2: succeeds(tickwire_owned_teleport(owned, record(), now_us_)); break;
        case 3: succeeds(tickwire_owned_id(owned, maybe(id))); break;
        case 4: succeeds(tickwire_owned_despawn(owned)); break;
        default:
            if (succeeds(
                    tickwire_client_spawn({handle(clients_)}, record(), maybe(options), now_us_, &owned)))
                owned_.push_back(owned);
    }
}

void CCaller::set_prediction() {
    static constexpr auto back = [](void* self, tickwire_world world, const tickwire_values* lent = nullptr) {
        return static_cast<CCaller*>(self)->call_back(world, lent);
    };
    tickwire_prediction prediction = tickwire_prediction_defaults();
    prediction.context = this;
    const unsigned choice = byte();
    if (choice % 2 == 0) {
        prediction.step = [](void* self, auto* avatar, auto*, auto*) { return back(self, {}, avatar); };
    } else {
        tickwire_rules& rules = prediction.rules;
        rules.create = rules.tick =
            rules.load_physics = [](void* self, auto world) { return back(self, world); };
        rules.apply_input = [](void* self, auto world, auto*, auto* input) {
            return back(self, world, input);
        };
        rules.save_physics = [](void* self, auto world, auto*) { return back(self, world); };
        rules.restore_physics = [](void* self, auto world, auto*) { return back(self, world); };
        prediction.on_misprediction = [](void* self, auto* found) { back(self, {}, &found->actual); };
    }
    succeeds(tickwire_client_set_prediction({handle(clients_)}, maybe(prediction)));
}

bool CCaller::call_back(tickwire_world world, const tickwire_values* lent) {
    if (world.id != 0) worlds_.push_back(world.id);
    if (lent != nullptr) note(lent, 1);
    if (world.id != 0 && byte() % 4 == 1) call_world();
    while (byte() % 4 == 1) call_any();
    return byte() != 255;
}

void CCaller::call_world() {
    const tickwire_world world{handle(worlds_)};
    tickwire_world_info info{};
    tickwire_values entity{};
    const tickwire_values* entities = nullptr;
    std::int32_t length = 0;
    double drawn = 0;
    switch (byte() % 7) {
        case 0: succeeds(tickwire_world_get_info(world, maybe(info))); break;
        case 1:
            succeeds(tickwire_world_entities(world, byte() % 2 ? pick(kinds_) : nullptr, &entities, &length));
            break;
        case 2: succeeds(tickwire_world_find(world, pick(entity_ids_), maybe(entity))); break;
        case 3: succeeds(tickwire_world_spawn(world, pick(kinds_), maybe(entity))); break;
        case 4: succeeds(tickwire_world_despawn(world, pick(entity_ids_))); break;
        case 5: succeeds(tickwire_world_send(world, byte() % 3, record())); break;
        default: succeeds(tickwire_world_random(world, maybe(drawn)));
    }
    note(&info.room, 1);
    note(&entity, 1);
    note(entities, length);
}

void CCaller::call_interpolator() {
    tickwire_interpolator interpolator{handle(interpolators_)};
    tickwire_interpolator_options options = tickwire_interpolator_options_defaults();
    const tickwire_kind* kind = pick(kinds_);
    options.entities = {&kind, 1};
    options.smoothing = smoothing();
    const tickwire_values entity{.record = record(), .id = byte() % 3};
    const tickwire_state state{
        .frame = byte() < 8 ? integer() : now_us_ / 16'667, .entities = &entity, .entity_count = 1};
    tickwire_scene scene{};
    switch (byte() % 8) {
        case 0:
            if (succeeds(tickwire_interpolator_create(maybe(options), &interpolator)))
                interpolators_.push_back(interpolator.id);
            break;
        case 1: succeeds(tickwire_interpolator_destroy(interpolator)); break;
        case 2: succeeds(tickwire_interpolator_reset(interpolator)); break;
        case 3:
            succeeds(tickwire_interpolator_set_smoothing(interpolator, &options.smoothing, nullptr, 0));
            break;
        case 4:
        case 5: succeeds(tickwire_interpolator_push(interpolator, maybe(state), now_us_)); break;
        default:
            if (succeeds(tickwire_interpolator_sample(interpolator, now_us_, maybe(scene)))) note(scene);
    }
}

}  // namespace tickwire::fuzz
