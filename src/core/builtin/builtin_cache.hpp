// The library's own kernels, built once for each context.
#pragma once

#include <clkit/core/program.hpp>

#include "core/builtin/defines.hpp"
#include "core/source/source_file.hpp"

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace clkit::detail {

/// One source with one set of options. It has its own lock, so that a long build holds up only those who need
/// it.
class BuiltinProgram {
public:
    [[nodiscard]] bool is_built() const noexcept { return is_built_; }
    /// True only once, and never after the build.
    [[nodiscard]] bool is_first_request() noexcept { return !is_built_ && !was_requested_.exchange(true); }

    /// `source` is a file's name or generated text, and `load` makes a SourceFile of it when it is first
    /// needed.
    Kernel build_kernel(const Context& context, std::string_view source, SourceFile (*load)(std::string_view),
                        std::string_view name, const BuildOptions& options);
    /// For a program that is_built().
    [[nodiscard]] Kernel kernel(const Context& context, std::string_view name) const;

private:
    void build(const Context& context, const SourceFile& source, const BuildOptions& options);

    std::mutex mutex_;
    std::atomic<bool> is_built_ = false;
    std::atomic<bool> was_requested_ = false;
    std::map<std::string, Shared<KernelState>, std::less<>> kernels_;
};

class BuiltinCache {
public:
    BuiltinProgram& program(std::string_view source, const BuildSpec& spec);
    BuiltinProgram& program(std::string_view file, const Defines& defines);
    Kernel remembered(const Context& context, const std::string& identity,
                      const std::function<Kernel()>& make);

private:
    std::mutex mutex_;
    std::map<std::string, BuiltinProgram> programs_;
    std::unordered_map<std::string, Shared<KernelState>> remembered_;
};

}  // namespace clkit::detail
