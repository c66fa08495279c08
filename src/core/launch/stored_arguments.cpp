#include "core/launch/stored_arguments.hpp"

#include "core/runtime/loan.hpp"

#include <algorithm>

namespace clkit::detail {

void StoredArguments::set(std::size_t index, const Argument& argument) {
    const auto copies = std::make_shared<Copies>();
    Argument kept = argument;
    if (const auto* bytes = static_cast<const std::byte*>(argument.data)) {
        copies->bytes.assign(bytes, bytes + argument.type.size);
        kept.data = copies->bytes.data();
    }
    if (argument.region != nullptr) {
        kept.region = &copies->region.emplace(without_claim(*argument.region));
    }
    if (argument.object != nullptr) {
        kept.object = &copies->object.emplace(*argument.object);
    }
    arguments_[index] = kept;
    copies_[index] = copies;
}

std::optional<std::size_t> StoredArguments::first_missing() const {
    const auto missing = std::find(copies_.begin(), copies_.end(), nullptr);
    return missing != copies_.end() ? std::optional{static_cast<std::size_t>(missing - copies_.begin())}
                                    : std::nullopt;
}

}  // namespace clkit::detail
