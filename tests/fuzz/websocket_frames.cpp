// Connections share a WebSocket parser, so no bytes of one may change what is read from another.

#include "tests/support/websocket_frames.hpp"
#include "tests/fuzz/target.hpp"

namespace tickwire::fuzz {
namespace {

/// The first byte says in what pieces the rest arrives.
void run_frames(std::string_view input) {
    if (input.empty()) return;
    static boost::asio::io_context context;
    ParserPool pool{context.get_executor()};
    test::ReaderTranscript whole{pool};
    test::ReaderTranscript in_pieces{pool};
    test::ReaderTranscript bystander{pool};

    const std::size_t piece = 1 + static_cast<unsigned char>(input[0]);
    input.remove_prefix(1);
    whole.read(input);
    for (std::size_t at = 0; at < input.size(); at += piece) {
        in_pieces.read(input.substr(at, piece));
        bystander.read(test::client_frame(test::whole_binary, "mine"));
        require(std::exchange(bystander.lines, {}) == Inputs{"mine"}, "a bystander reads its own message");
    }
    require(in_pieces.lines == whole.lines, "it does not matter how the bytes are cut");
}

Inputs frame_seeds() {
    using namespace test;
    return {
        "\x03" + client_frame(whole_binary, "hello") + client_frame(ping_frame, "p"),
        "\x05" + client_frame(first_fragment, "") + client_frame(last_fragment, "x"),
        "\x50" + client_frame(whole_text, std::string(600, 'x')) + client_frame(closing_frame, "\x03\xe8")};
}

}  // namespace

const Target websocket_frames{"websocket_frames", frame_seeds, run_frames, false};

}  // namespace tickwire::fuzz
