#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <system_error>

namespace tickwire {

/// Reads a file or a pipe of at most `max_mebibytes`, and returns what `parse` makes of its bytes. Throws
/// std::runtime_error if reading fails or `parse` throws one, with a message that begins with the file's
/// name.
template <class Parse>
[[nodiscard]] auto parse_file(const std::filesystem::path& file, std::size_t max_mebibytes, Parse parse) {
    try {
        std::ifstream stream{file, std::ios::binary};
        std::string bytes;
        for (std::array<char, 16'384> block{}; stream;) {
            stream.read(block.data(), block.size());
            bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
            if (bytes.size() > max_mebibytes * 1024 * 1024)
                throw std::runtime_error("the file may take at most " + std::to_string(max_mebibytes) +
                                         " MiB");
        }
        if (!stream.eof()) throw std::runtime_error(std::generic_category().message(errno));
        return parse(bytes);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

}  // namespace tickwire
