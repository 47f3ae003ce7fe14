// A room watch, a queue and a client behind one socket pump, with the test as their server. It is both C99
// and C++, and needs nothing but the library, so that it also runs on Windows.
#include <tickwire/tickwire.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == TICKWIRE_OK)
#define FAILS(call, error, words) EXPECT((call) == (error) && strstr(tickwire_last_error(), words))

static void expect(bool holds, const char* condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: expected %s; the last error is: %s\n", line, condition, tickwire_last_error());
    exit(EXIT_FAILURE);
}

static bool same(const char* a, const char* b) {
    return strcmp(a, b) == 0;
}

/// What the far end of a connection has seen.
typedef struct Server {
    tickwire_connection connection;
    int64_t now_us;
    int64_t deadline_us;
    char path[16];
    /// The last message, with a dot for each zero.
    char request[512];
    int32_t close_code;
} Server;

static void keep(char* text, size_t room, tickwire_blob data) {
    EXPECT((size_t)data.size < room);
    for (int32_t i = 0; i < data.size; ++i) text[i] = data.data[i] != '\0' ? data.data[i] : '.';
    text[data.size] = '\0';
}

static void pump(Server* server) {
    tickwire_command command;
    do {
        OK(tickwire_connection_poll(server->connection, server->now_us, &command));
        if (command.type == TICKWIRE_COMMAND_CONNECT) {
            keep(server->path, sizeof server->path, command.data);
            OK(tickwire_connection_handle_open(server->connection, server->now_us));
        }
        if (command.type == TICKWIRE_COMMAND_SEND)
            keep(server->request, sizeof server->request, command.data);
        if (command.type == TICKWIRE_COMMAND_DISCONNECT) server->close_code = command.close_code;
    } while (command.type != TICKWIRE_COMMAND_NONE);
    server->deadline_us = command.deadline_us;
}

static Server serve(tickwire_connection connection) {
    Server server = {connection, 0, 0, "", "", 0};
    pump(&server);
    return server;
}

static void answer(Server* server, const char* text) {
    OK(tickwire_connection_handle_message(server->connection, text, (int32_t)strlen(text), server->now_us));
    pump(server);
}

static void cut(Server* server) {
    OK(tickwire_connection_handle_close(server->connection, 1006, "cut", server->now_us));
    pump(server);
}

static void wait_for_deadline(Server* server) {
    server->now_us = server->deadline_us;
    pump(server);
}

static void watch_follows_a_page(void) {
    const tickwire_option mode = {"mode", "duel"};
    tickwire_room_watch_options options = tickwire_room_watch_options_defaults();
    options.game = options.after_game = "go";
    options.after_name = "a";
    options.token = "t";
    options.filter.items = &mode;
    options.filter.count = 1;
    options.limit = 20;
    tickwire_room_watch watch;
    OK(tickwire_room_watch_create(&options, &watch));
    Server server = serve(tickwire_room_watch_connection(watch));
    EXPECT(same(server.path, "/rooms") && server.deadline_us == 10000000);
    EXPECT(same(server.request, "game=go&filter.mode=duel&limit=20&after=go%2Fa&token=t"));

    tickwire_room_watch_status status;
    answer(&server,
           "{\"rooms\":[{\"game\":\"go\",\"name\":\"b\",\"players\":1,\"capacity\":2,\"locked\":true,"
           "\"metadata\":{\"mode\":\"duel\"}}]}");
    OK(tickwire_room_watch_get_status(watch, &status));
    EXPECT(status.state == TICKWIRE_STATE_JOINED && status.page_version == 1 && status.room_count == 1);

    // What is lent stays as it is while the socket is served.
    answer(&server, "{\"rooms\":[],\"gone\":[\"go/b\"]}");
    const tickwire_room_listing* room = status.rooms;
    EXPECT(same(room->game, "go") && same(room->name, "b") && room->locked);
    EXPECT(room->players == 1 && room->capacity == 2);
    EXPECT(room->metadata.count == 1 && same(room->metadata.items[0].value, "duel"));

    cut(&server);
    OK(tickwire_room_watch_get_status(watch, &status));
    EXPECT(status.page_version == 2 && status.room_count == 0);
    EXPECT(status.state == TICKWIRE_STATE_RECONNECTING && same(status.close_reason, "cut"));

    wait_for_deadline(&server);
    OK(tickwire_room_watch_leave(watch));
    pump(&server);
    EXPECT(server.close_code == 1000 && server.deadline_us == TICKWIRE_NEVER);
    OK(tickwire_room_watch_destroy(watch));
}

static void queue_hands_its_seat_to_a_client(void) {
    tickwire_queue_options options = tickwire_queue_options_defaults();
    options.game = "go";
    options.party_code = "us";
    options.party_size = 2;
    tickwire_queue queue;
    OK(tickwire_queue_create(&options, &queue));
    Server server = serve(tickwire_queue_connection(queue));
    EXPECT(same(server.path, "/queue") && strstr(server.request, "{\"code\":\"us\",\"size\":2}"));

    tickwire_queue_status status;
    tickwire_client_options seat = tickwire_client_options_defaults();
    answer(&server, "{\"progress\":{\"waitedMs\":1500,\"waiting\":3,\"gap\":62.5,\"missing\":1}}");
    OK(tickwire_queue_get_status(queue, &status));
    EXPECT(status.progress_version == 1 && status.progress.waited_us == 1500000 && !status.has_match);
    EXPECT(status.progress.gap == 62.5 && status.progress.waiting == 3 && status.progress.missing == 1);
    FAILS(tickwire_queue_get_match(queue, &seat), TICKWIRE_ERROR_REFUSED, "no match");

    cut(&server);
    OK(tickwire_queue_set_token(queue, "fresh"));
    wait_for_deadline(&server);
    answer(&server, "{\"room\":\"K7QX\"}");
    OK(tickwire_queue_get_status(queue, &status));
    EXPECT(status.has_match && status.state == TICKWIRE_STATE_CLOSED && server.close_code == 1000);
    OK(tickwire_queue_get_match(queue, &seat));
    EXPECT(same(seat.game, "go") && same(seat.room, "K7QX") && same(seat.token, "fresh") && seat.must_exist);
    EXPECT(strlen(seat.reservation) >= 16 && strstr(server.request, seat.reservation));

    tickwire_client client;
    OK(tickwire_client_create(&seat, &client));
    server = serve(tickwire_client_connection(client));
    EXPECT(same(server.path, "/ws") && strstr(server.request, seat.reservation));
    OK(tickwire_client_destroy(client));
    OK(tickwire_queue_destroy(queue));
}

static void each_queue_has_its_own_key_and_can_be_left(void) {
    const tickwire_queue_options options = tickwire_queue_options_defaults();
    Server servers[2];
    for (int i = 0; i < 2; ++i) {
        tickwire_queue queue;
        OK(tickwire_queue_create(&options, &queue));
        servers[i] = serve(tickwire_queue_connection(queue));
        OK(tickwire_queue_leave(queue));
        pump(&servers[i]);
        EXPECT(servers[i].close_code == 1000 && servers[i].deadline_us == TICKWIRE_NEVER);
        OK(tickwire_queue_destroy(queue));
    }
    EXPECT(!same(servers[0].request, servers[1].request));
}

static void misuse_is_an_error(void) {
    tickwire_room_watch watch;
    tickwire_room_watch_options listing = tickwire_room_watch_options_defaults();
    FAILS(tickwire_room_watch_create(NULL, &watch), TICKWIRE_ERROR_ARGUMENT, "options");
    listing.game = "no spaces";
    FAILS(tickwire_room_watch_create(&listing, &watch), TICKWIRE_ERROR_ARGUMENT, "the game's name");
    listing.after_name = "a";
    FAILS(tickwire_room_watch_create(&listing, &watch), TICKWIRE_ERROR_ARGUMENT, "after_game");
    listing.limit = -1;
    FAILS(tickwire_room_watch_create(&listing, &watch), TICKWIRE_ERROR_ARGUMENT, "limit");

    tickwire_queue queue;
    tickwire_queue_options options = tickwire_queue_options_defaults();
    OK(tickwire_queue_create(&options, &queue));
    watch.id = queue.id;
    FAILS(tickwire_room_watch_leave(watch), TICKWIRE_ERROR_HANDLE, "room watch");
    FAILS(tickwire_queue_get_status(queue, NULL), TICKWIRE_ERROR_ARGUMENT, "status");
    OK(tickwire_queue_destroy(queue));
    FAILS(tickwire_queue_leave(queue), TICKWIRE_ERROR_HANDLE, "queue");
    FAILS(tickwire_connection_handle_open(tickwire_queue_connection(queue), 0), TICKWIRE_ERROR_HANDLE,
          "connection");
    options.party_size = 2;
    FAILS(tickwire_queue_create(&options, &queue), TICKWIRE_ERROR_ARGUMENT, "party_code");
}

int main(void) {
    OK(tickwire_check_version(TICKWIRE_ABI_VERSION));
    watch_follows_a_page();
    queue_hands_its_seat_to_a_client();
    each_queue_has_its_own_key_and_can_be_left();
    misuse_is_an_error();
    return 0;
}
