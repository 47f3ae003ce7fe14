#include "services/gateway/files/media_types.hpp"

#include <boost/beast/core/string.hpp>

#include <ranges>
#include <string_view>

namespace tickwire {
namespace {

struct Format {
    /// Separated by spaces.
    std::string_view extensions;
    MediaType type;
};

constexpr Format formats[] = {
    {".json .ldtk .map .tmj .tsj", {"application/json", true}},
    {".webmanifest", {"application/manifest+json", true}},
    {".bin .data .pck", {"application/octet-stream", true}},
    {".wasm", {"application/wasm", true}},
    {".tmx .xml", {"application/xml", true}},
    {".otf", {"font/otf", true}},
    {".ttf", {"font/ttf", true}},
    {".bmp", {"image/bmp", true}},
    {".svg", {"image/svg+xml", true}},
    {".hdr", {"image/vnd.radiance", true}},
    {".ico", {"image/x-icon", true}},
    {".gltf", {"model/gltf+json", true}},
    {".glb", {"model/gltf-binary", true}},
    {".mtl", {"model/mtl", true}},
    {".obj", {"model/obj", true}},
    {".css", {"text/css; charset=utf-8", true}},
    {".csv", {"text/csv; charset=utf-8", true}},
    {".htm .html", {"text/html; charset=utf-8", true}},
    {".cjs .js .mjs", {"text/javascript; charset=utf-8", true}},
    {".md", {"text/markdown; charset=utf-8", true}},
    {".atlas .fnt .frag .glsl .txt .vert", {"text/plain; charset=utf-8", true}},
    {".vtt", {"text/vtt; charset=utf-8", true}},
    {".wgsl", {"text/wgsl; charset=utf-8", true}},
    {".gz", {"application/gzip", false}},
    {".pdf", {"application/pdf", false}},
    {".zip", {"application/zip", false}},
    {".aac", {"audio/aac", false}},
    {".flac", {"audio/flac", false}},
    {".mid", {"audio/midi", false}},
    {".m4a", {"audio/mp4", false}},
    {".mp3", {"audio/mpeg", false}},
    {".oga .ogg .opus", {"audio/ogg", false}},
    {".wav", {"audio/wav", false}},
    {".weba", {"audio/webm", false}},
    {".woff", {"font/woff", false}},
    {".woff2", {"font/woff2", false}},
    {".apng", {"image/apng", false}},
    {".avif", {"image/avif", false}},
    {".gif", {"image/gif", false}},
    {".jpeg .jpg", {"image/jpeg", false}},
    {".ktx", {"image/ktx", false}},
    {".ktx2", {"image/ktx2", false}},
    {".png", {"image/png", false}},
    {".webp", {"image/webp", false}},
    {".m4v .mp4", {"video/mp4", false}},
    {".ogv", {"video/ogg", false}},
    {".mov", {"video/quicktime", false}},
    {".webm", {"video/webm", false}},
};

}  // namespace

std::optional<MediaType> find_media_type(const std::filesystem::path& file) {
    // Apple fixes both the name of this file in /.well-known/ and its type.
    const std::string extension =
        file.filename() == "apple-app-site-association" ? ".json" : file.extension().string();
    for (const Format& format : formats) {
        for (const auto known : std::views::split(format.extensions, ' ')) {
            if (boost::beast::iequals(extension, {known.data(), known.size()})) return format.type;
        }
    }
    return std::nullopt;
}

}  // namespace tickwire
