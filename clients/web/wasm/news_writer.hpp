#pragma once

#include "clients/core/events/news.hpp"
#include "clients/web/wasm/tape.hpp"

namespace tickwire::web {

/// Both write what src/scene/listeners.ts reads.
void write_news(const News& news, const Schema& schema, OutputTape& tape);
void write_events(const std::vector<Record>& events, const Schema& schema, OutputTape& tape);

}  // namespace tickwire::web
