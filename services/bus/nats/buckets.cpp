#include "services/bus/nats/buckets.hpp"

#include "services/runtime/clock.hpp"

namespace tickwire::nats {
namespace {

using namespace std::chrono_literals;
using Status = Store::Status;

constexpr Duration prepare_timeout = 2s;
constexpr std::chrono::nanoseconds room_lifetime = 24h;

std::string name_of(Store::Bucket bucket) {
    return bucket == Store::Bucket::rooms ? "tickwire-rooms" : "tickwire-unreadable";
}

// Keys are read and written through the bucket's stream. The library's key-value calls do not tell a conflict
// from other errors, take no deadline, and may read from a replica that lags.
std::string stream_of(const Store::Key& key) {
    return "KV_" + name_of(key.bucket);
}

std::string subject_of(const Store::Key& key) {
    return "$KV." + name_of(key.bucket) + "." + key.name;
}

natsStatus create_if_missing(jsCtx* context, Store::Bucket bucket, int replicas) {
    const std::string name = name_of(bucket);
    kvStore* opened = nullptr;
    natsStatus status = js_KeyValue(&opened, context, name.c_str());
    if (status == NATS_NOT_FOUND) {
        kvConfig config;
        kvConfig_Init(&config);
        config.Bucket = name.c_str();
        config.History = 1;
        config.TTL = bucket == Store::Bucket::rooms ? room_lifetime.count() : 0;
        config.StorageType = js_FileStorage;
        config.Replicas = replicas;
        status = js_CreateKeyValue(&opened, context, &config);
    }
    kvStore_Destroy(opened);
    return status;
}

}  // namespace

Buckets::Buckets(std::shared_ptr<const Session> session) : session_(std::move(session)) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = timeout_ms(prepare_timeout);
    jsCtx* raw = nullptr;
    // If this fails, so does every call that is given the null context.
    natsConnection_JetStream(&raw, session_->handle(), &options);
    context_.reset(raw);
}

std::optional<std::string> Buckets::prepare(int replicas) {
    for (const Store::Bucket bucket : {Store::Bucket::rooms, Store::Bucket::unreadable}) {
        const natsStatus status = create_if_missing(context_.get(), bucket, replicas);
        if (status == NATS_NO_RESPONDERS) return "JetStream is off: start nats-server with --jetstream";
        if (status != NATS_OK)
            return "cannot open the JetStream bucket " + name_of(bucket) + ": " + explain(status);
    }
    are_prepared_ = true;
    return std::nullopt;
}

Store::Result Buckets::get(const Store::Key& key, TimePoint deadline) {
    Latest latest = read(key, deadline);
    return latest.is_marker ? Store::Result{} : std::move(latest.result);
}

Store::Result Buckets::put(const Store::Key& key, Store::Revision expected, const std::string& value,
                           TimePoint deadline) {
    Store::Result result = write(key, expected, value, deadline);
    if (result.status != Status::conflict || expected != 0) return result;

    const Latest latest = read(key, deadline);
    if (latest.result.status == Status::failed) return latest.result;
    return latest.is_marker ? write(key, latest.result.revision, value, deadline) : result;
}

Buckets::Latest Buckets::read(const Store::Key& key, TimePoint deadline) {
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = timeout_ms(deadline - monotonic_now());
    natsMsg* raw = nullptr;
    jsErrCode code{};
    const natsStatus status =
        js_GetLastMsg(&raw, context_.get(), stream_of(key).c_str(), subject_of(key).c_str(), &options, &code);
    const OwnedMessage message{raw};
    if (code == JSNoMessageFoundErr) return {};
    if (status != NATS_OK) return {failure(status, code)};

    const char* operation = nullptr;
    return {.result = {.revision = natsMsg_GetSequence(raw), .value = std::string{payload_of(message)}},
            .is_marker = natsMsgHeader_Get(raw, "KV-Operation", &operation) == NATS_OK};
}

Store::Result Buckets::write(const Store::Key& key, Store::Revision expected, const std::string& value,
                             TimePoint deadline) {
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.MaxWait = timeout_ms(deadline - monotonic_now());
    options.ExpectLastSubjectSeq = expected;
    options.ExpectNoMessage = expected == 0;
    jsPubAck* raw = nullptr;
    jsErrCode code{};
    const natsStatus status = js_Publish(&raw, context_.get(), subject_of(key).c_str(), value.data(),
                                         static_cast<int>(value.size()), &options, &code);
    const Owned<jsPubAck, jsPubAck_Destroy> acknowledgement{raw};
    if (code == JSStreamWrongLastSequenceErr) return {.status = Status::conflict};
    if (status != NATS_OK) return failure(status, code);
    return {.revision = acknowledgement->Sequence};
}

Store::Result Buckets::failure(natsStatus status, jsErrCode code) {
    if (status == NATS_NO_RESPONDERS || code == JSStreamNotFoundErr) are_prepared_ = false;
    return {.status = Status::failed, .error = "JetStream: " + explain(status)};
}

}  // namespace tickwire::nats
