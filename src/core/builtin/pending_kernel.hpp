// Keeping a first call short: its programs are built side by side, or put off.
#pragma once

#include <clkit/core/program.hpp>

#include "core/builtin/defines.hpp"

#include <future>
#include <optional>
#include <string_view>

namespace clkit::detail {

/// A kernel as builtin_kernel() gives it. If its program is new, another thread builds that, so a call makes
/// one of these for each of its kernels before it asks any for its result. The destructor waits for the
/// thread, which therefore never outlives the call.
class PendingKernel {
public:
    /// `file` and `name` must outlive this object.
    PendingKernel(const Context& context, std::string_view file, std::string_view name,
                  const Defines& defines);

    /// Waits for the build, and throws what that threw.
    [[nodiscard]] const Kernel& get() const { return built_ ? *built_ : building_.get(); }

private:
    std::optional<Kernel> built_;
    std::shared_future<Kernel> building_;
};

/// For a program that takes far longer to compile than it saves in one call. True for the first call that
/// asks, unless the program is built or in the disk cache. That call does without it, and the next one builds
/// it.
[[nodiscard]] bool puts_off_build(const Context& context, std::string_view file, const Defines& defines);

}  // namespace clkit::detail
