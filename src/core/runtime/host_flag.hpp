// A word that kernels set and the host reads with no command, which would take as long as two small kernels.
#pragma once

#include <clkit/detail/region.hpp>

#include "core/driver/cl_api.hpp"

#include <cstdint>
#include <memory>

namespace clkit::detail {

class HostFlag {
public:
    /// Null unless the driver has cl_nv_create_buffer, whose buffers can lie in the host's memory alone.
    static std::unique_ptr<HostFlag> make(const Context& context);

    HostFlag(const Context& context, const cl::Buffer& buffer);
    HostFlag(const HostFlag&) = delete;
    HostFlag& operator=(const HostFlag&) = delete;
    ~HostFlag();

    [[nodiscard]] Region region(const Context& context) const;
    /// Returns whether a kernel has raised it since the last call.
    [[nodiscard]] bool lower() noexcept;

private:
    /// An idle one of its own, so that mapping waits for no work.
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::shared_ptr<Memory> memory_;
    std::uint32_t* word_;
};

}  // namespace clkit::detail
