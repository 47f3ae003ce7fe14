#include "services/cli/server/serve.hpp"

#include "services/cli/server/shard_threads.hpp"
#include "services/console/page_files.hpp"
#include "services/gateway/server/admin_server.hpp"
#include "services/gateway/server/load_balancer.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/process.hpp"

#include <cstdlib>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

/// A path in the installation that holds the program. Our build tree has the same layout.
fs::path installed_path(const fs::path& path) {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share" / path;
}

/// The page that CMake's tickwire_add_page made for this program, if any. The folder includes the client.
std::optional<fs::path> own_page() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (const fs::path& page : {fs::path{program} += ".page", installed_path(program.filename() / "page")}) {
        std::error_code ignored;
        if (fs::is_directory(page, ignored)) return page;
    }
    return std::nullopt;
}

std::string describe_work(const ServerOptions& options) {
    if (options.role == ServerRole::gateway) return "running a gateway";
    std::string games;
    for (const GameDefinition& game : options.games) {
        games += (games.empty() ? "" : ", ") + game.name;
        if (game.rates) games += " (at its own " + std::to_string(game.rates->tick_rate) + ")";
    }
    if (games.empty()) games = "no game of its own";
    return (options.role == ServerRole::both ? "serving " : "simulating ") + games + " at " +
           std::to_string(options.rates.tick_rate) + " ticks a second";
}

std::string url_of(Endpoint endpoint) {
    // A browser cannot open the address that stands for every interface.
    if (endpoint.address().is_unspecified()) endpoint.address(boost::asio::ip::address_v4::loopback());
    return "http://" + to_string(endpoint);
}

/// Serves the console on whichever of the gateways is keeping up.
void add_console(const std::vector<GatewayServer*>& gateways, AdminServer::Options& admin) {
    admin.console = {[](const HttpRequest& /*request*/) { return true; }, console_page_files()};
    admin.find_console = [gateways] {
        const auto is_stalled = [](const GatewayServer* gateway) {
            return gateway->is_stalled(monotonic_now());
        };
        return (*std::ranges::min_element(gateways, {}, is_stalled))->console_home();
    };
}

void announce_pages(const ServerOptions& options, const Endpoint& endpoint) {
    if (!options.web.own.empty() && !fs::exists(options.web.own / "index.html"))
        log::warning(options.web.own.string() + " has no index.html");
    // Only a page would import the client.
    if (!options.web.own.empty() && !fs::is_directory(options.web.built_in) &&
        !fs::exists(options.web.own / "tickwire.js")) {
        log::warning("tickwire.js cannot be served: " + options.web.built_in.string() +
                     " is missing. A game's own program gets it from tickwire_add_page");
    }
    for (const std::string& page : options.pages) log::print("Open " + url_of(endpoint) + page);
}

/// The shards that do the work, and the ports through which clients and operators reach them.
class Server {
public:
    explicit Server(const ServerOptions& options) : shared_(options), options_(options) {
        std::vector<GatewayServer*> gateways;
        while (shards_.size() < options.threads) {
            shards_.push_back(std::make_unique<Shard>(options, shared_));
            gateways.push_back(shards_.back()->gateway());
        }
        if (options.threads > 1) main_loop_.emplace();

        if (options.role == ServerRole::simulation) {
            probe_port_.emplace(shared_.monitor,
                                AdminServer::Options{options.host, options.port, !options.admin_port});
        } else {
            const Listener::Options port{options.host, options.port, shared_.limiter.max_sockets()};
            balancer_.emplace(main_loop().executor(), port, gateways);
        }
        if (options.admin_port) {
            const std::string& host = options.admin_host.empty() ? options.host : options.admin_host;
            AdminServer::Options admin{host, *options.admin_port};
            if (balancer_) add_console(gateways, admin);
            admin_port_.emplace(shared_.monitor, admin);
        }
    }

    void run() { main_loop_ ? run_on_threads() : run_alone(); }

private:
    /// The main thread's loop, which accepts connections and catches signals.
    EventLoop& main_loop() { return main_loop_ ? *main_loop_ : shards_.front()->loop(); }

    void run_alone() {
        wait_for_signal();
        std::latch clients_gone{1};
        if (!shards_.front()->stop(clients_gone)) process::exit_now(EXIT_SUCCESS);
    }

    void run_on_threads() {
        if (options_.role == ServerRole::both) exchange_heartbeats();
        ShardThreads threads{main_loop(), shards_};
        wait_for_signal();
        if (!threads.stop(Shard::longest_stop(options_))) process::exit_now(EXIT_SUCCESS);
    }

    /// Lets the very first client find every game. In the first round each shard answers the roll calls, and
    /// in the second it receives the other shards' answers.
    void exchange_heartbeats() {
        for (int round = 0; round < 2; ++round) {
            for (const auto& shard : shards_) shard->catch_up();
        }
    }

    void wait_for_signal() {
        const std::string_view signal = main_loop().run_until_signal([this] { announce(); });
        shared_.monitor.handle_stop();
        log::info("stopping on " + std::string{signal});
    }

    void announce() const {
        const Endpoint endpoint = balancer_     ? balancer_->endpoint()
                                  : probe_port_ ? probe_port_->endpoint()
                                                : Endpoint{};
        if (admin_port_) log::info("the admin port is " + to_string(admin_port_->endpoint()));
        log::info(describe_work(options_) + ", on " + std::to_string(options_.threads) +
                  (options_.threads == 1 ? " thread" : " threads") + ", listening on " + to_string(endpoint));
        if (balancer_ && options_.secrets.empty() && options_.jwks.empty() &&
            !endpoint.address().is_loopback())
            log::warning(
                "listening beyond loopback without --secret: anyone who can reach the port can join");
        for (const GameDefinition& game : options_.games) {
            if (game.persistent && !options_.has_lasting_store())
                log::warning(fleeting_saves_warning(game.name));
        }
        if (options_.role == ServerRole::simulation) return;
        announce_pages(options_, endpoint);
        announce_console(admin_port_ ? admin_port_->endpoint() : endpoint);
    }

    void announce_console(const Endpoint& endpoint) const {
        const bool has_loopback = endpoint.address().is_loopback() || endpoint.address().is_unspecified();
        if (!admin_port_ && (!has_loopback || StaticFiles{options_.web}.has_own(ConsoleRoute::page_path)))
            return log::info("this port cannot serve the console: give it one with --admin-port");
        const std::string line =
            "The console is at " + url_of(endpoint) + std::string{ConsoleRoute::page_path};
        if (shared_.console_key.empty()) return log::info(line + ", for a token with the role admin");
        // A browser keeps the fragment to itself, so the key reaches no proxy's log.
        if (!log::is_off()) log::print(line + "#key=" + shared_.console_key);
    }

    SharedState shared_;
    const ServerOptions& options_;
    std::vector<std::unique_ptr<Shard>> shards_;
    /// With several shards the main thread runs none of them, so that a stalled game cannot stop it accepting
    /// connections.
    std::optional<EventLoop> main_loop_;
    /// The process's main port is one of these two: a gateway's, or a simulation's for probes.
    std::optional<LoadBalancer> balancer_;
    std::optional<AdminServer> probe_port_;
    std::optional<AdminServer> admin_port_;
};

}  // namespace

void serve(const ServerOptions& options) {
    process::raise_descriptor_limit();
    ServerOptions chosen = options;
    const std::optional<fs::path> page = own_page();
    chosen.web.built_in = page.value_or(installed_path("tickwire/web"));
    if (page && chosen.web.own.empty()) chosen.web.own = *page;
    Server{chosen}.run();
}

}  // namespace tickwire
