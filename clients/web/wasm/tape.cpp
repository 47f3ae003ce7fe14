#include "clients/web/wasm/tape.hpp"

#include <cstring>

namespace tickwire::web {
namespace {

std::size_t cells_for(std::size_t bytes) {
    return (bytes + sizeof(double) - 1) / sizeof(double);
}

}  // namespace

Duration from_milliseconds(double milliseconds) {
    return Duration{std::llround(std::clamp(milliseconds * 1e3, -0x1p60, 0x1p60))};
}

double* InputTape::reserve(std::size_t cells) {
    cells_.resize(cells);
    position_ = 0;
    return cells_.data();
}

void InputTape::read(double& number) {
    const double cell = cells_[position_++];
    if (!std::isnan(cell)) number = cell;
}

void InputTape::read(Duration& duration) {
    const double cell = cells_[position_++];
    if (!std::isnan(cell)) duration = from_milliseconds(cell);
}

void InputTape::read(std::string& bytes) {
    bytes.resize(read<std::size_t>());
    std::memcpy(bytes.data(), cells_.data() + position_, bytes.size());
    position_ += cells_for(bytes.size());
}

void InputTape::read(Kind& kind) {
    auto name = read<std::string>();
    const auto properties = read<std::vector<Property>>();
    kind = Kind{std::move(name), properties, read<Audience>()};
}

void InputTape::read(Record& record) {
    for (double& number : record.numbers()) read(number);
    for (Blob& blob : record.blobs()) read(blob);
}

[[gnu::noinline]] double* OutputTape::extend(std::size_t count) {
    size_ += count;
    if (size_ > cells_.size()) cells_.resize(2 * size_);
    return cells_.data() + (size_ - count);
}

void OutputTape::write(Duration duration) {
    write(static_cast<double>(duration.count()) / 1e3);
}

void OutputTape::write(const std::string& bytes) {
    write(bytes.size());
    std::memcpy(extend(cells_for(bytes.size())), bytes.data(), bytes.size());
}

void OutputTape::write(const Record& record) {
    append(record.numbers());
    for (const Blob& blob : record.blobs()) write(blob);
}

void OutputTape::write(const Kind& kind) {
    write(kind.name());
    write(kind.properties());
    write(kind.audience());
}

}  // namespace tickwire::web
