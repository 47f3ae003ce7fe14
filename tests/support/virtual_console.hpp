#pragma once

#include "services/console/console.hpp"
#include "services/console/survey/survey_agent.hpp"
#include "tests/support/match.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace tickwire::testing {

/// What a console's page has last been told.
class ConsolePage {
public:
    ConsolePage(Agenda& agenda, Console& console) : socket(agenda, console, {}) {
        socket.on_message = [this](const std::string& text) {
            const boost::json::value message = boost::json::parse(text);
            latest_[message.at("type").as_string()] = message;
            ++messages;
            bytes += text.size();
        };
    }

    void send(const boost::json::object& request) { socket.write(boost::json::serialize(request)); }
    void open(const std::string& game, const std::string& room, boost::json::object more = {}) {
        more.insert({{"type", "select"}, {"game", game}, {"room", room}});
        send(more);
    }

    /// By a JSON pointer that starts with the message's type, such as "/overview/totals/rooms". Null if
    /// there is nothing.
    [[nodiscard]] boost::json::value at(const std::string& pointer) const {
        boost::system::error_code missing;
        const boost::json::value all = latest_;
        const boost::json::value* found = all.find_pointer(pointer, missing);
        return found != nullptr ? *found : nullptr;
    }

    /// -1 if there is none.
    [[nodiscard]] double number(const std::string& pointer) const {
        const boost::json::value found = at(pointer);
        return found.is_number() ? found.to_number<double>() : -1;
    }

    [[nodiscard]] std::string text(const std::string& pointer) const {
        const boost::json::value found = at(pointer);
        return found.is_string() ? std::string{std::string_view{found.get_string()}}
                                 : boost::json::serialize(found);
    }

    VirtualSocket socket;
    std::size_t messages = 0;
    std::size_t bytes = 0;

private:
    boost::json::object latest_;
};

/// A console on a match's first gateway, with agents for that gateway and the first simulation. Each agent
/// counts as a process.
class VirtualConsole {
public:
    static constexpr const char* key = "sesame";

    explicit VirtualConsole(Match& match, CheckCredential check = require_key(key))
        : match_(match),
          console_(match.bus().connect(), match.gateway().commands(),
                   {.check_credential = std::move(check),
                    .log = [this](const std::string& line) { log.push_back(line); }}) {
        add_agent({.gateway = &match.gateway()});
        add_agent({.simulation = &match.simulation()});
        advance();
    }

    /// Returns a number for `remove_agent`.
    std::uint64_t add_agent(SurveyAgent::Options options) {
        const std::uint64_t id = options.id = options.process.id = options.process.pid = ++agents_made_;
        options.clock = [this] { return match_.now() + busy; };
        agents_.try_emplace(id, match_.bus().connect(), std::move(options));
        return id;
    }
    /// It must precede the crash of what the agent reads. The first simulation's agent is number 2.
    void remove_agent(std::uint64_t id) { agents_.erase(id); }

    ConsolePage& connect() { return pages_.emplace_back(match_.agenda(), console_); }
    ConsolePage& sign_in(const std::string& credential = key) {
        ConsolePage& page = connect();
        page.send({{"type", "signIn"}, {"credential", credential}});
        return page;
    }

    [[nodiscard]] const Console& console() const { return console_; }

    /// A game adds to this to make its tick seem to take time.
    Duration busy{};
    std::vector<std::string> log;

private:
    void advance() {
        console_.advance(match_.now());
        match_.agenda().at(match_.now() + Console::advance_interval, [this] { advance(); });
    }

    Match& match_;
    Console console_;
    std::uint32_t agents_made_ = 0;
    std::map<std::uint64_t, SurveyAgent> agents_;
    std::deque<ConsolePage> pages_;
};

}  // namespace tickwire::testing
