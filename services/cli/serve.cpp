#include "services/cli/serve.hpp"

#include "services/cli/shard.hpp"
#include "services/gateway/net/admin_server.hpp"
#include "services/runtime/log.hpp"
#include "services/runtime/process.hpp"

#include <cstdio>
#include <cstdlib>

namespace tickwire {
namespace {

namespace fs = std::filesystem;

/// The build tree and an installed package have the same layout.
fs::path web_folder() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "share/tickwire/web";
}

std::string describe_work(const ServerOptions& options) {
    if (options.role == Role::gateway) return "running a gateway";
    std::string games;
    for (const GameDefinition& game : options.games) games += (games.empty() ? "" : ", ") + game.name;
    return (options.role == Role::both ? "serving " : "simulating ") + games + " at " +
           std::to_string(options.rates.tick_rate) + " ticks a second";
}

void announce_pages(const ServerOptions& options, Endpoint endpoint) {
    if (!fs::is_directory(web_folder())) {
        log::warning("no pages will be served: the web folder " + web_folder().string() + " is missing");
    }
    // A browser cannot open the address that stands for every interface.
    if (endpoint.address().is_unspecified()) endpoint.address(boost::asio::ip::address_v4::loopback());
    for (const std::string& page : options.pages) log::print("Open http://" + to_string(endpoint) + page);
}

/// The shard that does the work, and the ports that tell operators about it.
class Server {
public:
    explicit Server(const ServerOptions& options)
        : options_(options), shard_(options, web_folder(), monitor_, local_contents_) {
        if (options.role == Role::simulation) {
            own_port_.emplace(monitor_,
                              AdminServer::Options{options.host, options.port, !options.admin_port});
        }
        if (options.admin_port) {
            const std::string& host = options.admin_host.empty() ? options.host : options.admin_host;
            admin_port_.emplace(monitor_, AdminServer::Options{host, *options.admin_port});
        }
    }

    void run() {
        const std::string_view signal = shard_.loop().run_until_signal([this] { announce(); });
        monitor_.handle_stop();
        log::info("stopping on " + std::string{signal});
        if (shard_.stop()) return;
        // A thread cannot be cancelled, and destructors would take away what its job is using.
        std::fflush(nullptr);
        std::quick_exit(EXIT_SUCCESS);
    }

private:
    void announce() const {
        const Endpoint endpoint = own_port_ ? own_port_->endpoint() : shard_.endpoint().value_or(Endpoint{});
        if (admin_port_) log::info("the admin port is " + to_string(admin_port_->endpoint()));
        log::info(describe_work(options_) + ", listening on " + to_string(endpoint));
        if (options_.role != Role::simulation) announce_pages(options_, endpoint);
    }

    const ServerOptions& options_;
    Monitor monitor_;
    LocalStore::Contents local_contents_;
    Shard shard_;
    /// A gateway answers on the process's port. Without one, this does.
    std::optional<AdminServer> own_port_;
    std::optional<AdminServer> admin_port_;
};

}  // namespace

void serve(const ServerOptions& options) {
    process::raise_descriptor_limit();
    Server{options}.run();
}

}  // namespace tickwire
