#include "core/program/probe_run.hpp"

#include "core/driver/status.hpp"
#include "core/program/compiler.hpp"
#include "core/runtime/context_state.hpp"

namespace clkit::detail {

bool run_probe(const Context& context, const std::string& source, const std::string& flags,
               std::span<std::byte> answers) {
    const cl::Context& owner = state_of(context).context;
    const auto require = [](cl_int status) { check(status, "measure a kernel's parameter types"); };
    const cl::Device device{context.device().handle(), true};
    const cl::Program program = create_from_source(context, source);
    cl_int status = clBuildProgram(program(), 1, &device(), (flags + " -w").c_str(), nullptr, nullptr);
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        return false;
    }
    require(status);

    const cl::Buffer output{owner, CL_MEM_WRITE_ONLY, answers.size(), nullptr, &status};
    require(status);
    cl::Kernel kernel{program, "clkit_probe", &status};
    require(status);
    require(kernel.setArg(0, output));
    // A queue of its own, so that building never waits for the caller's work.
    const cl::CommandQueue queue{owner, device, 0, &status};
    require(status);
    cl::Event launch;
    require(
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange{1}, cl::NullRange, nullptr, &launch));
    require(launch.wait());
    require(queue.enqueueReadBuffer(output, CL_TRUE, 0, answers.size(), answers.data()));
    return true;
}

}  // namespace clkit::detail
