// A compiled program: what the copies of a Program share.
#pragma once

#include <clkit/core/program.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"
#include "core/format/program_archive.hpp"
#include "core/launch/user_program.hpp"
#include "core/source/expanded_source.hpp"
#include "core/source/source_file.hpp"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace clkit::detail {

/// Each constructor throws a BuildError if the program cannot be built.
struct ProgramState {
    /// Goes through the disk cache.
    ProgramState(const Context& context, const SourceFile& source, const BuildOptions& options);
    ProgramState(const Context& context, const ProgramArchive& archive);
    ProgramState(const Context& context, std::span<const std::byte> spirv, const BuildOptions& options);
    ProgramState(const Context& context, cl_program shared);

    [[nodiscard]] ProgramArchive archive(const Context& context) const;

    std::string name;
    cl::Program program;
    std::string flags;
    std::string log;
    std::vector<Signature> signatures;
    /// Null for a built-in program.
    std::shared_ptr<UserProgram> user_program = std::make_shared<UserProgram>();

private:
    ProgramState() = default;

    /// Goes through the disk cache. `learn` completes the signatures of a program that was not there.
    void build_cached(const Context& context, const ExpandedSource& source,
                      const std::function<void()>& learn);
    /// Lets launches build entry kernels from `source`, which must have no includes left.
    void keep_source(const std::string& source);
    void keep_source_if_whole(const std::string& source);
    /// Fills in the signatures of a program that was built without argument info, by building it again with
    /// that.
    void learn_from_twin(const Context& context, const std::string& source);
    void replace_missed_typedefs(const Context& context, const ExpandedSource& source);
    void restore(const Context& context, const ProgramArchive& archive);
    bool restore_from_cache(const Context& context, const std::string& key);
    /// Stores the driver's binary if `bitcode` is empty.
    void store_in_cache(const Context& context, const std::string& key, const std::string& bitcode) const;
};

/// Whether the disk cache has an entry for this program of the library.
bool is_builtin_cached(const Context& context, const SourceFile& source, const BuildOptions& options);

}  // namespace clkit::detail
