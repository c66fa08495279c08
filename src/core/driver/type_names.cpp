#include "core/driver/type_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace clkit::detail {
namespace {

struct ScalarName {
    std::string_view name;
    Scalar scalar;
    std::size_t size;
};

constexpr std::array<ScalarName, 11> scalars{{
    {"char", Scalar::i8, 1},
    {"uchar", Scalar::u8, 1},
    {"short", Scalar::i16, 2},
    {"ushort", Scalar::u16, 2},
    {"int", Scalar::i32, 4},
    {"uint", Scalar::u32, 4},
    {"long", Scalar::i64, 8},
    {"ulong", Scalar::u64, 8},
    {"half", Scalar::f16, 2},
    {"float", Scalar::f32, 4},
    {"double", Scalar::f64, 8},
}};

std::string vector_name(std::string_view scalar, std::uint32_t lanes) {
    return lanes == 1 ? std::string{scalar} : std::string{scalar} + std::to_string(lanes);
}

std::vector<NamedType> list_types() {
    std::vector<NamedType> types;
    for (const ScalarName& scalar : scalars) {
        for (const std::uint32_t lanes : {1U, 2U, 3U, 4U, 8U, 16U}) {
            // A vector of three takes the room of four.
            types.push_back({vector_name(scalar.name, lanes),
                             {scalar.scalar, lanes, scalar.size * std::bit_ceil(lanes)}});
        }
    }
    return types;
}

}  // namespace

std::span<const NamedType> builtin_types() {
    // Never destroyed, so that a static object's destructor can still build a program.
    static const auto* const types = new std::vector<NamedType>{list_types()};
    return *types;
}

ElementType parse_type(std::string_view name) {
    constexpr std::string_view long_prefix = "unsigned ";
    const std::string spelling = name.starts_with(long_prefix)
                                     ? fmt::format("u{}", name.substr(long_prefix.size()))
                                     : std::string{name};
    const auto types = builtin_types();
    const auto found = std::ranges::find(types, spelling, &NamedType::name);
    return found != types.end() ? found->type : ElementType{};
}

Scalar with_other_sign(Scalar scalar) noexcept {
    switch (scalar) {
        case Scalar::i8: return Scalar::u8;
        case Scalar::i16: return Scalar::u16;
        case Scalar::i32: return Scalar::u32;
        case Scalar::i64: return Scalar::u64;
        case Scalar::u8: return Scalar::i8;
        case Scalar::u16: return Scalar::i16;
        case Scalar::u32: return Scalar::i32;
        case Scalar::u64: return Scalar::i64;
        default: return scalar;
    }
}

std::string type_name(const ElementType& type) {
    const auto found = std::ranges::find(scalars, type.scalar, &ScalarName::scalar);
    return found != scalars.end() ? vector_name(found->name, type.lanes)
                                  : fmt::format("a struct of {} bytes", type.size);
}

}  // namespace clkit::detail
