#include <clkit/core/sampler.hpp>

#include "core/driver/status.hpp"

namespace clkit {
namespace {

cl_addressing_mode addressing_mode(Addressing addressing) {
    switch (addressing) {
        case Addressing::zero: return CL_ADDRESS_CLAMP;
        case Addressing::wrap: return CL_ADDRESS_REPEAT;
        case Addressing::mirror: return CL_ADDRESS_MIRRORED_REPEAT;
        default: return CL_ADDRESS_CLAMP_TO_EDGE;
    }
}

}  // namespace

Sampler::Sampler(const Context& context, const SamplerOptions& options) : object_{context, nullptr} {
    if (!options.normalized &&
        (options.addressing == Addressing::wrap || options.addressing == Addressing::mirror)) {
        throw ArgumentError{"A sampler that wraps or mirrors needs {.normalized = true}"};
    }
    if (!context.device().features().images) {
        throw ArgumentError{"Cannot create a sampler: " + context.device().name() + " has no image support"};
    }
    detail::require_not_forked();
    cl_int status = CL_SUCCESS;
    cl_sampler sampler = clCreateSampler(
        context.handle(), options.normalized ? CL_TRUE : CL_FALSE, addressing_mode(options.addressing),
        options.filtering == Filtering::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    detail::check(status, "create a sampler on {}", context.device().name());
    object_.handle = {sampler, detail::count_reference<clReleaseSampler, cl_sampler>};
}

}  // namespace clkit
