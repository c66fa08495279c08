// The library's own kernels, built once for each context.
#pragma once

#include <clkit/core/program.hpp>

#include "core/source/source_file.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace clkit::detail {

class BuiltinCache {
public:
    /// `source` is a file's name or generated text, and `load` makes a SourceFile of it when it is first
    /// needed.
    Kernel kernel(const Context& context, std::string_view source, SourceFile (*load)(std::string_view),
                  std::string_view name, const BuildOptions& options);

private:
    struct Entry {
        /// Its own lock, so that one long build holds up only those who need it.
        std::mutex mutex;
        std::shared_ptr<const ProgramState> program;
        std::map<std::string, Shared<KernelState>, std::less<>> kernels;
    };

    Entry& entry_for(std::string_view source, const BuildSpec& spec);

    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

}  // namespace clkit::detail
