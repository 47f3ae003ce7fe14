// walker HOST PORT: joins the arena, walks east for a second, and prints where each fighter is.
#include "socket.h"

#include <stdio.h>
#include <stdlib.h>

static void draw(const tickwire_scene* scene, const tickwire_kind* fighter) {
    const int position = tickwire_kind_find(fighter, "position")->offset;
    const int name = tickwire_kind_find(fighter, "name")->offset;
    for (int i = 0; i < scene->entity_count; ++i) {
        const tickwire_values* entity = &scene->entities[i];
        if (entity->kind != fighter) continue;
        printf("%s is at %.2f, %.2f\n", entity->blobs[name].data, entity->numbers[position],
               entity->numbers[position + 1]);
    }
}

int main(int argc, char** argv) {
    if (argc != 3) die("usage: walker HOST PORT");
    check(tickwire_check_version(TICKWIRE_ABI_VERSION));

    tickwire_client_options options = tickwire_client_options_defaults();
    options.game = "arena";
    options.join_options = (tickwire_options){&(tickwire_option){"name", "Ada"}, 1};
    tickwire_client client;
    check(tickwire_client_create(&options, &client));
    socket_start(tickwire_client_connection(client), argv[1], atoi(argv[2]));

    tickwire_client_status status;
    do {
        socket_serve(16000);
        check(tickwire_client_get_status(client, &status));
    } while (status.state == TICKWIRE_STATE_CONNECTING);
    if (status.state == TICKWIRE_STATE_CLOSED) die(status.close_reason);

    tickwire_room_info room;
    tickwire_record input;
    check(tickwire_client_room(client, &room));
    check(tickwire_record_create(room.input, &input));
    check(tickwire_record_set_numbers(input, "move", (double[]){1, 0}, 2));
    check(tickwire_client_set_input(client, input));

    for (int frame = 0; frame < 60; ++frame) {
        tickwire_scene scene;
        check(tickwire_client_sample(client, now_us(), &scene));
        draw(&scene, tickwire_kinds_find(room.entities, "fighter"));
        socket_serve(16000);
    }

    check(tickwire_client_leave_at_once(client, now_us()));
    socket_finish();
    check(tickwire_record_destroy(input));
    check(tickwire_client_destroy(client));
    return 0;
}
