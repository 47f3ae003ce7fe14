#include "services/simulation/checkpoint/seal.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <boost/crc.hpp>

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// Thirty years at the highest tick rate, and far too small to overflow when converted to microseconds.
constexpr std::uint64_t max_frame = std::uint64_t{1} << 40U;

std::uint32_t checksum_of(std::string_view bytes) {
    boost::crc_32_type crc;
    crc.process_bytes(bytes.data(), bytes.size());
    return crc.checksum();
}

}  // namespace

std::string seal(const v1::Checkpoint& checkpoint, std::uint32_t version) {
    v1::SealedCheckpoint sealed;
    sealed.set_version(version);
    sealed.set_body(checkpoint.SerializeAsString());
    sealed.set_checksum(checksum_of(sealed.body()));
    return sealed.SerializeAsString();
}

v1::Checkpoint unseal(std::string_view bytes, std::uint32_t max_version) {
    const auto sealed = parse<v1::SealedCheckpoint>(bytes);
    require_intact(sealed && sealed->version() != 0, "it is no checkpoint at all");
    if (sealed->version() > max_version) {
        throw std::runtime_error("it is of version " + std::to_string(sealed->version()) +
                                 ", and this build reads up to " + std::to_string(max_version));
    }
    require_intact(sealed->checksum() == checksum_of(sealed->body()), "its checksum is wrong");
    auto checkpoint = parse<v1::Checkpoint>(sealed->body());
    require_intact(checkpoint.has_value(), "its body cannot be parsed");
    require_intact(checkpoint->frame() < max_frame, "its frame is out of range");
    return *std::move(checkpoint);
}

std::uint32_t sealed_version(std::string_view bytes) {
    const auto sealed = parse<v1::SealedCheckpoint>(bytes);
    return sealed ? sealed->version() : 0;
}

}  // namespace tickwire
