#include "services/gateway/websocket/message_reader.hpp"

#include "services/gateway/websocket/memory_stream.hpp"

#include <boost/beast/websocket/stream.hpp>

#include <algorithm>
#include <vector>

namespace tickwire {
namespace {

namespace websocket = boost::beast::websocket;

/// Holds an ordinary update. The buffer grows for a larger message, and shrinks again after it.
constexpr std::size_t idle_buffer_bytes = 512;
constexpr char close_frame_start = '\x88';

/// The fewest bytes that can carry a client's payload: one frame, with its length and mask.
constexpr std::size_t frame_bytes(std::size_t payload) {
    return payload + (payload < 126 ? 6 : payload <= UINT16_MAX ? 8 : 14);
}

/// Beast reads only from a stream that has accepted a handshake. The key may be any 16 bytes.
UpgradeRequest any_upgrade_request() {
    UpgradeRequest request{boost::beast::http::verb::get, "/", 11};
    request.set("Host", "localhost");
    request.set("Connection", "upgrade");
    request.set("Upgrade", "websocket");
    request.set("Sec-WebSocket-Version", "13");
    request.set("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==");
    return request;
}

}  // namespace

class FrameParser {
public:
    using End = MessageReader::End;

    explicit FrameParser(const Executor& executor)
        : input_(executor.context(), std::bind_front(&FrameParser::write, this)), stream_(input_) {
        stream_.control_callback([this](auto /*kind*/, auto payload) {
            unexplained_bytes_ -= frame_bytes(payload.size());
            reader_->listener_.handle_control_frame();
        });
    }

    /// With no reader, the answer is dropped.
    bool accept(const UpgradeRequest& request, MessageReader* reader) {
        reader_ = reader;
        ErrorCode error;
        stream_.accept(request, error);
        if (!error) read_some();
        return !error;
    }

    std::optional<End> read(std::string_view bytes, MessageReader& reader) {
        reader_ = &reader;
        stream_.read_message_max(reader.max_message_bytes_);
        unexplained_bytes_ += bytes.size();
        input_.feed(bytes);
        return error_ ? std::optional{end()} : std::nullopt;
    }

    /// Whether every byte so far belongs to a frame that has been delivered, so that nothing of one client is
    /// left for the next. It is never so again after a message in fragments.
    [[nodiscard]] bool is_clean() const { return unexplained_bytes_ == 0 && !error_; }

private:
    void read_some() {
        if (received_ == buffer_.size()) buffer_.resize(std::max(idle_buffer_bytes, 2 * received_));
        stream_.async_read_some(boost::asio::buffer(buffer_) + received_,
                                [this](ErrorCode error, std::size_t bytes) {
                                    error_ = error;
                                    if (error) return;
                                    received_ += bytes;
                                    if (stream_.is_message_done()) deliver();
                                    read_some();
                                });
    }

    void deliver() {
        unexplained_bytes_ -= frame_bytes(received_);
        reader_->listener_.handle_message({buffer_.data(), std::exchange(received_, 0)}, stream_.got_text());
        stream_.read_message_max(reader_->max_message_bytes_);
        if (buffer_.size() > idle_buffer_bytes) buffer_ = std::vector<char>{};
    }

    /// Beast's close frames are dropped, because they give no reason.
    void write(std::string_view bytes) const {
        if (reader_ != nullptr && !bytes.starts_with(close_frame_start))
            reader_->listener_.handle_output(bytes);
    }

    [[nodiscard]] End end() const {
        if (error_ == websocket::error::closed) return {{CloseCode{stream_.reason().code}, ""}};
        if (error_ == websocket::error::message_too_big) {
            const std::string limit = std::to_string(stream_.read_message_max());
            return {{CloseCode::message_too_large, "a message may have at most " + limit + " bytes"}, true};
        }
        const auto code = error_ == websocket::error::bad_frame_payload
                              ? websocket::close_code::bad_payload
                              : websocket::close_code::protocol_error;
        return {{static_cast<CloseCode>(code), error_.message()}, true};
    }

    MemoryStream input_;
    websocket::stream<MemoryStream&, /*deflateSupported=*/false> stream_;
    /// Valid only inside `accept` and `read`.
    MessageReader* reader_ = nullptr;
    std::vector<char> buffer_;
    std::size_t received_ = 0;
    std::size_t unexplained_bytes_ = 0;
    ErrorCode error_;
};

ParserPool::ParserPool(Executor executor) : executor_(std::move(executor)) {}
ParserPool::~ParserPool() = default;

MessageReader::MessageReader(ParserPool& pool, Listener& listener, std::size_t max_message_bytes)
    : pool_(pool), listener_(listener), max_message_bytes_(max_message_bytes) {}
MessageReader::~MessageReader() = default;

bool MessageReader::accept(const UpgradeRequest& request) {
    auto parser = std::make_unique<FrameParser>(pool_.executor_);
    if (!parser->accept(request, this)) return false;
    if (!pool_.spare_) pool_.spare_ = std::move(parser);
    return true;
}

std::optional<MessageReader::End> MessageReader::read(std::string_view bytes) {
    if (!parser_) parser_ = std::move(pool_.spare_);
    if (!parser_) {
        parser_ = std::make_unique<FrameParser>(pool_.executor_);
        parser_->accept(any_upgrade_request(), nullptr);
    }
    std::optional<End> end = parser_->read(bytes, *this);
    if (parser_->is_clean()) pool_.spare_ = std::move(parser_);
    return end;
}

}  // namespace tickwire
