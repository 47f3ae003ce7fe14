#include "services/cli/flags.hpp"

#include "services/cli/secrets.hpp"

namespace tickwire::cli {

Flag repeatable(Flag flag, Setter<std::string> add) {
    flag.help += "; repeatable";
    flag.target = [add_one = std::move(add)](const std::vector<std::string>& values) {
        for (const std::string& value : values) add_one(value);
    };
    return flag;
}

void add_secret(Flags& flags, const std::string& name, const std::string& help,
                std::vector<std::string>& secrets) {
    const auto add = [&secrets](const std::string& given_by, const std::string& secret) {
        if (secret.empty()) throw UsageError(given_by, "the secret is empty");
        warn_if_short(secret);
        secrets.push_back(secret);
    };
    const std::string file_flag = name + "-file";
    const auto add_from_file = [add, file_flag](const std::string& path) {
        try {
            add(file_flag, read_secret(path));
        } catch (const std::invalid_argument& error) {
            throw UsageError(file_flag, error.what());
        }
    };
    flags.push_back({name, help, [add, name](const std::string& secret) { add(name, secret); }});
    flags.push_back({.name = file_flag,
                     .help = "The same, from a file",
                     .target = add_from_file,
                     .value_name = "FILE",
                     .excludes = name});
}

}  // namespace tickwire::cli
