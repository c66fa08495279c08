#include "common/compile.hpp"

#include <clkit/core/error.hpp>

#include "common/messages.hpp"
#include "common/paths.hpp"
#include "common/status.hpp"
#include "common/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace clkit::tool {
namespace {

bool has_location(const Diagnostic& diagnostic) {
    return diagnostic.line != 0;
}

/// The rest of a successful build's log is the driver's chatter.
void print_warnings(const Program& program) {
    for (const Diagnostic& diagnostic : program.diagnostics()) {
        if (has_location(diagnostic)) {
            std::cerr << to_string(diagnostic) << '\n';
        }
    }
}

void print_errors(const BuildError& error) {
    const std::vector<Diagnostic> diagnostics = error.diagnostics();
    if (std::ranges::none_of(diagnostics, has_location)) {
        std::cerr << error_line(error.what());
        return;
    }
    for (const Diagnostic& diagnostic : diagnostics) {
        std::cerr << with_option_names(fmt::format("{}\n{}", to_string(diagnostic), diagnostic.details));
    }
}

}  // namespace

BuildOptions CompilerOptions::build_options() const try {
    BuildOptions options;
    for (const std::string& define : defines) {
        const auto [name, text] = parse_assignment(define);
        options.define(name, text.value_or("1"));
    }
    for (const std::string& folder : include_folders) {
        options.include_folder(to_path(folder));
    }
    for (const std::string& flag : flags) {
        options.flag(flag);
    }
    return options;
} catch (const ArgumentError& error) {
    throw UsageError{error.what()};
}

std::optional<Program> compile(const Context& context, const std::string& source,
                               const BuildOptions& options) {
    try {
        Program program = Program::from_file(context, to_path(source), options);
        print_warnings(program);
        return program;
    } catch (const BuildError& error) {
        print_errors(error);
        return std::nullopt;
    }
}

}  // namespace clkit::tool
