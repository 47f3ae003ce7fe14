// Reads what tests/unit/web/write_transcript.cpp prints, gives the same to a client of the C library, and
// prints each of its scenes in the same way.
#include <tickwire/tickwire.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(tickwire_result result) {
    if (result == TICKWIRE_OK) return;
    fprintf(stderr, "%s\n", tickwire_last_error());
    exit(EXIT_FAILURE);
}

static void print_number(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    printf(" %" PRIx64, bits);
}

static void print_values(const tickwire_values* values);

static void print_list(const tickwire_values* values, const tickwire_property* list) {
    tickwire_record item;
    check(tickwire_record_create(list->item_kind, &item));
    printf(" [");
    for (int32_t i = 0; i < values->blobs[list->offset].size; ++i) {
        tickwire_values item_values;
        check(tickwire_record_get_item(values->record, list->path, i, item));
        check(tickwire_record_values(item, &item_values));
        print_values(&item_values);
    }
    printf(" ]");
    check(tickwire_record_destroy(item));
}

static void print_values(const tickwire_values* values) {
    for (int32_t i = 0; i < values->kind->property_count; ++i) {
        const tickwire_property* property = &values->kind->properties[i];
        const tickwire_type type = property->type;
        if (type == TICKWIRE_TYPE_LIST) {
            print_list(values, property);
        } else if (type == TICKWIRE_TYPE_STRING || type == TICKWIRE_TYPE_BYTES) {
            const tickwire_blob blob = values->blobs[property->offset];
            printf(" x");
            for (int32_t j = 0; j < blob.size; ++j) printf("%02x", (unsigned char)blob.data[j]);
        } else {
            const int count = type == TICKWIRE_TYPE_QUATERNION ? 4 : type <= TICKWIRE_TYPE_VEC3 ? type : 1;
            for (int j = 0; j < count; ++j) print_number(values->numbers[property->offset + j]);
        }
    }
}

static void print_entities(const char* label, const tickwire_values* entities, int32_t count) {
    for (int32_t i = 0; i < count; ++i) {
        printf(" %s %" PRIu64 " %s %" PRIu32, label, entities[i].id, entities[i].kind->name,
               entities[i].teleports);
        print_values(&entities[i]);
    }
}

static void sample(tickwire_client client, int64_t now_us) {
    tickwire_scene scene;
    check(tickwire_client_sample(client, now_us, &scene));
    printf("sample %" PRId64, now_us);
    print_number((double)scene.frame + scene.fraction);
    print_number(scene.resynced);
    print_values(&scene.room);
    print_entities("entity", scene.entities, scene.entity_count);
    for (int32_t i = 0; i < scene.spawned_count; ++i) printf(" spawned %" PRIu64, scene.spawned[i]);
    print_entities("despawned", scene.despawned, scene.despawned_count);
    printf("\n");
}

static void set_method(tickwire_client client, const char* name) {
    static const char* const names[] = {"interpolate", "lerp", "queue", "reckon", "spline", "auto"};
    tickwire_smoothing smoothing = tickwire_smoothing_defaults();
    tickwire_kind_smoothing awkward = {"awkward", smoothing};
    awkward.smoothing.method = TICKWIRE_METHOD_LERP;
    for (tickwire_method method = 0; method <= TICKWIRE_METHOD_AUTOMATIC; ++method) {
        if (strcmp(name, names[method]) == 0) smoothing.method = method;
    }
    check(tickwire_client_set_smoothing(client, &smoothing, &awkward, 1));
}

/// Decodes the word in place. It begins with an x.
static void handle_message(tickwire_connection connection, char* word, int64_t now_us) {
    const size_t size = strlen(word) / 2;
    for (size_t i = 0; i < size; ++i)
        word[i] = (char)strtol((char[]){word[2 * i + 1], word[2 * i + 2], '\0'}, NULL, 16);
    check(tickwire_connection_handle_message(connection, word, (int32_t)size, now_us));
}

int main(void) {
    static char word[65536];
    tickwire_client_options options = tickwire_client_options_defaults();
    options.game = "churn";
    options.smoothing.method = TICKWIRE_METHOD_INTERPOLATE;
    options.smoothing.delay_us = 70000;
    options.smoothing.max_slew = 0.08;
    tickwire_client client;
    check(tickwire_client_create(&options, &client));
    const tickwire_connection connection = tickwire_client_connection(client);

    char what[16];
    int64_t now_us;
    for (int line = 0; scanf("%15s %" SCNd64 " %65535s%*[^\n]", what, &now_us, word) == 3; ++line) {
        if (line == 0) check(tickwire_connection_handle_open(connection, now_us));
        if (strcmp(what, "message") == 0) handle_message(connection, word, now_us);
        if (strcmp(what, "method") == 0) set_method(client, word);
        if (strcmp(what, "sample") == 0) sample(client, now_us);
        tickwire_command command;
        do check(tickwire_connection_poll(connection, now_us, &command));
        while (command.type != TICKWIRE_COMMAND_NONE);
    }
    check(tickwire_client_destroy(client));
    return 0;
}
