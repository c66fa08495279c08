// What built-in algorithms and filters need from the core, beyond its public interface.
#pragma once

#include <clkit/core/buffer_view.hpp>
#include <clkit/core/error.hpp>
#include <clkit/core/program.hpp>

#include "core/builtin/group_limit.hpp"
#include "core/builtin/operands.hpp"
#include "core/launch/launch_parts.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/runtime/overlap.hpp"
#include "core/runtime/scratch.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/internals.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace clkit::detail {

/// A kernel of `file`, which is relative to kernels/. It is shared, so never call set() on it. Its typedefs
/// and structs are not checked, so name the type of a number parameter directly or through a macro.
Kernel builtin_kernel(const Context& context, std::string_view file, std::string_view name,
                      const BuildOptions& options = {});

/// The same for source that the library has put together. Its includes are relative to kernels/.
Kernel generated_kernel(const Context& context, std::string_view source, std::string_view name,
                        const BuildOptions& options = {});

/// What `make` gave the first time that the context met `identity`.
Kernel remembered_kernel(const Context& context, const std::string& identity,
                         const std::function<Kernel()>& make);

inline Region from_start(const Region& region) {
    return {region.context, region.memory, 0, region.offset + region.bytes};
}

/// `view`, grown to start where its buffer does. Built-in kernels take this and first_index(), which is
/// faster than binding a slice.
template <class T>
BufferView<T> from_start(const BufferView<T>& view) {
    return Internals::make<BufferView<T>>(from_start(region_of(view)));
}

template <class T>
std::size_t first_index(const BufferView<T>& view) noexcept {
    return view.offset_bytes() / sizeof(T);
}

}  // namespace clkit::detail
