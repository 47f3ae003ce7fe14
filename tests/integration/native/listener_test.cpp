#include "services/gateway/tcp/listener.hpp"

#include "tests/integration/native/raw_client.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

namespace tickwire::test {
namespace {

using namespace std::literals;

/// While it lives, the process can open nothing.
class DescriptorFamine {
public:
    DescriptorFamine() {
        ::getrlimit(RLIMIT_NOFILE, &usual_);
        const rlimit none{.rlim_cur = 0, .rlim_max = usual_.rlim_max};
        ::setrlimit(RLIMIT_NOFILE, &none);
    }

    DescriptorFamine(const DescriptorFamine&) = delete;
    DescriptorFamine& operator=(const DescriptorFamine&) = delete;
    ~DescriptorFamine() { ::setrlimit(RLIMIT_NOFILE, &usual_); }

private:
    rlimit usual_{};
};

TEST(Listener, RetriesWithoutSpinningWhileItHasNoDescriptors) {
    EventLoop loop;
    int accepted = 0;
    const Listener listener{loop.executor(),
                            {.host = "127.0.0.1", .max_sockets = 2},
                            [&](Socket /*socket*/, const UsageCounter::Handle& /*usage*/) { ++accepted; }};
    const RawClient client{loop, listener.endpoint()};

    {
        const DescriptorFamine famine;
        const std::size_t handlers_run = loop.executor().context().run_for(500ms);
        // At most 20 tries a second, each of a timer and an accept.
        EXPECT_LE(handlers_run, 20U);
        EXPECT_EQ(accepted, 0);
    }

    EXPECT_TRUE(loop.run_until([&] { return accepted == 1; }, patience));
}

}  // namespace
}  // namespace tickwire::test
