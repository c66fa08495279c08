#include "core/runtime/host_flag.hpp"

#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <atomic>

namespace clkit::detail {

std::unique_ptr<HostFlag> HostFlag::make(const Context& context) {
    using CreateBuffer =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    constexpr cl_bitfield location_host = 1;
    if (!context.device().has_extension("cl_nv_create_buffer")) {
        return nullptr;
    }
    const auto create = reinterpret_cast<CreateBuffer>(clGetExtensionFunctionAddressForPlatform(
        query<CL_DEVICE_PLATFORM>(cl::Device{context.device().handle(), true}), "clCreateBufferNV"));
    cl_int status = CL_INVALID_OPERATION;
    const cl::Buffer buffer{create != nullptr ? create(context.handle(), CL_MEM_READ_WRITE, location_host,
                                                       sizeof(std::uint32_t), nullptr, &status)
                                              : nullptr,
                            false};
    return status == CL_SUCCESS ? std::make_unique<HostFlag>(context, buffer) : nullptr;
}

HostFlag::HostFlag(const Context& context, const cl::Buffer& buffer)
    : buffer_{buffer}, memory_{std::make_shared<Memory>(context, buffer())} {
    cl_int status = CL_SUCCESS;
    queue_ =
        cl::CommandQueue{state_of(context).context, cl::Device{context.device().handle(), true}, 0, &status};
    check(status, "create a queue");
    word_ = static_cast<std::uint32_t*>(queue_.enqueueMapBuffer(
        buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof(std::uint32_t), nullptr, nullptr, &status));
    check(status, "map the flag for bad data");
    *word_ = 0;
}

HostFlag::~HostFlag() {
    if (!is_forked()) {
        queue_.enqueueUnmapMemObject(buffer_, word_);
    }
}

Region HostFlag::region(const Context& context) const {
    return {context, memory_, 0, sizeof(std::uint32_t)};
}

bool HostFlag::lower() noexcept {
    const std::atomic_ref word{*word_};
    return word.load() != 0 && word.exchange(0) != 0;
}

}  // namespace clkit::detail
