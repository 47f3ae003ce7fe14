// Serves one tickwire_connection with libwebsockets.
#include "socket.h"

#include <libwebsockets.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { close_code_lost = 1006, max_message_bytes = 16 * 1024 * 1024, max_sent_bytes = 64 * 1024 };

static tickwire_connection connection;
static struct lws_client_connect_info target;
/// Null while there is no socket.
static struct lws* websocket;
/// The last that was polled. A send or a disconnect stays here until the socket is writable.
static tickwire_command command;
static char message[max_message_bytes];
static size_t message_size;

void die(const char* text) {
    fprintf(stderr, "%s\n", text);
    exit(EXIT_FAILURE);
}

void check(tickwire_result result) {
    if (result != TICKWIRE_OK) die(tickwire_last_error());
}

int64_t now_us(void) {
    return lws_now_usecs();
}

static void handle_close(int code, const char* reason) {
    websocket = NULL;
    command.type = TICKWIRE_COMMAND_NONE;
    check(tickwire_connection_handle_close(connection, code, reason, now_us()));
}

static void handle_close_frame(const unsigned char* payload, size_t size) {
    char reason[124] = "";
    if (size > 2) snprintf(reason, sizeof reason, "%.*s", (int)size - 2, (const char*)payload + 2);
    handle_close(size < 2 ? close_code_lost : payload[0] << 8 | payload[1], reason);
}

/// Returns false to close the socket, as does the next.
static bool handle_fragment(const void* data, size_t size) {
    if (size > sizeof message - message_size) return false;
    memcpy(message + message_size, data, size);
    message_size += size;
    if (!lws_is_final_fragment(websocket)) return true;
    check(tickwire_connection_handle_message(connection, message, (int32_t)message_size, now_us()));
    message_size = 0;
    return true;
}

static bool handle_writable(void) {
    static unsigned char buffer[LWS_PRE + max_sent_bytes];
    const tickwire_command_type type = command.type;
    command.type = TICKWIRE_COMMAND_NONE;
    if (type == TICKWIRE_COMMAND_DISCONNECT) {
        lws_close_reason(websocket, (enum lws_close_status)command.close_code, NULL, 0);
        websocket = NULL;
        return false;
    }
    if (type != TICKWIRE_COMMAND_SEND) return true;
    if (command.data.size > max_sent_bytes) return false;
    memcpy(buffer + LWS_PRE, command.data.data, (size_t)command.data.size);
    return lws_write(websocket, buffer + LWS_PRE, (size_t)command.data.size, LWS_WRITE_BINARY) >= 0;
}

static int handle(struct lws* source, enum lws_callback_reasons reason, void* user, void* data, size_t size) {
    (void)user;
    if (source != websocket) return 0;
    switch (reason) {
        case LWS_CALLBACK_CLIENT_ESTABLISHED:
            message_size = 0;
            check(tickwire_connection_handle_open(connection, now_us()));
            return 0;
        case LWS_CALLBACK_CLIENT_RECEIVE: return handle_fragment(data, size) ? 0 : -1;
        case LWS_CALLBACK_CLIENT_WRITEABLE: return handle_writable() ? 0 : -1;
        case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: handle_close_frame(data, size); return 0;
        case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
            handle_close(close_code_lost, "could not connect");
            return 0;
        case LWS_CALLBACK_CLIENT_CLOSED: handle_close(close_code_lost, "the connection was lost"); return 0;
        default: return 0;
    }
}

/// Stops at a command that has to wait for the socket. Returns when to poll again.
static int64_t poll_commands(void) {
    while (command.type != TICKWIRE_COMMAND_SEND && command.type != TICKWIRE_COMMAND_DISCONNECT) {
        check(tickwire_connection_poll(connection, now_us(), &command));
        if (command.type == TICKWIRE_COMMAND_NONE) return command.deadline_us;
        if (command.type == TICKWIRE_COMMAND_CONNECT) {
            target.path = command.data.data;
            if (!lws_client_connect_via_info(&target)) handle_close(close_code_lost, "could not connect");
        } else if (websocket == NULL) {
            command.type = TICKWIRE_COMMAND_NONE;
        } else {
            lws_callback_on_writable(websocket);
        }
    }
    return TICKWIRE_NEVER;
}

static void wake(lws_sorted_usec_list_t* timer) {
    (void)timer;
    lws_cancel_service(target.context);
}

void socket_start(tickwire_connection served, const char* host, int port) {
    static const struct lws_protocols protocols[] = {{.name = "tickwire", .callback = handle}, {0}};
    const struct lws_context_creation_info info = {.port = CONTEXT_PORT_NO_LISTEN,
                                                   .protocols = protocols,
                                                   .uid = -1,
                                                   .gid = -1,
                                                   .fd_limit_per_thread = 16};
    lws_set_log_level(LLL_ERR, NULL);
    connection = served;
    target = (struct lws_client_connect_info){.context = lws_create_context(&info),
                                              .address = host,
                                              .port = port,
                                              .host = host,
                                              .pwsi = &websocket};
    if (target.context == NULL) die("libwebsockets could not start");
}

void socket_serve(int64_t duration_us) {
    static lws_sorted_usec_list_t timer;
    const int64_t end = now_us() + duration_us;
    do {
        const int64_t deadline = poll_commands();
        const int64_t wait = (deadline < end ? deadline : end) - now_us();
        lws_sul_schedule(target.context, 0, &timer, wake, wait > 0 ? wait : 0);
        lws_service(target.context, 0);
    } while (now_us() < end);
}

void socket_finish(void) {
    do socket_serve(16000);
    while (websocket != NULL);
    lws_context_destroy(target.context);
}
