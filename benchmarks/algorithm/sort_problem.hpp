// The input of a sort, and the check of a result against it. Large inputs take far longer to make and check
// than to sort, so both use all cores and memory that is kept from row to row.
#pragma once

#include "algorithm/inputs.hpp"
#include "support/parallel.hpp"

#include <bit>
#include <memory>
#include <span>
#include <type_traits>

namespace bench {

enum class Role { keys, values, sorted_keys, sorted_values };

/// The same memory for each call with one type and role, since new pages cost more than filling them.
template <class T, Role role>
std::span<T> kept_memory(std::size_t size) {
    static const auto memory = std::make_unique_for_overwrite<T[]>(std::size_t{1} << log_sizes().back());
    return {memory.get(), size};
}

/// The sum of `term` over all indices below `size`.
template <class Term>
std::uint64_t sum_on_all_cores(std::size_t size, const Term& term) {
    const auto sum_part = [&](std::size_t begin, std::size_t end) {
        std::uint64_t sum = 0;
        for (std::size_t index = begin; index < end; ++index) {
            sum += term(index);
        }
        return sum;
    };
    std::uint64_t total = 0;
    for (auto& part : in_parts(size, sum_part)) {
        total += part.get();
    }
    return total;
}

/// Its values are the indices of its keys. Only one may exist at a time.
template <class Key, class Value = std::uint32_t>
struct SortProblem {
    template <class KeyAt>
    SortProblem(const KeyAt& key_at, std::size_t size, bool has_values)
        : keys{kept_memory<Key, Role::keys>(size)},
          values{kept_memory<Value, Role::values>(has_values ? size : 0)},
          sorted_keys{kept_memory<Key, Role::sorted_keys>(size)},
          sorted_values{kept_memory<Value, Role::sorted_values>(values.size())} {
        digest = sum_on_all_cores(size, [&](std::size_t index) {
            keys[index] = key_at(index);
            if (has_values) {
                values[index] = static_cast<Value>(index);
            }
            return digest_of(keys[index], has_values ? index : 0);
        });
    }

    /// Their sum is the same for any order of the same pairs.
    static std::uint64_t digest_of(Key key, std::uint64_t value) {
        using Bits = std::conditional_t<sizeof(Key) == sizeof(std::uint32_t), std::uint32_t, std::uint64_t>;
        return scrambled(scrambled(std::bit_cast<Bits>(key)) + value);
    }

    /// Requires that `sorted_keys` and `sorted_values` hold the input in stable order.
    void check(const std::string& contender) const {
        const std::uint64_t faults = sum_on_all_cores(keys.size() - 1, [&](std::size_t index) {
            const bool is_in_order = sorted_keys[index] < sorted_keys[index + 1] ||
                                     (sorted_keys[index] == sorted_keys[index + 1] &&
                                      (values.empty() || sorted_values[index] < sorted_values[index + 1]));
            return !is_in_order;
        });
        const std::uint64_t found = sum_on_all_cores(keys.size(), [&](std::size_t index) {
            return digest_of(sorted_keys[index], values.empty() ? 0 : sorted_values[index]);
        });
        require(faults == 0 && found == digest, contender);
    }

    std::span<Key> keys;
    std::span<Value> values;
    std::span<Key> sorted_keys;
    std::span<Value> sorted_values;
    std::uint64_t digest;
};

}  // namespace bench
