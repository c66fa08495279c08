#include "core/format/program_archive.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/type_names.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdint>

namespace clkit::detail {
namespace {

constexpr std::string_view archive_magic = "clkitprg";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t digest_digits = 32;

/// A matching checksum does not show that this library wrote the fields.
void require_valid(bool is_valid) {
    if (!is_valid) {
        throw Error{"it does not follow the format of a stored program"};
    }
}

bool is_valid_parameter(const Parameter& parameter) {
    const auto types = builtin_types();
    return parameter.kind >= Parameter::Kind::value && parameter.kind <= Parameter::Kind::unknown &&
           (parameter.type.scalar == Scalar::none ||
            std::ranges::find(types, parameter.type, &NamedType::type) != types.end());
}

/// An image has no size, so that number holds its typedef's dimensions, and above them its unfit textures.
constexpr unsigned typedef_dimension_bits = 2;

bool has_image_facts(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::image && parameter.type.scalar == Scalar::none;
}

/// The bits of a parameter's last number.
constexpr unsigned read_only_bit = 1;
constexpr unsigned ignores_sign_bit = 2;

class Writer {
public:
    template <class T>
    void number(const T& value) {
        for (std::size_t byte = 0; byte < sizeof(std::uint64_t); ++byte) {
            bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> (byte * CHAR_BIT));
        }
    }

    void text(const std::string& value) {
        number(value.size());
        bytes += value;
    }

    void size(const Parameter& parameter) {
        number(has_image_facts(parameter) ? parameter.typedef_dimensions | parameter.unfit_texels.to_ulong()
                                                                               << typedef_dimension_bits
                                          : parameter.type.size);
    }

    void marks(const Parameter& parameter) {
        number((parameter.read_only ? read_only_bit : 0) | (parameter.ignores_sign ? ignores_sign_bit : 0));
    }

    template <class T>
    void count(const std::vector<T>& items) {
        number(items.size());
    }

    std::string bytes;
};

class Parser {
public:
    explicit Parser(std::string_view bytes) : rest{bytes} {}

    template <class T>
    void number(T& value) {
        const std::string_view bytes = take(sizeof(std::uint64_t));
        std::uint64_t sum = 0;
        for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
            sum |= std::uint64_t{static_cast<unsigned char>(bytes[byte])} << (byte * CHAR_BIT);
        }
        value = static_cast<T>(sum);
        require_valid(static_cast<std::uint64_t>(value) == sum);
    }

    void text(std::string& value) { value = take(length()); }

    void size(Parameter& parameter) {
        if (!has_image_facts(parameter)) {
            return number(parameter.type.size);
        }
        unsigned facts = 0;
        number(facts);
        parameter.typedef_dimensions = facts % (1U << typedef_dimension_bits);
        parameter.unfit_texels = facts >> typedef_dimension_bits;
        require_valid(parameter.unfit_texels.to_ulong() == facts >> typedef_dimension_bits);
    }

    void marks(Parameter& parameter) {
        unsigned bits = 0;
        number(bits);
        parameter.read_only = (bits & read_only_bit) != 0;
        parameter.ignores_sign = (bits & ignores_sign_bit) != 0;
        require_valid(bits <= (read_only_bit | ignores_sign_bit));
    }

    template <class T>
    void count(std::vector<T>& items) {
        items.resize(length());
    }

    std::string_view take(std::size_t size) {
        require_remaining(size);
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(size);
        return taken;
    }

    std::string_view rest;

private:
    void require_remaining(std::uint64_t size) const {
        if (size > rest.size()) {
            throw Error{"it is cut short"};
        }
    }

    std::size_t length() {
        std::uint64_t size = 0;
        number(size);
        require_remaining(size);
        return static_cast<std::size_t>(size);
    }
};

/// The order of the fields, for both writing and parsing.
template <class Stream, class Archive>
void transfer_fields(Stream& stream, Archive& archive) {
    stream.text(archive.device);
    stream.text(archive.key);
    stream.text(archive.flags);
    stream.text(archive.log);
    stream.count(archive.signatures);
    for (auto& signature : archive.signatures) {
        stream.text(signature.name);
        stream.count(signature.parameters);
        for (auto& parameter : signature.parameters) {
            stream.text(parameter.name);
            stream.text(parameter.type_name);
            stream.number(parameter.kind);
            stream.number(parameter.type.scalar);
            stream.number(parameter.type.lanes);
            stream.size(parameter);
            stream.marks(parameter);
        }
    }
    stream.text(archive.binary);
}

}  // namespace

std::string device_identity(const Device& device) {
    return fmt::format("{} ({}, {}, driver {})", device.name(), device.platform_name(),
                       device.opencl_version(), device.driver_version());
}

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string pack(const ProgramArchive& archive) {
    Writer body;
    transfer_fields(body, archive);
    Writer version;
    version.number(format_version);
    return fmt::format("{}{}{}{}", archive_magic, version.bytes, digest(body.bytes), body.bytes);
}

ProgramArchive unpack(std::string_view bytes) {
    if (!bytes.starts_with(archive_magic)) {
        throw Error{
            "it did not come from Program::binary(). Give a driver's own binary to Program::from_handle()"};
    }
    Parser parser{bytes.substr(archive_magic.size())};
    std::uint64_t version = 0;
    parser.number(version);
    if (version != format_version) {
        throw Error{fmt::format("its format version is {}, but this release reads only version {}", version,
                                format_version)};
    }
    if (const std::string_view checksum = parser.take(digest_digits); checksum != digest(parser.rest)) {
        throw Error{"it is damaged or cut short: the checksum does not match"};
    }
    ProgramArchive archive;
    transfer_fields(parser, archive);
    require_valid(parser.rest.empty());
    for (const Signature& signature : archive.signatures) {
        require_valid(std::ranges::all_of(signature.parameters, is_valid_parameter));
    }
    return archive;
}

}  // namespace clkit::detail
