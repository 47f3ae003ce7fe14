#include "examples/arena/window/picture.hpp"

#include <algorithm>
#include <cmath>

namespace arena {
namespace {

constexpr tickwire::Duration trail_life = std::chrono::milliseconds{200};

constexpr SDL_Color night{8, 10, 16, 255};
constexpr SDL_Color ground{20, 25, 38, 255};
constexpr SDL_Color stone{62, 74, 102, 255};
constexpr SDL_Color white{240, 244, 255, 255};
constexpr SDL_Color green{84, 224, 140, 255};
constexpr SDL_Color red{255, 96, 96, 255};
constexpr SDL_Color amber{255, 214, 120, 255};

SDL_Color faded(SDL_Color colour, double opacity) {
    colour.a = static_cast<Uint8>(colour.a * opacity);
    return colour;
}

SDL_Color colour_of(int hue_degrees) {
    const auto channel = [&](int peak_degrees) {
        return static_cast<Uint8>(165 +
                                  90 * std::cos((hue_degrees - peak_degrees) * tickwire::full_turn / 360));
    };
    return {channel(0), channel(120), channel(240), 255};
}

void draw_pickup(Canvas& canvas, Vec2 place) {
    canvas.disc(place, 0.5, faded(green, 0.2));
    canvas.box({place, {0.6, 0.2}}, green);
    canvas.box({place, {0.2, 0.6}}, green);
}

void draw_health(Canvas& canvas, Vec2 place, int left) {
    const Vec2 start = place + Vec2{-0.6, -0.9};
    const Vec2 bar{1.2, 0};
    canvas.line(start, start + bar, 0.14, stone);
    canvas.line(start, start + bar * (1.0 * left / full_health), 0.14, left > 2 * shot_damage ? green : red);
}

void draw_fighter(Canvas& canvas, const Entity& entity, bool is_own) {
    const Vec2 place = entity.get(position);
    const SDL_Color colour = faded(colour_of(entity.get(hue)), entity.get(away) ? 0.4 : 1);
    if (entity.get(health) == 0) {
        canvas.disc(place, fighter_radius, faded(colour, 0.15));
        return;
    }
    const double radians = entity.get(heading).radians;
    if (entity.get(shielded)) canvas.disc(place, fighter_radius + 0.3, faded(white, 0.2));
    if (is_own) canvas.disc(place, fighter_radius + 0.08, white);
    canvas.disc(place, fighter_radius, colour);
    canvas.line(place, place + Vec2{std::cos(radians), std::sin(radians)} * 0.8, 0.18, white);
    draw_health(canvas, place, entity.get(health));
}

}  // namespace

void Picture::add_shot(Vec2 start, Impact impact, tickwire::TimePoint now) {
    trails_.push_back({start, impact, now});
}

void Picture::draw(Canvas& canvas, const tickwire::Scene& scene, EntityId avatar, tickwire::TimePoint now) {
    canvas.clear(night);
    canvas.box(field, ground);
    draw_trails(canvas, now);
    for (const Entity& entity : scene.entities) {
        if (entity.is(wall)) canvas.box({entity.get(position), entity.get(size)}, stone);
        if (entity.is(pickup)) draw_pickup(canvas, entity.get(position));
    }
    for (const Entity& entity : scene.entities) {
        if (entity.is(fighter)) draw_fighter(canvas, entity, entity.id() == avatar);
    }
    canvas.present();
}

void Picture::draw_trails(Canvas& canvas, tickwire::TimePoint now) {
    while (!trails_.empty() && now - trails_.front().fired > trail_life) trails_.pop_front();
    for (const auto& [start, impact, fired] : trails_) {
        const double age = tickwire::to_seconds(now - fired) / tickwire::to_seconds(trail_life);
        const bool has_hit = impact.victim != 0;
        canvas.line(start, impact.point, 0.08, faded(amber, 1 - age));
        canvas.disc(impact.point, (has_hit ? 0.6 : 0.25) * (0.5 + age),
                    faded(has_hit ? red : amber, 1 - age));
    }
}

}  // namespace arena
