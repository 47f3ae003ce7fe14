#include "clients/c/boundary/errors.hpp"

#include <array>
#include <new>
#include <string_view>
#include <typeinfo>

namespace tickwire::capi {
namespace {

struct Failure : std::runtime_error {
    Failure(tickwire_result code, const std::string& message) : runtime_error(message), result(code) {}

    tickwire_result result;
};

/// Of a fixed size, so that reporting cannot fail, and a thread that ends has nothing to destroy.
thread_local std::array<char, 512> last_error{};

tickwire_result report(tickwire_result result, std::string_view message) {
    std::size_t size = message.copy(last_error.data(), last_error.size() - 1);
    // Cuts a long message between two characters of UTF-8.
    while (size > 0 && size < message.size() && (message[size] & 0xc0) == 0x80) --size;
    last_error[size] = '\0';
    return result;
}

}  // namespace

void fail(tickwire_result result, const std::string& message) {
    throw Failure{result, message};
}

tickwire_result report_exception() noexcept {
    try {
        throw;
    } catch (const Failure& failure) {
        return report(failure.result, failure.what());
    } catch (const std::bad_alloc&) {
        return report(TICKWIRE_ERROR_INTERNAL, "out of memory");
    } catch (const std::exception& error) {
        const bool is_misuse = typeid(error) == typeid(std::logic_error);
        return report(is_misuse ? TICKWIRE_ERROR_ARGUMENT : TICKWIRE_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(TICKWIRE_ERROR_INTERNAL, "an unknown exception");
    }
}

extern "C" {

const char* tickwire_last_error() {
    return last_error.data();
}

tickwire_result tickwire_check_version(int32_t abi_version) {
    return guard([&] {
        if (abi_version == TICKWIRE_ABI_VERSION) return;
        fail(TICKWIRE_ERROR_VERSION, "the caller was built for version " + std::to_string(abi_version) +
                                         " of the C interface, and Tickwire " TICKWIRE_RELEASE
                                         " has version " +
                                         std::to_string(TICKWIRE_ABI_VERSION));
    });
}

const char* tickwire_version() {
    return TICKWIRE_RELEASE;
}

}  // extern "C"
}  // namespace tickwire::capi
