// What reading and writing OpenEXR share. Its pixels are linear and premultiplied, like an image's own.
#pragma once

#include <clkit/core/error.hpp>

#include <IexBaseExc.h>
#include <ImfHeader.h>

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// Channels that make an image.
struct ExrLayer {
    enum class Kind { data, luminance, luminance_chroma, rgb };

    std::string name;
    int part = 0;
    std::string prefix;  ///< Of its channels' names, with the dot.
    Kind kind = Kind::data;
    /// One channel for gray, or else three, of which a missing one has no name. RY, Y and BY are in that
    /// order.
    std::vector<std::string> colors;
    std::string alpha;
};

/// The layer or channel of that name, or with no name the main colour layer.
ExrLayer choose_exr_layer(const std::vector<Imf::Header>& parts, std::string_view name);

/// The Storage::details of a decoded file.
struct ExrDetails {
    Imf::Header header;
    ExrLayer layer;
};

/// Runs `action`, and turns the library's failure into an Error that starts with `summary`.
template <class Action>
auto or_exr_error(std::string_view summary, const Action& action) {
    try {
        return action();
    } catch (const Iex::BaseExc& error) {
        // The cause follows the stream's name, which is empty.
        constexpr std::string_view after_name = "\"\". ";
        std::string_view cause = error.what();
        if (const std::size_t found = cause.rfind(after_name); found != std::string_view::npos) {
            cause.remove_prefix(found + after_name.size());
        }
        cause = cause.substr(0, cause.find_last_not_of(". \n") + 1);
        throw Error{std::string{summary}.append(" (").append(cause).append(")")};
    }
}

}  // namespace clkit::detail
