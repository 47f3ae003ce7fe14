// What an engine would supply: a clock, a WebSocket, and a way to report errors.
#pragma once

#include <tickwire/tickwire.h>

/// Prints the message, and exits.
void die(const char* message);
/// Dies if a call has failed.
void check(tickwire_result result);

int64_t now_us(void);

/// The host's name must outlive the socket.
void socket_start(tickwire_connection connection, const char* host, int port);
/// Carries out the connection's commands, and tells it what arrives, for this long.
void socket_serve(int64_t duration_us);
/// Call it after leaving. It waits for the socket to close.
void socket_finish(void);
