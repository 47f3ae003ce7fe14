tickwire_library(rules
    SOURCES
        cause.cpp change_log.cpp event_budget.cpp game.cpp history.cpp path.cpp picture.cpp
        timer_queue.cpp world.cpp world_state.cpp
        telemetry/game_log.cpp telemetry/game_metrics.cpp
    PUBLIC tickwire_codec)
