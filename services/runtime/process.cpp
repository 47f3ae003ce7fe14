#include "services/runtime/process.hpp"

#include "services/runtime/log.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <system_error>

namespace tickwire::process {
namespace {

std::atomic<int> stop_requests = 0;

}  // namespace

std::uint32_t id() {
    return static_cast<std::uint32_t>(getpid());
}

std::string machine_name() {
    std::array<char, 256> name{};
    return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

Duration cpu_time() {
    return from_seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

std::uint64_t memory_bytes() {
    std::uint64_t mapped_pages = 0;
    std::uint64_t resident_pages = 0;
    std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void raise_descriptor_limit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) log::warning("cannot raise the limit on open files");
}

void exit_now(int status) {
    std::fflush(nullptr);
    std::quick_exit(status);
}

void stop_with_parent(std::string_view parent_id) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (std::to_string(getppid()) != parent_id) std::raise(SIGTERM);
}

void catch_stop_signals() {
    // Without SA_RESTART, so that a write to a full pipe is interrupted too.
    struct sigaction stop{};
    stop.sa_handler = [](int /*signal*/) { ++stop_requests; };
    sigaction(SIGINT, &stop, nullptr);
    sigaction(SIGTERM, &stop, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
}

bool stop_requested() {
    return stop_requests > 0;
}

void print(std::string_view text) {
    const int earlier_requests = stop_requests;
    while (!text.empty() && stop_requests == earlier_requests) {
        if (const ssize_t written = write(STDOUT_FILENO, text.data(), text.size()); written >= 0) {
            text.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EPIPE) {
            ++stop_requests;
        } else if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), "cannot write the output");
        }
    }
}

}  // namespace tickwire::process
