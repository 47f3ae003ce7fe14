tickwire_library(interpolation
    SOURCES
        admission.cpp arrival_history.cpp frame_clock.cpp interpolator.cpp playhead.cpp scene.cpp
        smoothing.cpp stage.cpp state_buffer.cpp
    PUBLIC tickwire_codec)
