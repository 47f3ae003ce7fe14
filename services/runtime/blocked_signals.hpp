#pragma once

#include <csignal>

namespace tickwire {

/// Blocks all signals on this thread until it is destroyed. Threads started meanwhile inherit the mask, and
/// so leave signals to the main thread.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &previous_);
    }
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

}  // namespace tickwire
