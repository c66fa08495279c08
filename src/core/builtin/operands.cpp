#include "core/builtin/operands.hpp"

#include "core/runtime/memory.hpp"
#include "core/runtime/overlap.hpp"
#include "core/runtime/ownership.hpp"

namespace clkit::detail {
namespace {

/// Why work on `context` cannot use the memory in this way, or null.
const char* usage_fault(const Context& context, const Region& region, Use use) {
    if (use == Use::read && region.access() == Access::write_only) {
        return "must be read, but is a write-only buffer";
    }
    if (use == Use::write && region.access() == Access::read_only) {
        return "must be written, but is a read-only buffer";
    }
    if (region.memory && region.memory->blocked_by_mapping(use)) {
        return "is mapped: destroy its Mapping first";
    }
    return ownership_fault(region.context, context);
}

}  // namespace

void OperandChecks::readable(const Operand& operand) const {
    if (const char* fault = usage_fault(context_, operand.region, Use::read)) {
        refuse("'{}' {}", operand.name, fault);
    }
}

void OperandChecks::writable(const Operand& operand) const {
    if (const char* fault = usage_fault(context_, operand.region, Use::write)) {
        refuse("'{}' {}", operand.name, fault);
    }
}

void OperandChecks::same_size(const Operand& a, const Operand& b) const {
    if (a.extent && b.extent && a.extent != b.extent) {
        refuse("'{}' is {}x{}, but '{}' is {}x{}", a.name, a.extent->width, a.extent->height, b.name,
               b.extent->width, b.extent->height);
    }
    same_count(a.name, a.size(), b.name, b.size());
}

void OperandChecks::same_count(std::string_view a, std::size_t a_size, std::string_view b,
                               std::size_t b_size) const {
    if (a_size != b_size) {
        refuse("'{}' has {} elements, but '{}' has {}. Use slice() to work on a part", a, a_size, b, b_size);
    }
}

void OperandChecks::apart(const Operand& a, const Operand& b) const {
    if (overlap(a.region, b.region)) {
        refuse("'{}' and '{}' overlap. Give each its own memory", a.name, b.name);
    }
}

void OperandChecks::single(const Operand& operand) const {
    if (operand.size() != 1) {
        refuse("'{}' must be one element, but has {}. Use slice(index, 1)", operand.name, operand.size());
    }
}

void OperandChecks::computable(std::string_view name, const ElementType& type) const {
    if (type.scalar == Scalar::f64 && !context_.device().features().fp64) {
        refuse("'{}' holds doubles, but {} lacks cl_khr_fp64. Use float", name, context_.device().name());
    }
}

}  // namespace clkit::detail
