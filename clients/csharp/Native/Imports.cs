using System.Runtime.InteropServices;

namespace Tickwire.Native
{
    /// <summary>The functions of tickwire.h, which explains them. A handle is a <c>ulong</c>.</summary>
    internal static unsafe partial class Api
    {
        const string Library = "tickwire_c";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern byte* tickwire_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_check_version(int abi_version);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_property tickwire_property_defaults(byte* name, PropertyType type);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_kind_declare(
            byte* name, tickwire_property* properties, int count, out tickwire_kind* kind);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_create(tickwire_kind* kind, out ulong record);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_destroy(ulong record);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_values(ulong record, out tickwire_values values);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_numbers(ulong record, byte* path, double* numbers, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_integer(ulong record, byte* path, long integer);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_set_text(ulong record, byte* path, byte* text, int size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_count_items(ulong record, byte* path, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_get_item(ulong record, byte* path, int index, ulong item);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_add_item(ulong record, byte* path, ulong item);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_erase_items(ulong record, byte* path, int index, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_record_teleport(ulong entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_smoothing tickwire_smoothing_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_network tickwire_network_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_client_options tickwire_client_options_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_create(tickwire_client_options* options, out ulong client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_destroy(ulong client);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_connection tickwire_client_connection(ulong client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_connection_poll(
            tickwire_connection connection, long now_us, out tickwire_command command);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_connection_handle_open(tickwire_connection connection, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_connection_handle_message(
            tickwire_connection connection, void* data, int size, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_connection_handle_close(
            tickwire_connection connection, int close_code, byte* reason, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_token(ulong client, byte* token);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_network(ulong client, tickwire_network* network);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_leave(ulong client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_leave_at_once(ulong client, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_suspend(ulong client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_seat(ulong client, out byte* seat);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_get_status(ulong client, out tickwire_client_status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_room(ulong client, out tickwire_room_info room);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_get_stats(ulong client, out tickwire_client_stats stats);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_sample(ulong client, long now_us, out tickwire_scene scene);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_smoothing(
            ulong client, tickwire_smoothing* smoothing, tickwire_kind_smoothing* kinds, int kind_count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_camera(ulong client, double x, double y);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_input(ulong client, ulong input);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_press(ulong client, byte* path);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_send(ulong client, ulong @event);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_request(
            ulong client, ulong args, long timeout_us, long now_us, out uint request);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_take_outcomes(
            ulong client, out tickwire_outcome* outcomes, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_listen(ulong client, byte state, byte events);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_take_news(ulong client, out tickwire_news* news, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_upload_options tickwire_upload_options_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_spawn(
            ulong client, ulong values, tickwire_upload_options* options, long now_us, out tickwire_owned owned);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_owned_get(tickwire_owned owned, ulong values);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_owned_set(tickwire_owned owned, ulong values, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_owned_teleport(tickwire_owned owned, ulong values, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_owned_id(tickwire_owned owned, out ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_owned_despawn(tickwire_owned owned);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_prediction tickwire_prediction_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_client_set_prediction(ulong client, tickwire_prediction* prediction);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_get_info(ulong world, out tickwire_world_info info);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_entities(
            ulong world, tickwire_kind* kind, out tickwire_values* entities, out int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_find(ulong world, ulong id, out tickwire_values entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_spawn(ulong world, tickwire_kind* kind, out tickwire_values entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_despawn(ulong world, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_send(ulong world, uint player, ulong @event);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_world_random(ulong world, out double number);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_room_watch_options tickwire_room_watch_options_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_room_watch_create(tickwire_room_watch_options* options, out ulong watch);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_room_watch_destroy(ulong watch);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_connection tickwire_room_watch_connection(ulong watch);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_room_watch_leave(ulong watch);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_room_watch_get_status(ulong watch, out tickwire_room_watch_status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_queue_options tickwire_queue_options_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_create(tickwire_queue_options* options, out ulong queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_destroy(ulong queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_connection tickwire_queue_connection(ulong queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_set_token(ulong queue, byte* token);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_leave(ulong queue);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_get_status(ulong queue, out tickwire_queue_status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_queue_get_match(ulong queue, tickwire_client_options* options);
        [DllImport(Library, CallingConvention = C)]
        public static extern tickwire_interpolator_options tickwire_interpolator_options_defaults();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_create(
            tickwire_interpolator_options* options, out ulong interpolator);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_destroy(ulong interpolator);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_push(ulong interpolator, tickwire_state* state, long now_us);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_sample(
            ulong interpolator, long now_us, out tickwire_scene scene);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_set_smoothing(
            ulong interpolator, tickwire_smoothing* smoothing, tickwire_kind_smoothing* kinds, int kind_count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_reset(ulong interpolator);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result tickwire_interpolator_get_stats(
            ulong interpolator, out tickwire_smoothing_stats stats);
    }
}
