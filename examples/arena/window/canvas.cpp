#include "examples/arena/window/canvas.hpp"

#include <cmath>
#include <stdexcept>
#include <vector>

namespace arena {
namespace {

/// SDL scales this logical size to the window's.
constexpr double pixels_per_metre = 30;
constexpr int width = static_cast<int>(field_size.x * pixels_per_metre);
constexpr int height = static_cast<int>(field_size.y * pixels_per_metre);

void require(bool has_worked) {
    if (!has_worked) throw std::runtime_error{std::string{"cannot open a window: "} + SDL_GetError()};
}

SDL_FPoint in_pixels(Vec2 point) {
    return {static_cast<float>(point.x * pixels_per_metre), static_cast<float>(point.y * pixels_per_metre)};
}

}  // namespace

Canvas::Video::Video() {
    require(SDL_Init(SDL_INIT_VIDEO) == 0);
}

Canvas::Canvas()
    : window_(SDL_CreateWindow("Arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                               SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
              SDL_DestroyWindow),
      renderer_(window_ ? SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC) : nullptr,
                SDL_DestroyRenderer) {
    require(renderer_ != nullptr);
    SDL_RenderSetLogicalSize(renderer_.get(), width, height);
    SDL_SetRenderDrawBlendMode(renderer_.get(), SDL_BLENDMODE_BLEND);
}

void Canvas::clear(SDL_Color colour) {
    SDL_SetRenderDrawColor(renderer_.get(), colour.r, colour.g, colour.b, colour.a);
    SDL_RenderClear(renderer_.get());
}

void Canvas::box(const Box& box, SDL_Color colour) {
    fill_convex(box.corners(), colour);
}

void Canvas::disc(Vec2 centre, double radius, SDL_Color colour) {
    std::array<Vec2, 32> outline;
    double radians = 0;
    for (Vec2& point : outline) {
        point = centre + Vec2{std::cos(radians), std::sin(radians)} * radius;
        radians += tickwire::full_turn / outline.size();
    }
    fill_convex(outline, colour);
}

void Canvas::line(Vec2 start, Vec2 end, double thickness, SDL_Color colour) {
    const Vec2 side = across(direction_between(start, end)) * (thickness / 2);
    fill_convex(std::array{start + side, end + side, end - side, start - side}, colour);
}

void Canvas::present() {
    SDL_RenderPresent(renderer_.get());
}

void Canvas::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

Vec2 Canvas::pointer() const {
    SDL_Point mouse{};
    SDL_GetMouseState(&mouse.x, &mouse.y);
    SDL_FPoint logical{};
    SDL_RenderWindowToLogical(renderer_.get(), mouse.x, mouse.y, &logical.x, &logical.y);
    return Vec2{logical.x, logical.y} * (1 / pixels_per_metre);
}

void Canvas::fill_convex(std::span<const Vec2> outline, SDL_Color colour) {
    std::vector<SDL_Vertex> fan;
    for (std::size_t i = 2; i < outline.size(); ++i) {
        for (const Vec2 corner : {outline[0], outline[i - 1], outline[i]}) {
            fan.push_back({.position = in_pixels(corner), .color = colour});
        }
    }
    SDL_RenderGeometry(renderer_.get(), nullptr, fan.data(), static_cast<int>(fan.size()), nullptr, 0);
}

}  // namespace arena
