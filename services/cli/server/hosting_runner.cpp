#include "services/cli/server/hosting_runner.hpp"

#include "services/runtime/clock.hpp"
#include "services/runtime/metrics.hpp"

#include <utility>

namespace tickwire {

HostingRunner::HostingRunner(const Executor& executor, Bus& bus, Store& store, Hosting::Options options)
    : hosting_(bus, store, std::move(options), [this] { reschedule(); }), timer_(executor) {}

void HostingRunner::reschedule() {
    const TimePoint deadline = hosting_.deadline();
    if (deadline >= scheduled_) return;
    timer_.expires_at(scheduled_ = deadline);
    timer_.async_wait([this](ErrorCode error) {
        if (error) return;
        scheduled_ = TimePoint::max();
        hosting_.advance(monotonic_now());
        reschedule();
    });
}

void HostingRunner::report(MetricsPage& page) const {
    const Hosting::Stats stats = hosting_.stats();
    page.gauge("hosting_hosts", "Hosts that have declared a game.", stats.hosts);
    page.gauge("hosting_rooms", "Open rooms that hosts run.", stats.rooms);
    page.gauge("hosting_players", "Players with a seat in those.", stats.players);
    page.counter("hosting_ticks_dropped_total", "Frames given up because a host was behind.",
                 stats.ticks_dropped);
}

}  // namespace tickwire
