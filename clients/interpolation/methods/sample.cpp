#include "clients/interpolation/methods/sample.hpp"

namespace tickwire {

[[gnu::noinline]] void assign(Entity& drawn, const Entity& source) {
    drawn = source;
}

}  // namespace tickwire
