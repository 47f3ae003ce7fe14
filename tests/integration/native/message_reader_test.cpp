#include "tests/support/websocket_frames.hpp"

#include <gmock/gmock.h>

namespace tickwire::test {
namespace {

using testing::ElementsAre;

class TwoReaders : public testing::Test {
protected:
    boost::asio::io_context context;
    ParserPool pool{context.get_executor()};
    ReaderTranscript ann{pool};
    ReaderTranscript bob{pool};
};

TEST_F(TwoReaders, KeepNoParserBetweenMessages) {
    const std::string large(3000, 'x');
    ann.read(client_frame(whole_binary, "a") + client_frame(ping_frame, "p") +
             client_frame(whole_binary, large));
    bob.read(client_frame(whole_text, "b") + client_frame(whole_binary, ""));

    EXPECT_THAT(ann.lines, ElementsAre("a", "control", "out \x8a\x01p", large));
    EXPECT_THAT(bob.lines, ElementsAre("text b", ""));
    EXPECT_FALSE(ann.reader.has_own_parser());
    EXPECT_FALSE(bob.reader.has_own_parser());
}

TEST_F(TwoReaders, DoNotMixWhereverAFrameIsCut) {
    const std::string frame = client_frame(whole_binary, "hello");
    for (std::size_t cut = 1; cut < frame.size(); ++cut) {
        ann.read(frame.substr(0, cut));
        EXPECT_TRUE(ann.reader.has_own_parser());
        bob.read(client_frame(whole_binary, "b"));
        ann.read(frame.substr(cut));

        EXPECT_THAT(std::exchange(ann.lines, {}), ElementsAre("hello"));
        EXPECT_THAT(std::exchange(bob.lines, {}), ElementsAre("b"));
        EXPECT_FALSE(ann.reader.has_own_parser());
    }
}

TEST_F(TwoReaders, DoNotMixAfterAnEmptyFragment) {
    ann.read(client_frame(whole_binary, "a") + client_frame(first_fragment, ""));
    bob.read(client_frame(whole_binary, "b"));
    ann.read(client_frame(last_fragment, "c"));

    EXPECT_THAT(ann.lines, ElementsAre("a", "c"));
    EXPECT_THAT(bob.lines, ElementsAre("b"));
}

TEST_F(TwoReaders, EndAlone) {
    ann.read(client_frame(closing_frame, "\x03\xe9"));
    bob.read(client_frame(whole_binary, "b"));

    EXPECT_EQ(ann.end.value().closure.code, CloseCode::going_away);
    EXPECT_FALSE(ann.end.value().is_violation);
    EXPECT_THAT(bob.lines, ElementsAre("b"));
    EXPECT_FALSE(bob.end);
}

TEST_F(TwoReaders, EachHaveTheirOwnLimit) {
    const std::string large(ReaderTranscript::max_message_bytes + 1, 'x');
    ann.reader.set_max_message_bytes(large.size());
    ann.read(client_frame(whole_binary, large));
    bob.read(client_frame(whole_binary, large));

    EXPECT_THAT(ann.lines, ElementsAre(large));
    EXPECT_EQ(bob.end.value().closure.reason, "a message may have at most 5000 bytes");
}

}  // namespace
}  // namespace tickwire::test
