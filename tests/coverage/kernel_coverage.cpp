#include "coverage/kernel_coverage.hpp"

#include <clkit/core/embedded_file.hpp>
#include <clkit/detail/opencl.hpp>

#include "shim/shim.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

clkit::EmbeddedFiles clkit_builtin_kernels();

namespace {

/// A kernel that only NVIDIA's path has starts with one of these.
constexpr std::array nvidia_only{"algorithm/sort/nvidia/", "algorithm/scan/scan.cl: scan_in_one_pass",
                                 "algorithm/scan/reduce.cl: reduce_in_one_pass"};

/// Kernels of one name differ in their files or, where `#if` chooses among them, in their parameters.
struct Launch {
    std::string name;
    std::vector<std::string> parameters;
    std::string source;

    auto operator<=>(const Launch&) const = default;
};

std::set<Launch> launches;

template <class Query, class... Arguments>
std::string text_of(Query query, Arguments... arguments) {
    std::size_t size = 0;
    CHECK(query(arguments..., 0, nullptr, &size) == CL_SUCCESS);
    std::vector<char> text(size + 1);
    CHECK(query(arguments..., size, text.data(), nullptr) == CL_SUCCESS);
    return text.data();
}

bool record(const test::shim::Launch& seen) {
    cl_kernel kernel = seen.kernel;
    cl_program program = nullptr;
    cl_uint count = 0;
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr) == CL_SUCCESS);
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr) == CL_SUCCESS);
    Launch launch{.name = text_of(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                  .source = text_of(clGetProgramInfo, program, CL_PROGRAM_SOURCE)};
    for (cl_uint index = 0; index < count; ++index) {
        launch.parameters.push_back(text_of(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME));
    }
    launches.insert(std::move(launch));
    return true;
}

const test::shim::LaunchWatch watch{record};

/// The last word of each parameter in `list`.
std::vector<std::string> parameter_names(std::string_view list) {
    std::vector<std::string> names;
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        const std::size_t word = list.find_last_of(" \n", end - 1) + 1;
        names.emplace_back(list.substr(word, end - word));
        start = end + 1;
    }
    return names;
}

bool was_launched(std::string_view file, std::string_view name, std::string_view parameter_list) {
    const std::vector<std::string> parameters = parameter_names(parameter_list);
    const bool has_macro =
        std::ranges::any_of(parameters, [](const std::string& word) { return std::isupper(word[0]) != 0; });
    return std::ranges::any_of(launches, [&](const Launch& launch) {
        return launch.name == name && (has_macro || launch.parameters == parameters) &&
               launch.source.find('"' + std::string{file} + '"') != std::string::npos;
    });
}

/// Where the next line after `from` starts with `kernel` or with a macro whose name ends in KERNEL.
std::size_t next_kernel(std::string_view text, std::size_t from) {
    for (std::size_t at = text.find('\n', from); at != std::string_view::npos; at = text.find('\n', at + 1)) {
        const std::string_view word = text.substr(at + 1, text.find_first_of(" (\n", at + 1) - at - 1);
        if (word == "kernel" || word.ends_with("KERNEL")) {
            return at + 1;
        }
    }
    return std::string_view::npos;
}

}  // namespace

test::KernelCoverage test::kernel_coverage() {
    KernelCoverage coverage;
    for (const auto& [file, text] : clkit_builtin_kernels()) {
        for (std::size_t at = next_kernel(text, 0); at != std::string_view::npos;
             at = next_kernel(text, at)) {
            const std::size_t start =
                text.find_first_not_of(" \n", text.find_first_of(" \n", text.find("void", at)));
            const std::size_t open = text.find('(', start);
            const std::string_view name = text.substr(start, open - start);
            const std::string_view parameters = text.substr(open + 1, text.find(')', open) - open - 1);
            const std::string label = std::string{file} + ": " + std::string{name};
            if (std::ranges::none_of(nvidia_only,
                                     [&](const char* prefix) { return label.starts_with(prefix); })) {
                (was_launched(file, name, parameters) ? coverage.launched : coverage.missed).push_back(label);
            }
        }
    }
    return coverage;
}
