// Building the programs of one call side by side.
#pragma once

#include <clkit/core/program.hpp>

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
                  const BuildOptions& options = {});

    /// Waits for the build, and throws what that threw.
    [[nodiscard]] const Kernel& get() const { return built_ ? *built_ : building_.get(); }

private:
    std::optional<Kernel> built_;
    std::shared_future<Kernel> building_;
};

}  // namespace clkit::detail
