// Arguments that are kept for later launches, with copies of everything that they referred to.
#pragma once

#include <clkit/core/argument.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace clkit::detail {

class StoredArguments {
public:
    explicit StoredArguments(std::size_t count) : arguments_(count), copies_(count) {}

    void set(std::size_t index, const Argument& argument);

    [[nodiscard]] std::optional<std::size_t> first_missing() const;
    [[nodiscard]] std::span<const Argument> all() const noexcept { return arguments_; }

private:
    struct Copies {
        std::vector<std::byte> bytes;
        std::optional<Region> region;
        std::optional<Object> object;
    };

    /// These point into `copies_`, whose elements never change, so copies of this class can share them.
    std::vector<Argument> arguments_;
    std::vector<std::shared_ptr<const Copies>> copies_;
};

}  // namespace clkit::detail
