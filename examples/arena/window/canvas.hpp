#pragma once

#include "examples/arena/map.hpp"

#include <SDL.h>

#include <memory>
#include <span>
#include <string>

namespace arena {

/// A window that shows the whole field, and is drawn on in metres.
class Canvas {
public:
    /// Throws std::runtime_error if no window can be opened.
    Canvas();

    void clear(SDL_Color colour);
    void box(const Box& box, SDL_Color colour);
    void disc(Vec2 centre, double radius, SDL_Color colour);
    void line(Vec2 start, Vec2 end, double thickness, SDL_Color colour);
    void present();

    void set_title(const std::string& title);
    /// The point of the field that the mouse is over.
    [[nodiscard]] Vec2 pointer() const;

private:
    struct Video {
        Video();
        ~Video() { SDL_Quit(); }
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
    };

    void fill_convex(std::span<const Vec2> outline, SDL_Color colour);

    Video video_;
    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_;
    std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer_;
};

}  // namespace arena
