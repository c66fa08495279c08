// What the tests of the kernel headers share.
#pragma once

#include <clkit/core/backends.hpp>

#include "support/support.hpp"

#include <cstdlib>
#include <map>
#include <string>

namespace test {

/// `source`, built once for each context.
inline const clkit::Program& program(const clkit::Context& context, std::string_view source) {
    static std::map<std::pair<cl_context, std::string_view>, clkit::Program> programs;
    return programs.try_emplace({context.handle(), source}, context, source).first->second;
}

/// The back end that the environment says this device must use; empty if it does not say.
inline std::string expected_backend(const char* variable) {
    const char* name = std::getenv(variable);
    return name != nullptr ? name : "";
}

/// Oclgrind interprets kernels, so it gets less work.
inline bool is_simulated() {
    return context().device().platform_name() == "Oclgrind";
}

/// Macros with the names that a header's author would give to variables.
inline clkit::BuildOptions clashing_defines() {
    clkit::BuildOptions options;
    for (const char* name :
         {"T",    "NAME", "SPACE", "OP",    "BITS", "WORD",  "INT",     "TYPE",   "a",    "b",
          "x",    "y",    "z",     "lo",    "hi",   "value", "address", "size",   "at",   "width",
          "lane", "old",  "op",    "slots", "low",  "add",   "f32",     "unused", "atom", "atomic"}) {
        options.define(name, "(1 +");
    }
    return options;
}

}  // namespace test
