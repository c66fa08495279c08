// An OpenCL driver that claims to be a GPU, compiles each program offline, and runs nothing. Its memory reads
// as zeros. It serves one thread, and keeps its objects until the process ends.
//
// OCL_ICD_VENDORS names this library. CLKIT_MOCK_CARD is one of cards.cpp, and CLKIT_MOCK_COMPILER is the
// script of compiler.hpp. The folder CLKIT_MOCK_RECORD gets each program by number, and the list `launches`.
#include "cards.hpp"
#include "compiler.hpp"

#include <CL/cl_icd.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <mutex>
#include <span>
#include <stdexcept>

namespace mock {

const cl_icd_dispatch* dispatch_table();

/// The loader expects each handle to start with the table.
struct Handle {
    const cl_icd_dispatch* dispatch = dispatch_table();
};

}  // namespace mock

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): OpenCL's headers choose these
// names.
struct _cl_platform_id : mock::Handle {};
struct _cl_device_id : mock::Handle {};
struct _cl_context : mock::Handle {};
struct _cl_command_queue : mock::Handle {};
struct _cl_event : mock::Handle {};

struct _cl_mem : mock::Handle {
    std::size_t bytes = 0;
    /// Empty until the buffer is mapped, so that huge buffers cost nothing.
    std::vector<std::byte> mapped;
};

struct _cl_program : mock::Handle {
    std::size_t number = 0;
    std::string source;
    mock::Build build;
};

struct _cl_kernel : mock::Handle {
    cl_program program = nullptr;
    const mock::KernelInfo* info = nullptr;
    std::vector<std::string> arguments;
};
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace mock {
namespace {

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : throw std::invalid_argument{fmt::format("{} is not set", name)};
}

struct Driver {
    std::string card_name = setting("CLKIT_MOCK_CARD");
    Card card = card_named(card_name);
    std::filesystem::path record = setting("CLKIT_MOCK_RECORD");
    std::ofstream launches{record / "launches"};

    _cl_platform_id platform;
    _cl_device_id device;
    _cl_context context;
    _cl_command_queue queue;
    /// Every command has ended by the time that it is enqueued, so all share this.
    _cl_event event;
    std::deque<_cl_mem> buffers;
    /// For the programs and the kernels, which the library makes on several threads.
    std::mutex mutex;
    std::deque<_cl_program> programs;
    std::deque<_cl_kernel> kernels;
};

Driver& driver() {
    static auto* const state = new Driver;
    return *state;
}

cl_int answer(const Answers& answers, cl_uint property, std::size_t room, void* value, std::size_t* size) {
    const auto found = answers.find(property);
    if (found == answers.end() || (value != nullptr && room < found->second.bytes.size())) {
        return CL_INVALID_VALUE;
    }
    const std::string& bytes = found->second.bytes;
    if (value != nullptr) {
        std::ranges::copy(bytes, static_cast<char*>(value));
    }
    if (size != nullptr) {
        *size = bytes.size();
    }
    return CL_SUCCESS;
}

template <class T>
void give(T* output, std::type_identity_t<T> value) {
    if (output != nullptr) {
        *output = value;
    }
}

template <class T>
T* created(T& object, cl_int* status) {
    give(status, CL_SUCCESS);
    return &object;
}

template <class T>
cl_int list_one(T& object, T** objects, cl_uint* count) {
    give(objects, &object);
    give(count, 1);
    return CL_SUCCESS;
}

/// For a command whose last parameter is its event.
constexpr auto complete = [](auto... arguments) -> cl_int {
    give(std::get<cl_event*>(std::tuple{arguments...}), &driver().event);
    return CL_SUCCESS;
};

constexpr auto succeed = [](auto...) -> cl_int { return CL_SUCCESS; };

cl_int get_platform_ids(cl_uint /*room*/, cl_platform_id* platforms, cl_uint* count) {
    return list_one(driver().platform, platforms, count);
}

cl_int get_platform_info(cl_platform_id /*platform*/, cl_uint property, std::size_t room, void* value,
                         std::size_t* size) {
    Answers answers{{CL_PLATFORM_EXTENSIONS, "cl_khr_icd"}, {CL_PLATFORM_ICD_SUFFIX_KHR, "MOCK"}};
    answers.merge(Answers{driver().card.platform});
    return answer(answers, property, room, value, size);
}

void add_devices(cl_icd_dispatch& table) {
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = [](auto, cl_device_type type, auto, cl_device_id* devices, cl_uint* count) {
        return (type & CL_DEVICE_TYPE_GPU) != 0 ? list_one(driver().device, devices, count)
                                                : CL_DEVICE_NOT_FOUND;
    };
    table.clGetDeviceInfo = [](auto, auto... query) {
        Answers answers{{CL_DEVICE_PLATFORM, &driver().platform}};
        answers.merge(Answers{driver().card.device});
        return answer(answers, query...);
    };
    table.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
        return created(driver().context, status);
    };
    table.clRetainDevice = table.clReleaseDevice = succeed;
    table.clRetainContext = table.clReleaseContext = succeed;
}

void add_queues(cl_icd_dispatch& table) {
    table.clCreateCommandQueue = [](auto, auto, auto, cl_int* status) {
        return created(driver().queue, status);
    };
    table.clGetCommandQueueInfo = [](auto, auto... query) {
        return answer({{CL_QUEUE_CONTEXT, &driver().context}}, query...);
    };
    table.clGetEventInfo = [](auto, auto... query) {
        return answer({{CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int{CL_COMPLETE}}}, query...);
    };
    table.clEnqueueMarkerWithWaitList = table.clEnqueueBarrierWithWaitList = complete;
    table.clWaitForEvents = succeed;
    table.clFlush = table.clFinish = table.clRetainCommandQueue = table.clReleaseCommandQueue = succeed;
    table.clRetainEvent = table.clReleaseEvent = succeed;
}

void add_buffers(cl_icd_dispatch& table) {
    table.clCreateBuffer = [](auto, auto, std::size_t bytes, auto, cl_int* status) {
        return created(driver().buffers.emplace_back(_cl_mem{{}, bytes}), status);
    };
    table.clEnqueueReadBuffer = [](auto, auto, auto, auto, std::size_t bytes, void* host, auto... events) {
        std::memset(host, 0, bytes);
        return complete(events...);
    };
    table.clEnqueueMapBuffer = [](auto, cl_mem buffer, auto, auto, std::size_t offset, auto, auto, auto,
                                  cl_event* event, cl_int* status) -> void* {
        complete(event);
        buffer->mapped.resize(buffer->bytes);
        return created(buffer->mapped.at(offset), status);
    };
    table.clEnqueueWriteBuffer = complete;
    table.clEnqueueCopyBuffer = complete;
    table.clEnqueueUnmapMemObject = complete;
    table.clSetMemObjectDestructorCallback = succeed;
    table.clRetainMemObject = table.clReleaseMemObject = succeed;
}

void add_programs(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = [](auto, cl_uint count, const char** texts, const std::size_t* lengths,
                                         cl_int* status) {
        const std::lock_guard lock{driver().mutex};
        _cl_program& program = driver().programs.emplace_back(_cl_program{{}, driver().programs.size()});
        for (cl_uint index = 0; index < count; ++index) {
            const bool has_length = lengths != nullptr && lengths[index] != 0;
            program.source.append(texts[index], has_length ? lengths[index] : std::strlen(texts[index]));
        }
        return created(program, status);
    };
    table.clBuildProgram = [](cl_program program, auto, auto, const char* flags, auto, auto) {
        program->build = compile(setting("CLKIT_MOCK_COMPILER"), driver().card_name,
                                 driver().record / std::to_string(program->number), program->source, flags);
        return program->build.succeeded ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
    };
    table.clGetProgramBuildInfo = [](cl_program program, auto, auto... query) {
        return answer({{CL_PROGRAM_BUILD_LOG, program->build.log}}, query...);
    };
    table.clGetProgramInfo = [](cl_program program, auto... query) {
        return answer({{CL_PROGRAM_NUM_KERNELS, program->build.kernels.size()}}, query...);
    };
    table.clRetainProgram = table.clReleaseProgram = succeed;
}

_cl_kernel& new_kernel(cl_program program, const KernelInfo& info) {
    const std::lock_guard lock{driver().mutex};
    return driver().kernels.emplace_back(
        _cl_kernel{{}, program, &info, std::vector<std::string>(info.parameters.size())});
}

void add_kernels(cl_icd_dispatch& table) {
    table.clCreateKernel = [](cl_program program, const char* name, cl_int* status) -> cl_kernel {
        const auto found = std::ranges::find(program->build.kernels, name, &KernelInfo::name);
        give(status, CL_INVALID_KERNEL_NAME);
        return found != program->build.kernels.end() ? created(new_kernel(program, *found), status) : nullptr;
    };
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels,
                                        cl_uint* count) {
        for (cl_uint index = 0; index < room; ++index) {
            kernels[index] = &new_kernel(program, program->build.kernels.at(index));
        }
        give(count, static_cast<cl_uint>(program->build.kernels.size()));
        return CL_SUCCESS;
    };
    table.clGetKernelInfo = [](cl_kernel kernel, auto... query) {
        return answer({{CL_KERNEL_FUNCTION_NAME, kernel->info->name},
                       {CL_KERNEL_NUM_ARGS, static_cast<cl_uint>(kernel->arguments.size())}},
                      query...);
    };
    table.clGetKernelArgInfo = [](cl_kernel kernel, cl_uint index, auto... query) {
        const Parameter& parameter = kernel->info->parameters.at(index);
        return answer({{CL_KERNEL_ARG_NAME, parameter.name},
                       {CL_KERNEL_ARG_TYPE_NAME, parameter.type},
                       {CL_KERNEL_ARG_ADDRESS_QUALIFIER, parameter.address},
                       {CL_KERNEL_ARG_ACCESS_QUALIFIER, parameter.access},
                       {CL_KERNEL_ARG_TYPE_QUALIFIER, parameter.qualifiers}},
                      query...);
    };
    // A kernel's own local memory is left to the offline compiler to check.
    table.clGetKernelWorkGroupInfo = [](cl_kernel kernel, auto, auto... query) {
        return answer({{CL_KERNEL_COMPILE_WORK_GROUP_SIZE, kernel->info->required_local},
                       {CL_KERNEL_WORK_GROUP_SIZE, driver().card.max_group_size},
                       {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, driver().card.warp_width},
                       {CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{0}}},
                      query...);
    };
    table.clRetainKernel = table.clReleaseKernel = succeed;
}

std::string spell_argument(const Parameter& parameter, std::size_t size, const void* value) {
    if (parameter.address == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        return fmt::format("local:{}", size);
    }
    if (parameter.address == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return fmt::format("{:02x}",
                           fmt::join(std::span{static_cast<const unsigned char*>(value), size}, ""));
    }
    const _cl_mem* buffer = value != nullptr ? *static_cast<const cl_mem*>(value) : nullptr;
    return fmt::format("buffer:{}", buffer != nullptr ? buffer->bytes : 0);
}

/// A launch is recorded as its program's number, its kernel, its global and local sizes, and its arguments.
void add_launches(cl_icd_dispatch& table) {
    table.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
        kernel->arguments.at(index) = spell_argument(kernel->info->parameters.at(index), size, value);
        return CL_SUCCESS;
    };
    table.clEnqueueNDRangeKernel = [](auto, cl_kernel kernel, cl_uint dimensions, auto,
                                      const std::size_t* global, const std::size_t* local, auto... events) {
        driver().launches << fmt::format("{} {} [{}] [{}] {}\n", kernel->program->number, kernel->info->name,
                                         fmt::join(std::span{global, dimensions}, ","),
                                         fmt::join(std::span{local, local != nullptr ? dimensions : 0}, ","),
                                         fmt::join(kernel->arguments, " "))
                          << std::flush;
        return complete(events...);
    };
}

}  // namespace

const cl_icd_dispatch* dispatch_table() {
    static const cl_icd_dispatch table = [] {
        cl_icd_dispatch functions{};
        for (const auto add :
             {add_devices, add_queues, add_buffers, add_programs, add_kernels, add_launches}) {
            add(functions);
        }
        return functions;
    }();
    return &table;
}

}  // namespace mock

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
void* clGetExtensionFunctionAddress(const char* name) {
    const std::string_view wanted = name;
    if (wanted == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(mock::get_platform_info);
    }
    return wanted == "clIcdGetPlatformIDsKHR" ? reinterpret_cast<void*>(mock::get_platform_ids) : nullptr;
}
