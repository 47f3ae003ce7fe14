#include "services/simulation/calls/open_requests.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/simulation/publishing/event_publisher.hpp"

#include <tickwire/limits.hpp>

#include <utility>

namespace tickwire {
namespace {

/// A publication takes no more answers once it has this much, so that the event log keeps several
/// publications.
constexpr std::size_t bytes_per_publication = std::size_t{64} * 1024;

v1::Event failure_answer(const std::string& message) {
    v1::Event answer;
    answer.mutable_answer()->set_failure(message.substr(0, limits::string_bytes));
    return answer;
}

v1::Event reply_answer(const Record& values) {
    if (const auto error = check(values)) misuse(error->message);
    v1::Event answer;
    to_proto(values, *answer.mutable_values());
    if (const std::size_t size = answer.values().ByteSizeLong(); size > limits::reply_bytes) {
        misuse("a reply takes " + std::to_string(size) + " bytes, and the limit is " +
               std::to_string(limits::reply_bytes));
    }
    return answer;
}

}  // namespace

Request OpenRequests::open(PlayerId player, std::uint64_t number, const RequestKind& kind, Record args) {
    auto& requests = open_[player];
    if (requests.size() == limits::pending_requests) {
        fail(player, requests.begin()->first,
             "the game has left " + std::to_string(limits::pending_requests) + " requests unanswered");
    }
    requests.emplace(number, kind.reply);

    Request request;
    request.kind = kind;
    request.args = std::move(args);
    request.room_ = weak_from_this();
    request.player_ = player;
    request.number_ = number;
    return request;
}

void OpenRequests::refuse(PlayerId player, std::uint64_t number) {
    queue(player, number, failure_answer("the request does not fit the schema"));
}

void OpenRequests::lose(PlayerId player, std::uint64_t number) {
    v1::Event answer;
    answer.mutable_answer()->set_is_lost(true);
    queue(player, number, std::move(answer));
}

void OpenRequests::reply(PlayerId player, std::uint64_t number, const Record& values) {
    const auto requests = open_.find(player);
    if (requests == open_.end() || !requests->second.contains(number)) return;
    if (!values.is(requests->second.at(number))) misuse("a reply is not of its request's kind of reply");
    queue(player, number, reply_answer(values));
    requests->second.erase(number);
}

void OpenRequests::fail(PlayerId player, std::uint64_t number, const std::string& message) {
    const auto requests = open_.find(player);
    if (requests != open_.end() && requests->second.erase(number) > 0)
        queue(player, number, failure_answer(message));
}

void OpenRequests::handle_leave(PlayerId player) {
    open_.erase(player);
    for (const Waiting& waiting : waiting_) {
        if (waiting.player == player) waiting_bytes_ -= waiting.bytes;
    }
    std::erase_if(waiting_, [player](const Waiting& waiting) { return waiting.player == player; });
}

void OpenRequests::send_answers(EventPublisher& events, Frame frame) {
    for (std::size_t sent = 0; !waiting_.empty(); waiting_.pop_front()) {
        Waiting& next = waiting_.front();
        if (sent >= bytes_per_publication || !events.has_space_for(next.bytes)) return;
        sent += next.bytes;
        waiting_bytes_ -= next.bytes;
        next.answer.set_frame(static_cast<std::uint64_t>(frame));
        events.add(next.player, std::move(next.answer));
    }
}

std::vector<std::uint64_t> OpenRequests::unanswered(PlayerId player) const {
    std::vector<std::uint64_t> numbers;
    if (const auto requests = open_.find(player); requests != open_.end()) {
        for (const auto& [number, kind] : requests->second) numbers.push_back(number);
    }
    for (const Waiting& waiting : waiting_) {
        if (waiting.player == player) numbers.push_back(waiting.answer.answer().request());
    }
    return numbers;
}

void OpenRequests::queue(PlayerId player, std::uint64_t number, v1::Event answer) {
    answer.mutable_answer()->set_request(number);
    const std::size_t bytes = answer.ByteSizeLong() + sizeof(Waiting);
    if (waiting_bytes_ + bytes > max_waiting_bytes) return;
    waiting_bytes_ += bytes;
    waiting_.push_back({player, std::move(answer), bytes});
}

}  // namespace tickwire
