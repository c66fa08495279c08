// A stored program, as it is and under a checksum that matches. It is refused, or else it is sound.
#include "fuzz.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/type_names.hpp"
#include "core/format/program_archive.hpp"

#include <algorithm>

namespace {

using namespace clkit::detail;
using namespace std::string_literals;

/// Bytes from here on stand for the small numbers that the format stores in eight.
constexpr unsigned first_shorthand = 0xC0;

std::string body_from(std::string_view input) {
    std::string body;
    for (const char byte : input) {
        const unsigned value = static_cast<unsigned char>(byte);
        body += static_cast<char>(value < first_shorthand ? value : value - first_shorthand);
        body.append(value < first_shorthand ? 0 : sizeof(std::uint64_t) - 1, '\0');
    }
    return body;
}

void check(std::string_view bytes) {
    ProgramArchive archive;
    try {
        archive = unpack(bytes);
    } catch (const clkit::Error&) {
        return;
    }
    fuzz::require(pack(archive) == bytes, "no byte is ignored");
    for (const Signature& signature : archive.signatures) {
        for (const Parameter& parameter : signature.parameters) {
            fuzz::require(
                parameter.kind >= Parameter::Kind::value && parameter.kind <= Parameter::Kind::unknown,
                "a parameter has a kind that the argument checks know");
            const auto types = builtin_types();
            fuzz::require(parameter.type.scalar == Scalar::none ||
                              std::ranges::find(types, parameter.type, &NamedType::type) != types.end(),
                          "a number's size is that of its type");
        }
    }
}

}  // namespace

void fuzz::run(std::string_view input) {
    check(input);
    const std::string body = body_from(input);
    check("clkitprg\1\0\0\0\0\0\0\0"s + digest(body) + body);
}
