#pragma once

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tickwire {

/// TCP_NODELAY as the kernel has it, for each of this process's IPv4 connections to the port.
inline std::vector<bool> no_delay_of_connections_to(std::uint16_t port) {
    std::vector<bool> options;
    for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/fd"}) {
        const int descriptor = std::stoi(entry.path().filename());
        sockaddr_in peer{};
        socklen_t size = sizeof peer;
        if (::getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &size) != 0) continue;
        if (peer.sin_family != AF_INET || ntohs(peer.sin_port) != port) continue;
        int is_on = 0;
        size = sizeof is_on;
        ::getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &is_on, &size);
        options.push_back(is_on != 0);
    }
    return options;
}

}  // namespace tickwire
