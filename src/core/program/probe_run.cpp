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
    cl::Program program = create_from_source(context, source);
    cl_int status = try_build(context, program, flags + " -w");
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
    Connection& connection = state_of(context).watch->connection();
    require(connection.wait(launch));
    cl::Event read;
    require(queue.enqueueReadBuffer(output, CL_FALSE, 0, answers.size(), answers.data(), nullptr, &read));
    require(connection.wait(read));
    return true;
}

}  // namespace clkit::detail
