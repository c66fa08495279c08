// What launches need from a user's program: what its source shows, and the entry kernels made from it.
#pragma once

#include <clkit/core/context.hpp>

#include "core/launch/driver_kernel.hpp"
#include "core/launch/entry_source.hpp"
#include "core/source/definitions.hpp"

#include <array>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace clkit::detail {

/// Everything is worked out when a launch first needs it. Threads may share one.
class UserProgram {
public:
    struct Source {
        std::string text;  ///< With all its includes in place.
        std::string flags;
        cl_program built;  ///< The kernels that ask keep it alive.
        std::vector<Signature> signatures;
        /// Builds another text with the same flags. @throws BuildError
        std::function<cl::Program(const Context&, const std::string& text, const std::string& flags)> build;
    };

    /// Without a source, there are no entry kernels and every kernel has the most cautious survey.
    explicit UserProgram(std::optional<Source> source = std::nullopt) : source_{std::move(source)} {}

    [[nodiscard]] KernelSurvey survey(const std::string& kernel);
    /// An upper bound, or nothing without a source.
    [[nodiscard]] std::optional<double> private_bytes(const std::string& kernel);

    /// The first call for each kind builds the program again, with the entries of all its kernels.
    [[nodiscard]] std::optional<DriverKernel> entry(const Context& context, EntryKind kind,
                                                    const Signature& signature);

private:
    const Definitions& definitions(const Source& source);
    /// Null if there can be none.
    cl::Program build_entries(const Context& context, const Source& source, EntryKind kind);

    std::optional<Source> source_;
    std::mutex mutex_;
    std::optional<Definitions> definitions_;
    std::array<std::optional<cl::Program>, entry_kind_count> entries_;
};

}  // namespace clkit::detail
