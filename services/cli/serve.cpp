#include "services/cli/serve.hpp"

#include "services/bus/local_bus.hpp"
#include "services/cli/simulation_runner.hpp"
#include "services/gateway/net/gateway_server.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/process.hpp"

#include <boost/asio/post.hpp>

#include <cstdio>
#include <cstdlib>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

/// How long a stopping server waits for its clients to answer its close frames.
constexpr Duration drain_timeout = std::chrono::seconds{2};
/// And then for the games' background work, such as saving the scores of those who have just left.
constexpr Duration background_timeout = std::chrono::seconds{3};

/// The build tree and an installed package have the same layout.
fs::path web_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/tickwire/web";
}

void announce(const ServeOptions& options, Endpoint endpoint) {
    std::string games;
    for (const GameDefinition& game : options.games) games += (games.empty() ? "" : ", ") + game.name;
    log::info("serving " + games + " on " + to_string(endpoint) + ", at " +
              std::to_string(options.rates.tick_rate) + " ticks a second");
    if (!fs::is_directory(web_folder())) {
        log::warning("no pages will be served: the web folder " + web_folder().string() + " is missing");
    }

    // A browser cannot open the address that stands for every interface.
    if (endpoint.address().is_unspecified()) endpoint.address(boost::asio::ip::address_v4::loopback());
    for (const std::string& page : options.pages) log::print("Open http://" + to_string(endpoint) + page);
}

/// Both services, joined by a bus within the thread.
class Server {
public:
    explicit Server(const ServeOptions& options)
        : bus_([this] { boost::asio::post(loop_.executor(), [this] { deliver(); }); }),
          simulation_(loop_.executor(), bus_, options.games, options.rates),
          gateway_(loop_.executor(), bus_, monitor_,
                   {.host = options.host, .port = options.port, .web_folder = web_folder()}) {
        monitor_.watch(gateway_);
        monitor_.watch(simulation_);
    }

    [[nodiscard]] Endpoint endpoint() const { return gateway_.endpoint(); }

    void run(const std::function<void()>& started) {
        const std::string_view signal = loop_.run_until_signal(started);
        log::info("stopping on " + std::string{signal});
        gateway_.drain();
        if (!loop_.run_until([this] { return gateway_.websocket_count() == 0; }, drain_timeout)) {
            log::info("connections that did not close in time: " +
                      std::to_string(gateway_.websocket_count()));
        }
        finish_background_work();
    }

private:
    void finish_background_work() {
        deliver();
        if (loop_.run_until([this] { return simulation_.unfinished_jobs() == 0; }, background_timeout))
            return;
        log::warning("background jobs that did not finish in time: " +
                     std::to_string(simulation_.unfinished_jobs()));
        // A thread cannot be cancelled, and destructors would take away what its job is using.
        std::fflush(nullptr);
        std::quick_exit(EXIT_SUCCESS);
    }

    void deliver() {
        bus_.deliver(monotonic_now());
        simulation_.reschedule();
    }

    EventLoop loop_;
    LocalBus bus_;
    Monitor monitor_;
    SimulationRunner simulation_;
    GatewayServer gateway_;
};

}  // namespace

void serve(const ServeOptions& options) {
    process::raise_descriptor_limit();
    Server server{options};
    server.run([&] { announce(options, server.endpoint()); });
}

}  // namespace tickwire
