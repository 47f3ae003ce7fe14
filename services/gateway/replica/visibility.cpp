#include "services/gateway/replica/visibility.hpp"

#include "proto/model/audience.hpp"

namespace tickwire {

std::vector<KindVisibility> visibility_of(const ChunkLayout& layout, const View& view, bool is_governed) {
    std::vector<KindVisibility> kinds(layout.room_table() + 1);
    for (std::size_t index = 0; index < layout.room_table(); ++index) {
        const Kind& kind = layout.shapes()[index].kind;
        KindVisibility& visibility = kinds[index];
        visibility = {audience_of(kind, is_governed), ground_axes(kind, view), view.strict};
        for (const std::size_t table : layout.overlays(index)) {
            const Audience audience = layout.shapes()[table].audience;
            if (audience == Audience::owner) visibility.owner_table = table;
            if (audience == Audience::group) visibility.group_table = table;
            if (audience == Audience::can_see) visibility.can_see_table = table;
        }
    }
    return kinds;
}

}  // namespace tickwire
