// fuzzer --target=NAME [libFuzzer's flags] [corpus folder, or inputs to replay]
// Without a target, it lists their names.

#include "tests/fuzz/mutator.hpp"
#include "tests/fuzz/target.hpp"

#include <google/protobuf/stubs/logging.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>

namespace tickwire::fuzz {
namespace {

constexpr std::array targets{&client_messages,  &server_messages, &client_codec,
                             &packed_inputs,    &stored_seats,    &host_messages,
                             &bus_messages,     &tokens,          &key_sets,
                             &requests,         &back_end,        &room_lists,
                             &deltas,           &items,           &tables,
                             &schemas,          &schema_files,    &leases,
                             &checkpoints,      &saves,           &jetstream_answers,
                             &recordings,       &traces,          &console_requests,
                             &console_bus,      &queues,          &lobby_answers,
                             &websocket_frames, &c_calls};

const Target* chosen = nullptr;

const Target& choose_target(std::span<char* const> arguments) {
    for (const Target* target : targets) {
        if (std::ranges::count(arguments, "--target=" + std::string{target->name}) != 0) return *target;
    }
    for (const Target* target : targets) std::cout << target->name << '\n';
    std::exit(arguments.size() == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
}

/// libFuzzer takes seeds only as files, so they go beside the program. Returns the flag that names them.
std::string write_seeds(const Target& target, const std::filesystem::path& program) {
    const std::filesystem::path folder = program.parent_path() / "seeds" / target.name;
    std::filesystem::create_directories(folder);
    std::string flag = "-seed_inputs=";
    int count = 0;
    for (const std::string& seed : target.seeds()) {
        const std::filesystem::path file = folder / std::to_string(++count);
        std::ofstream{file, std::ios::binary} << seed;
        flag += (count == 1 ? "" : ",") + file.string();
    }
    return flag;
}

}  // namespace

void require(bool holds, std::string_view invariant, std::source_location place) {
    if (holds) return;
    std::cerr << place.file_name() << ':' << place.line() << ": it does not hold that " << invariant << '\n';
    std::abort();
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** values) {
    // It would complain of every string that is not UTF-8.
    google::protobuf::SetLogHandler(nullptr);

    static std::vector<char*> arguments{*values, *values + *count};
    chosen = &choose_target(arguments);
    static std::string seeds = write_seeds(*chosen, arguments.front());
    arguments.push_back(seeds.data());
    *count = static_cast<int>(arguments.size());
    *values = arguments.data();
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
    const std::string input{data, size};
    const std::string changed = chosen->is_protobuf ? mutate_message(input, seed) : mutate_bytes(input);
    return changed.copy(data, max_size);
}

}  // namespace tickwire::fuzz
