#include "clients/native/session.hpp"
#include "clients/native/websocket.hpp"
#include "tests/support/no_delay.hpp"

#include <tickwire/client.hpp>

#include <gmock/gmock.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

namespace tickwire {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(ServerUrl, AppendsARouteAndKeepsThePrefixAndQuery) {
    EXPECT_EQ(ServerUrl::from_base("ws://a").target_of("/ws"), "/ws");
    EXPECT_EQ(ServerUrl::from_base("ws://a/").target_of("/ws"), "/ws");
    EXPECT_EQ(ServerUrl::from_base("ws://a?k=1").target_of("/ws"), "/ws?k=1");
    EXPECT_EQ(ServerUrl::from_base("ws://a/games/a%20b/?k=%26#top").target_of("/ws"),
              "/games/a%20b/ws?k=%26");
    EXPECT_EQ(ServerUrl::from_base("ws://a/b?k=1").target_of("/rooms", "game=go"), "/b/rooms?k=1&game=go");
}

TEST(ServerUrl, TakesItsPortAndSecurityFromTheScheme) {
    const auto address_of = [](std::string_view base) {
        const ServerUrl url = ServerUrl::from_base(base);
        return std::tuple{url.secure, url.host, url.port, url.authority};
    };
    EXPECT_THAT(address_of("http://a"), testing::FieldsAre(false, "a", "80", "a"));
    EXPECT_THAT(address_of("HTTPS://a"), testing::FieldsAre(true, "a", "443", "a"));
    EXPECT_THAT(address_of("wss://[::1]:9"), testing::FieldsAre(true, "::1", "9", "[::1]:9"));
}

TEST(ServerUrl, SaysWhatIsWrongWithIt) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"a:8080", "no scheme"},   {"ftp://a", "must begin with"}, {"ws://", "no host"},
        {"ws://a b", "malformed"}, {"ws://a:70000", "port"},       {"ws://me:secret@a", "password"},
    };
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { return ServerUrl::from_base(mistake.first); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.second)));
    }
}

/// A server that at most grants the upgrade, and then neither reads nor writes.
class DeafServer : public testing::Test, protected Transport::Listener {
protected:
    [[nodiscard]] std::string url() const {
        return "ws://127.0.0.1:" + std::to_string(acceptor_.local_endpoint().port());
    }

    std::shared_ptr<Transport> dial(WebSocketLimits limits = {}) {
        return websocket_dialer(io_, ServerUrl::from_base(url()), limits)(*this);
    }

    std::shared_ptr<Transport> open() {
        std::shared_ptr<Transport> transport = dial();
        std::string request;
        const auto grant = [&](auto...) { asio::write(peer_, asio::buffer(upgrade_for(request))); };
        acceptor_.async_accept(peer_, [&](auto) {
            asio::async_read_until(peer_, asio::dynamic_buffer(request), "\r\n\r\n", grant);
        });
        while (!opened_ && io_.run_one() > 0) {
        }
        return transport;
    }

    [[nodiscard]] std::uint16_t port() const { return peer_.local_endpoint().port(); }

    void handle_open() override { opened_ = true; }
    void handle_message(std::string_view /*bytes*/) override { ADD_FAILURE() << "nothing was sent"; }
    void handle_close(Closure closure) override { closures_.push_back(std::move(closure)); }

    [[nodiscard]] static auto is_one_closure(CloseCode code, const std::string& cause) {
        return testing::ElementsAre(testing::FieldsAre(code, HasSubstr(cause)));
    }

    asio::io_context io_;
    std::vector<Closure> closures_;

private:
    static std::string upgrade_for(const std::string& request) {
        const std::string field = "Sec-WebSocket-Key: ";
        const std::string challenge =
            request.substr(request.find(field) + field.size(), 24) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
        EVP_Digest(challenge.data(), challenge.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
        std::array<unsigned char, 32> base64{};
        const int size = EVP_EncodeBlock(base64.data(), digest.data(), digest.size());
        return "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: " +
               std::string{base64.begin(), base64.begin() + size} + "\r\n\r\n";
    }

    tcp::acceptor acceptor_{io_, {asio::ip::address_v4::loopback(), 0}};
    tcp::socket peer_{io_};
    bool opened_ = false;
};

TEST_F(DeafServer, TransportTurnsNagleOff) {
    const auto transport = open();

    EXPECT_EQ(no_delay_of_connections_to(port()), std::vector{true});
}

TEST_F(DeafServer, TransportGivesUpOnAHandshake) {
    const auto transport = dial({.opening = 20ms});
    io_.run();

    EXPECT_THAT(closures_, is_one_closure(CloseCode::timed_out, "no answer in time"));
}

TEST_F(DeafServer, TransportBoundsItsQueue) {
    const auto transport = open();
    while (closures_.empty()) {
        transport->send(std::string(60'000, 'x'));
        io_.poll();
    }

    EXPECT_THAT(closures_, is_one_closure(CloseCode::too_slow, "does not read"));
}

TEST_F(DeafServer, TransportFinishesClosingByItselfAndReportsNothingMore) {
    const std::weak_ptr<Transport> transport = open();
    transport.lock()->close({CloseCode::malformed_message, std::string(200, 'x')});
    io_.run();

    EXPECT_TRUE(transport.expired());
    EXPECT_THAT(closures_, testing::IsEmpty());
}

TEST_F(DeafServer, ClientCanBeDrawnAndDestroyedWhileItConnects) {
    Client client{url(), {.game = "arena"}};

    EXPECT_FALSE(client.wait_until_joined(10ms));
    EXPECT_EQ(client.state(), ConnectionState::connecting);
    EXPECT_FALSE(client.room().has_value());
    EXPECT_TRUE(client.sample().entities.empty());
}

class MockTransport : public Transport {
public:
    MOCK_METHOD(void, send, (std::string), (override));
    MOCK_METHOD(void, close, (const Closure&), (override));
};

class SessionTest : public testing::Test {
protected:
    SessionTest() {
        const auto dial = [this](Transport::Listener& listener) {
            listener_ = &listener;
            return transport_;
        };
        session_ = Session::start(io_, dial, {.game = "arena"});
        EXPECT_CALL(*transport_, send(HasSubstr("arena")));
        io_.poll();
        listener_->handle_open();
        io_.restart();
    }

    asio::io_context io_;
    std::shared_ptr<MockTransport> transport_ = std::make_shared<testing::StrictMock<MockTransport>>();
    Transport::Listener* listener_ = nullptr;
    std::shared_ptr<Session> session_;
};

TEST_F(SessionTest, LeavesWithANormalCloseAndNoWorkPending) {
    EXPECT_CALL(*transport_, close(testing::Field(&Closure::code, CloseCode::normal)));
    session_->update([](LinkedCore& linked) { linked.core().leave(); });
    io_.run();
}

TEST_F(SessionTest, HandsOnARefusal) {
    const Closure refusal{CloseCode::room_full, "the room is full"};
    listener_->handle_close(refusal);

    EXPECT_EQ(session_->wait_while_connecting(1min), ConnectionState::closed);
    EXPECT_EQ(session_->inspect(&ClientCore::closure), refusal);
}

TEST_F(SessionTest, HangsUpOnBytesThatAreNoMessage) {
    EXPECT_CALL(*transport_, close(testing::Field(&Closure::code, CloseCode::malformed_message)));
    listener_->handle_message("\xFF\xFF");
}

}  // namespace
}  // namespace tickwire
