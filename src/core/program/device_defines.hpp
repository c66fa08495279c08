// What kernels are told about the device.
#pragma once

#include <clkit/core/build_options.hpp>
#include <clkit/core/context.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

class ExpandedSource;

/// The defines that every program starts with.
std::vector<Define> device_defines(const Context& context);

/// Among the flags of a program whose launches may be split: see kernels/launch/parts.cl.
constexpr std::string_view runs_in_parts_flag = " -DCLKIT_DETAIL_RUNS_IN_PARTS";

/// The flags that the kernel headers within `source` need beside the program's own `flags`. Mostly none.
std::string header_flags(const Context& context, const ExpandedSource& source, std::string_view flags);

}  // namespace clkit::detail
