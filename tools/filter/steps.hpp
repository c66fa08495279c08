// The steps of `clkit filter`. One table both parses and describes them.
#pragma once

#include "filter/pipeline.hpp"
#include "filter/step_syntax.hpp"

#include <span>
#include <string>
#include <string_view>

namespace clkit::tool {

struct Step {
    StepSyntax syntax;
    std::string_view summary;
    void (*add)(const StepArguments& arguments, Pipeline& pipeline);
};

std::span<const Step> all_steps();

/// Needs no device. @throws UsageError that quotes the step and shows its usage.
Pipeline parse_steps(std::span<const std::string> steps);

std::string steps_help();

}  // namespace clkit::tool
