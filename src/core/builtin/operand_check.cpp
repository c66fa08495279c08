// The checks on the arguments of built-in functions.
#include "core/builtin/builtin.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/ownership.hpp"

#include <fmt/format.h>

namespace clkit::detail {
namespace {

void require_usable(const Context& context, const Operand& operand, Use use) {
    const Region& region = operand.region;
    const char* fault = ownership_fault(region.context, context);
    if (use == Use::read && region.access() == Access::write_only) {
        fault = "must be read, but is a write-only buffer";
    } else if (use == Use::write && region.access() == Access::read_only) {
        fault = "must be written, but is a read-only buffer";
    } else if (region.memory && region.memory->blocked_by_mapping(use)) {
        fault = "is mapped: destroy its Mapping first";
    }
    if (fault != nullptr) {
        throw ArgumentError{fmt::format("{}: '{}' {}", operand.function, operand.name, fault)};
    }
}

}  // namespace

void require_readable(const Context& context, const Operand& operand) {
    require_usable(context, operand, Use::read);
}

void require_writable(const Context& context, const Operand& operand) {
    require_usable(context, operand, Use::write);
}

}  // namespace clkit::detail
