#include "image/codec/xmp.hpp"

#include <string_view>

namespace clkit::detail {
namespace {

constexpr std::string_view xml_blanks = " \t\r\n";
constexpr std::size_t nowhere = std::string_view::npos;

struct XmpNamespace {
    std::string_view uri;
    std::string_view usual_prefix;
};

constexpr XmpNamespace tiff_namespace{"http://ns.adobe.com/tiff/1.0/", "tiff"};
constexpr XmpNamespace exif_namespace{"http://ns.adobe.com/exif/1.0/", "exif"};
constexpr XmpNamespace basic_namespace{"http://ns.adobe.com/xap/1.0/", "xmp"};

/// With the prefix that the packet declares.
std::string qualified_name(std::string_view xmp, const XmpNamespace& space, std::string_view name) {
    constexpr std::string_view declaration = "xmlns:";
    std::string_view prefix = space.usual_prefix;
    const std::size_t uri = std::min(xmp.find('"' + std::string{space.uri} + '"'),
                                     xmp.find('\'' + std::string{space.uri} + '\''));
    if (const std::size_t start = xmp.rfind(declaration, uri); uri != nowhere && start != nowhere) {
        prefix = xmp.substr(start + declaration.size());
        prefix = prefix.substr(0, prefix.find_first_of("= \t\r\n:"));
    }
    return std::string{prefix}.append(":").append(name);
}

/// A property is either an attribute, as in `name="1"`, or an element, as in `<name>1</name>`.
std::string with_number(std::string_view xmp, const XmpNamespace& space, std::string_view property,
                        std::size_t value) {
    const std::string name = qualified_name(xmp, space, property);
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = xmp.find(name, 1); at != nowhere; at = xmp.find(name, at + name.size())) {
        const bool is_element = xmp[at - 1] == '<';
        const std::size_t after = at + name.size();
        const std::size_t start = xmp.find_first_not_of(is_element ? "> \t\r\n" : "=\"' \t\r\n", after);
        const std::size_t end = xmp.find_first_not_of("0123456789", start);
        if ((is_element || xml_blanks.find(xmp[at - 1]) != nowhere) && start != after && start < end &&
            end != nowhere && start >= copied) {
            result.append(xmp.substr(copied, start - copied)).append(std::to_string(value));
            copied = end;
        }
    }
    return result.append(xmp.substr(copied));
}

void remove_element(std::string& xmp, const std::string& name) {
    const std::string closing = "</" + name + '>';
    const std::size_t start = xmp.find('<' + name);
    if (const std::size_t end = xmp.find(closing, start); end != nowhere) {
        xmp.erase(start, end + closing.size() - start);
    }
}

}  // namespace

std::string corrected_xmp(std::string xmp, ImageSize size) {
    xmp = with_number(xmp, tiff_namespace, "Orientation", static_cast<int>(Orientation::top_left));
    xmp = with_number(xmp, tiff_namespace, "ImageWidth", size.width);
    xmp = with_number(xmp, tiff_namespace, "ImageLength", size.height);
    xmp = with_number(xmp, exif_namespace, "PixelXDimension", size.width);
    xmp = with_number(xmp, exif_namespace, "PixelYDimension", size.height);
    remove_element(xmp, qualified_name(xmp, basic_namespace, "Thumbnails"));
    return xmp;
}

}  // namespace clkit::detail
