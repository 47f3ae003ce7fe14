#include <tickwire/client.hpp>

#include <iostream>
#include <thread>

int main(int argc, char** argv) {
    constexpr tickwire::Field<tickwire::Vec2> position{"position"};
    tickwire::Client client{argc > 1 ? argv[1] : "ws://127.0.0.1:8080", {.game = "starter"}};

    while (client.state() != tickwire::ConnectionState::closed) {
        if (const tickwire::Entity* self = client.sample().find(client.avatar())) {
            std::cout << "I am at " << self->get(position).x << ", " << self->get(position).y << '\n';
            return 0;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{16});
    }
    std::cerr << client.closure().reason << '\n';
    return 1;
}
