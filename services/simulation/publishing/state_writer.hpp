#pragma once

#include "proto/rules/change_log.hpp"

#include <tickwire/v1/bus.pb.h>

// Both quantize, and write secrets too: it is the gateway that keeps them from clients.

namespace tickwire {

/// Writes the rows that have changed, and of their blobs only those that have.
void write_changes(const Schema& schema, const ChangeLog& log, const ChangeLog::Changes& changes,
                   v1::Publication& publication);

/// Writes the last values of despawned entities. `frame` is the snapshot's.
void write_endings(const Schema& schema, const ChangeLog::Changes& changes, Frame frame,
                   v1::Publication& publication);

/// Writes every row of the last snapshot.
void write_whole(const Schema& schema, const ChangeLog& log, v1::Publication& publication);

}  // namespace tickwire
