#pragma once

#include "services/gateway/tcp/read_poller.hpp"
#include "services/gateway/tcp/send_batch.hpp"
#include "services/gateway/websocket/message_reader.hpp"

namespace tickwire {

/// What a thread's WebSockets read and write through. The pollers own the connections.
struct WebSocketIo {
    WebSocketIo(const Executor& executor, bool may_use_io_uring)
        : sockets(may_use_io_uring),
          sends(executor, sockets),
          parsers(executor),
          client_poller(executor, sockets, {}),
          trusted_poller(executor, sockets, {.read_bytes = 65'536, .pauses = false}) {}

    SocketIo sockets;
    SendBatch sends;
    ParserPool parsers;
    ReadPoller client_poller;
    /// For hosts and the console. A host's messages are large, and a snapshot waits for each.
    ReadPoller trusted_poller;
};

}  // namespace tickwire
