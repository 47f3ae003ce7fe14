#include "tests/support/virtual_client.hpp"

namespace tickwire::testing {

VirtualClient::VirtualClient(Agenda& agenda, Dial dial, ClientOptions options, Link link)
    : agenda_(agenda),
      dial_(std::move(dial)),
      link_(link),
      core_(std::move(options)),
      scene_(&core_.sample(agenda.now())) {
    draw();
}

const Entity& VirtualClient::avatar() const {
    const Entity* entity = scene().find(core_.avatar());
    if (entity == nullptr) misuse("the avatar is not drawn");
    return *entity;
}

void VirtualClient::cut(Duration duration) {
    offline_until_ = agenda_.now() + duration;
    socket().reset();
}

void VirtualClient::flush() {
    while (const auto command = core_.poll(agenda_.now())) {
        std::visit([this](const auto& what) { carry_out(what); }, *command);
    }
}

void VirtualClient::draw() {
    agenda_.at(agenda_.now() + from_seconds(1.0 / frames_per_second), [this] { draw(); });
    if (is_hidden) return;
    scene_ = &core_.sample(agenda_.now());
    if (on_draw) on_draw(*scene_);
    flush();
}

void VirtualClient::carry_out(const ClientCore::Connect&) {
    ++attempts_;
    Gateway* gateway = agenda_.now() < offline_until_ ? nullptr : dial_();
    gateway_ = gateway;
    if (gateway == nullptr) {
        core_.handle_close({CloseCode::lost, "the network is down"}, agenda_.now());
        return;
    }
    VirtualSocket& opened = sockets_.emplace_back(agenda_, *gateway, link_);
    opened.on_message = [this](const std::string& bytes) {
        core_.handle_message(bytes, agenda_.now());
        flush();
    };
    opened.on_close = [this](const Closure& closure) {
        core_.handle_close(closure, agenda_.now());
        flush();
    };
    core_.handle_open(agenda_.now());
}

void VirtualClient::carry_out(const ClientCore::Send& send) {
    socket().write(send.bytes);
}

void VirtualClient::carry_out(const ClientCore::Disconnect& disconnect) {
    socket().hang_up(disconnect.closure.code);
}

}  // namespace tickwire::testing
