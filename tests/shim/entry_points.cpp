// Every OpenCL function that the library calls. The linker prefers these to the loader's.
#include "shim/ledger.hpp"
#include "shim/pretence.hpp"

#include <algorithm>
#include <tuple>
#include <type_traits>

namespace test::shim {
namespace {

template <class Function>
struct Signature;

template <class R, class... Parameters>
struct Signature<R(Parameters...)> {
    using Result = R;
    template <std::size_t index>
    using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
};

/// The argument of the type `T`, of which there is exactly one.
template <class T, class... Arguments>
T argument(Arguments... arguments) {
    return std::get<T>(std::tuple{arguments...});
}

/// A function either returns its status, or returns a pointer and has the status as its last parameter.
template <class Result, class... Arguments>
Result fail(cl_int status, [[maybe_unused]] Arguments... arguments) {
    if constexpr (std::is_pointer_v<Result>) {
        if (cl_int* output = std::get<sizeof...(Arguments) - 1>(std::tuple{arguments...})) {
            *output = status;
        }
        return nullptr;
    } else {
        return status;
    }
}

template <class... Arguments>
cl_int call(std::string_view name, cl_int (*function)(Arguments...), Arguments... arguments) {
    return ledger::call_fails(name) ? Fault::status : function(arguments...);
}

template <class Handle, class... Arguments>
Handle create(std::string_view name, Handle (*function)(Arguments...), Arguments... arguments) {
    if (ledger::call_fails(name)) {
        return fail<Handle>(Fault::status, arguments...);
    }
    const Handle handle = function(arguments...);
    if (handle != nullptr) {
        ledger::add_reference(handle);
    }
    return handle;
}

template <class... Arguments>
cl_mem allocate(std::string_view name, cl_mem (*function)(Arguments...), Arguments... arguments) {
    if (ledger::exceeds_limit(MemoryLimit::Kind::at_creation, std::get<2>(std::tuple{arguments...}))) {
        return fail<cl_mem>(CL_MEM_OBJECT_ALLOCATION_FAILURE, arguments...);
    }
    cl_mem buffer = create(name, function, arguments...);
    if (buffer != nullptr) {
        ledger::set_bytes(buffer, std::get<2>(std::tuple{arguments...}));
    }
    return buffer;
}

template <class Handle>
cl_int retain(std::string_view /*name*/, cl_int (*function)(Handle), Handle handle) {
    ledger::add_reference(handle);
    return function(handle);
}

template <class Handle>
cl_int release(std::string_view /*name*/, cl_int (*function)(Handle), Handle handle) {
    ledger::remove_reference(handle);
    return function(handle);
}

/// It waits even when it fails, since a lost device no longer uses the host's memory either.
template <class... Arguments>
cl_int await(std::string_view name, cl_int (*function)(Arguments...), Arguments... arguments) {
    const cl_int status = function(arguments...);
    return ledger::call_fails(name) ? Fault::status : status;
}

template <class Result, class... Arguments>
Result enqueue(std::string_view name, Result (*function)(Arguments...), Arguments... arguments) {
    if (ledger::call_fails(name)) {
        return fail<Result>(Fault::status, arguments...);
    }
    const bool lacks_memory =
        name != "clEnqueueMarkerWithWaitList" && ledger::exceeds_limit(MemoryLimit::Kind::at_first_use, 0);
    if (lacks_memory || ledger::pretence() == Pretence::Kind::huge_device) {
        return fail<Result>(CL_MEM_OBJECT_ALLOCATION_FAILURE, arguments...);
    }
    auto* const event = argument<cl_event*>(arguments...);
    const bool is_launch = name == "clEnqueueNDRangeKernel";
    const bool fails =
        (is_launch || name.starts_with("clEnqueueCopy") || name.starts_with("clEnqueueWrite")) &&
        ledger::command_fails(name);
    if (event != nullptr) {
        *event = nullptr;
    }
    const Result result = function(arguments...);
    if (event != nullptr && *event != nullptr) {
        ledger::add_reference(*event);
        if (fails) {
            ledger::set_failed(*event);
        }
    }
    return result;
}

/// A mapping counts as a reference, since the driver keeps the buffer until it ends.
template <class... Arguments>
void* map(std::string_view name, void* (*function)(Arguments...), Arguments... arguments) {
    void* const mapped = enqueue(name, function, arguments...);
    if (mapped != nullptr) {
        ledger::add_reference(std::get<1>(std::tuple{arguments...}));
    }
    return mapped;
}

/// It unmaps even when it fails, or the driver would keep the buffer for ever.
template <class Function>
cl_int unmap(std::string_view name, Function function, cl_command_queue queue, cl_mem buffer, void* pointer,
             cl_uint count, const cl_event* waits, cl_event* event) {
    const cl_int status = enqueue(name, function, queue, buffer, pointer, count, waits, event);
    if (status == CL_SUCCESS ||
        (status == Fault::status && function(queue, buffer, pointer, count, waits, nullptr) == CL_SUCCESS)) {
        ledger::remove_reference(buffer);
    }
    return status;
}

cl_int create_kernels(cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
    cl_uint created = 0;
    const cl_int status = LOADER(clCreateKernelsInProgram)(program, room, kernels, &created);
    if (status == CL_SUCCESS && kernels != nullptr) {
        std::for_each_n(kernels, created, ledger::add_reference);
    }
    if (count != nullptr) {
        *count = created;
    }
    return status;
}

cl_int get_event_info(cl_event event, cl_event_info property, std::size_t room, void* value,
                      std::size_t* size) {
    const cl_int status = LOADER(clGetEventInfo)(event, property, room, value, size);
    if (property == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr && ledger::has_failed(event)) {
        *static_cast<cl_int*>(value) = Fault::status;
    }
    return status;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
    const cl_int status = LOADER(clWaitForEvents)(count, events);
    return std::any_of(events, events + count, ledger::has_failed)
               ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
               : status;
}

}  // namespace
}  // namespace test::shim

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define FIRST_1(each, f) each(f, 0)
#define FIRST_2(each, f) FIRST_1(each, f), each(f, 1)
#define FIRST_3(each, f) FIRST_2(each, f), each(f, 2)
#define FIRST_4(each, f) FIRST_3(each, f), each(f, 3)
#define FIRST_5(each, f) FIRST_4(each, f), each(f, 4)
#define FIRST_6(each, f) FIRST_5(each, f), each(f, 5)
#define FIRST_7(each, f) FIRST_6(each, f), each(f, 6)
#define FIRST_9(each, f) FIRST_7(each, f), each(f, 7), each(f, 8)
#define FIRST_10(each, f) FIRST_9(each, f), each(f, 9)
#define FIRST_11(each, f) FIRST_10(each, f), each(f, 10)
#define PARAMETER(f, index) Signature<decltype(f)>::Parameter<index> argument##index
#define ARGUMENT(f, index) argument##index

/// Defines the function `f` of `count` parameters, which hands `behaviour` to one of the templates above.
#define SHIM_AS(role, f, count, behaviour)                                     \
    extern "C" Signature<decltype(f)>::Result f(FIRST_##count(PARAMETER, f)) { \
        return test::shim::role(#f, behaviour, FIRST_##count(ARGUMENT, f));    \
    }
#define SHIM(role, f, count) SHIM_AS(role, f, count, LOADER(f))

using namespace test::shim;

// clang-format off
SHIM(call, clBuildProgram, 6)
SHIM(call, clCompileProgram, 9)
SHIM_AS(call, clCreateKernelsInProgram, 4, create_kernels)
SHIM(call, clFlush, 1)
SHIM(call, clGetCommandQueueInfo, 5)
SHIM(call, clGetDeviceIDs, 5)
SHIM_AS(call, clGetDeviceInfo, 5, pretended::get_device_info)
SHIM_AS(call, clGetEventInfo, 5, get_event_info)
SHIM(call, clGetEventProfilingInfo, 5)
SHIM(call, clGetImageInfo, 5)
SHIM(call, clGetKernelArgInfo, 6)
SHIM(call, clGetKernelInfo, 5)
SHIM_AS(call, clGetKernelWorkGroupInfo, 6, pretended::get_kernel_work_group_info)
SHIM(call, clGetMemObjectInfo, 5)
SHIM(call, clGetPlatformIDs, 3)
SHIM(call, clGetPlatformInfo, 5)
SHIM(call, clGetProgramBuildInfo, 6)
SHIM(call, clGetProgramInfo, 5)
SHIM(call, clGetSupportedImageFormats, 6)
SHIM(call, clSetKernelArg, 4)
SHIM(call, clSetMemObjectDestructorCallback, 3)

SHIM_AS(allocate, clCreateBuffer, 5, pretended::create_buffer)
SHIM(create, clCreateCommandQueue, 4)
SHIM(create, clCreateContext, 6)
SHIM_AS(create, clCreateImage, 6, pretended::create_image)
SHIM(create, clCreateKernel, 3)
SHIM(create, clCreateProgramWithBinary, 7)
SHIM_AS(create, clCreateProgramWithSource, 5, pretended::create_program_with_source)
SHIM_AS(create, clCreateSampler, 5, pretended::create_sampler)
SHIM(create, clCreateSubBuffer, 5)

SHIM(enqueue, clEnqueueBarrierWithWaitList, 4)
SHIM(enqueue, clEnqueueCopyBuffer, 9)
SHIM(enqueue, clEnqueueCopyBufferToImage, 9)
SHIM(enqueue, clEnqueueCopyImageToBuffer, 9)
SHIM(map, clEnqueueMapBuffer, 10)
SHIM(enqueue, clEnqueueMarkerWithWaitList, 4)
SHIM_AS(enqueue, clEnqueueNDRangeKernel, 9, pretended::enqueue_kernel)
SHIM(enqueue, clEnqueueReadBuffer, 9)
SHIM(enqueue, clEnqueueReadImage, 11)
SHIM(unmap, clEnqueueUnmapMemObject, 6)
SHIM(enqueue, clEnqueueWriteBuffer, 9)
SHIM(enqueue, clEnqueueWriteImage, 11)

SHIM(await, clFinish, 1)
SHIM_AS(await, clWaitForEvents, 2, wait_for_events)

SHIM(retain, clRetainCommandQueue, 1)
SHIM(retain, clRetainContext, 1)
SHIM(retain, clRetainEvent, 1)
SHIM(retain, clRetainKernel, 1)
SHIM(retain, clRetainMemObject, 1)
SHIM(retain, clRetainProgram, 1)
SHIM(retain, clRetainSampler, 1)
SHIM(release, clReleaseCommandQueue, 1)
SHIM(release, clReleaseContext, 1)
SHIM(release, clReleaseEvent, 1)
SHIM(release, clReleaseKernel, 1)
SHIM(release, clReleaseMemObject, 1)
SHIM(release, clReleaseProgram, 1)
SHIM(release, clReleaseSampler, 1)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
