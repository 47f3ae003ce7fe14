#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tickwire::test {

/// A temporary folder.
struct WebFolder {
    WebFolder() { std::filesystem::create_directories(path); }
    WebFolder(const WebFolder&) = delete;
    WebFolder& operator=(const WebFolder&) = delete;
    ~WebFolder() { std::filesystem::remove_all(path); }

    std::filesystem::path add(const std::string& name, const std::string& contents = "0123456789") {
        std::filesystem::create_directories((path / name).parent_path());
        std::ofstream{path / name} << contents;
        return path / name;
    }

    std::filesystem::path path =
        std::filesystem::canonical(testing::TempDir()) / ("tickwire-web-" + std::to_string(getpid()));
};

}  // namespace tickwire::test
