#include "core/driver/status.hpp"

#include <clkit/detail/count.hpp>

#include <fmt/format.h>

#include <string_view>

namespace clkit::detail {
namespace {

std::string_view symbol(cl_int status) {
#define CLKIT_NAME(code) \
    case code: return #code
    switch (status) {
        CLKIT_NAME(CL_DEVICE_NOT_FOUND);
        CLKIT_NAME(CL_DEVICE_NOT_AVAILABLE);
        CLKIT_NAME(CL_COMPILER_NOT_AVAILABLE);
        CLKIT_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        CLKIT_NAME(CL_OUT_OF_RESOURCES);
        CLKIT_NAME(CL_OUT_OF_HOST_MEMORY);
        CLKIT_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        CLKIT_NAME(CL_MEM_COPY_OVERLAP);
        CLKIT_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        CLKIT_NAME(CL_BUILD_PROGRAM_FAILURE);
        CLKIT_NAME(CL_MAP_FAILURE);
        CLKIT_NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        CLKIT_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        CLKIT_NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
        CLKIT_NAME(CL_INVALID_VALUE);
        CLKIT_NAME(CL_INVALID_PLATFORM);
        CLKIT_NAME(CL_INVALID_DEVICE);
        CLKIT_NAME(CL_INVALID_CONTEXT);
        CLKIT_NAME(CL_INVALID_QUEUE_PROPERTIES);
        CLKIT_NAME(CL_INVALID_COMMAND_QUEUE);
        CLKIT_NAME(CL_INVALID_HOST_PTR);
        CLKIT_NAME(CL_INVALID_MEM_OBJECT);
        CLKIT_NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        CLKIT_NAME(CL_INVALID_IMAGE_SIZE);
        CLKIT_NAME(CL_INVALID_SAMPLER);
        CLKIT_NAME(CL_INVALID_BINARY);
        CLKIT_NAME(CL_INVALID_BUILD_OPTIONS);
        CLKIT_NAME(CL_INVALID_PROGRAM);
        CLKIT_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        CLKIT_NAME(CL_INVALID_KERNEL_NAME);
        CLKIT_NAME(CL_INVALID_KERNEL);
        CLKIT_NAME(CL_INVALID_ARG_INDEX);
        CLKIT_NAME(CL_INVALID_ARG_VALUE);
        CLKIT_NAME(CL_INVALID_ARG_SIZE);
        CLKIT_NAME(CL_INVALID_KERNEL_ARGS);
        CLKIT_NAME(CL_INVALID_WORK_DIMENSION);
        CLKIT_NAME(CL_INVALID_WORK_GROUP_SIZE);
        CLKIT_NAME(CL_INVALID_WORK_ITEM_SIZE);
        CLKIT_NAME(CL_INVALID_GLOBAL_OFFSET);
        CLKIT_NAME(CL_INVALID_EVENT_WAIT_LIST);
        CLKIT_NAME(CL_INVALID_EVENT);
        CLKIT_NAME(CL_INVALID_OPERATION);
        CLKIT_NAME(CL_INVALID_BUFFER_SIZE);
        CLKIT_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
        default: return "driver error";
    }
#undef CLKIT_NAME
}

std::string_view likely_cause(cl_int status) {
    switch (status) {
        case CL_MEM_OBJECT_ALLOCATION_FAILURE: return ". The device is out of memory";
        case CL_DEVICE_NOT_AVAILABLE:
            return ". The device is gone. If it is a remote one, a server has ended or cannot be reached";
        case CL_OUT_OF_HOST_MEMORY: return ". The host is out of memory";
        case CL_OUT_OF_RESOURCES:
            return ". The device is out of memory or registers, or an earlier kernel wrote out of bounds";
        case CL_INVALID_COMMAND_QUEUE: return ". An earlier kernel may have reached out of bounds";
        default: return "";
    }
}

}  // namespace

std::string status_name(cl_int status) {
    return fmt::format("{} ({})", symbol(status), status);
}

Error status_error(cl_int status, std::string_view action) {
    return Error{fmt::format("Cannot {}: {}{}", action, status_name(status), likely_cause(status)), status};
}

void throw_negative_count(std::int64_t value) {
    throw ArgumentError{fmt::format("A size, count or offset cannot be negative, but {} was given", value)};
}

}  // namespace clkit::detail
