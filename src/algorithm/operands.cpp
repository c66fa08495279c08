#include "algorithm/operands.hpp"

#include "algorithm/copy/word_split.hpp"

#include <fmt/format.h>

namespace clkit::detail {

Words::Words(std::size_t element_size)
    : size{std::min(widest_word_in(element_size), sizeof(cl_ulong))}, count{element_size / size} {}

const char* Words::type() const noexcept {
    switch (size) {
        case sizeof(cl_uchar): return "uchar";
        case sizeof(cl_ushort): return "ushort";
        case sizeof(cl_uint): return "uint";
        default: return "ulong";
    }
}

void ArgumentChecks::readable(const Named& argument) const {
    require_readable(context_, {function_, argument.name, argument.elements.region});
}

void ArgumentChecks::writable(const Named& argument) const {
    require_writable(context_, {function_, argument.name, argument.elements.region});
}

void ArgumentChecks::same_size(const Named& a, const Named& b) const {
    if (a.elements.size() != b.elements.size()) {
        refuse(fmt::format("'{}' has {} elements, but '{}' has {}. Use slice() to work on a part", a.name,
                           a.elements.size(), b.name, b.elements.size()));
    }
}

void ArgumentChecks::apart(const Named& a, const Named& b) const {
    if (overlap(a.elements.region, b.elements.region)) {
        refuse(fmt::format("'{}' and '{}' overlap. Give each its own memory", a.name, b.name));
    }
}

void ArgumentChecks::single(const Named& argument) const {
    if (argument.elements.size() != 1) {
        refuse(fmt::format("'{}' must be one element, but has {}. Use slice(index, 1)", argument.name,
                           argument.elements.size()));
    }
}

void ArgumentChecks::computable(const Named& argument) const {
    if (argument.elements.type.scalar == Scalar::f64 && !context_.device().features().fp64) {
        refuse(fmt::format("'{}' holds doubles, but {} lacks cl_khr_fp64. Use float", argument.name,
                           context_.device().name()));
    }
}

void ArgumentChecks::refuse(std::string_view reason) const {
    throw ArgumentError{fmt::format("{}: {}", function_, reason)};
}

}  // namespace clkit::detail
