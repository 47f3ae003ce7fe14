tickwire_library(interpolation
    SOURCES
        interpolator.cpp smoother.cpp smoothing.cpp
        methods/chase.cpp methods/correction.cpp methods/corrector.cpp methods/displacement.cpp methods/draw.cpp
        methods/extrapolation.cpp methods/motion_estimate.cpp methods/reckon.cpp methods/sample.cpp
        methods/spline.cpp
        scene/entity_list.cpp scene/scene.cpp scene/scene_builder.cpp
        timeline/adaptive_delay.cpp timeline/arrival_history.cpp timeline/dormancy.cpp timeline/exit_queue.cpp
        timeline/frame_clock.cpp timeline/playhead.cpp
        timeline/state_buffer.cpp timeline/state_check.cpp timeline/stats_meter.cpp timeline/timeline.cpp
        timeline/timeline_set.cpp
    PUBLIC tickwire_model)
tickwire_optimize_for_speed(methods/draw.cpp)
