tickwire_library(interpolation
    SOURCES
        adaptive_delay.cpp admission.cpp arrival_history.cpp chase.cpp correction.cpp displacement.cpp draw.cpp
        frame_clock.cpp guess.cpp habit.cpp interpolator.cpp lane.cpp motion.cpp playhead.cpp reckon.cpp scene.cpp
        smoothing.cpp spline.cpp stage.cpp state_buffer.cpp
    PUBLIC tickwire_model)
tickwire_optimize_for_speed(draw.cpp)
