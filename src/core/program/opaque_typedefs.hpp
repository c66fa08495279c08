// The way around quirks::misses_opaque_typedefs().
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"

#include <span>
#include <string>

namespace clkit::detail {

/// `source`, with the plain type in the declaration of each parameter whose typedef the driver would miss.
std::string without_missed_typedefs(const Context& context, std::string source,
                                    std::span<const Signature> signatures);

/// Marks the parameters that `program` still declares with such a typedef as unsupported.
void refuse_missed_typedefs(const Context& context, const cl::Program& program,
                            std::span<Signature> signatures);

}  // namespace clkit::detail
