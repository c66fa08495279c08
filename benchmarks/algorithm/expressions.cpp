// An algorithm on an expression, beside the same algorithm on the buffer that the expression reads.
#include <clkit/clkit.hpp>

#include "algorithm/job.hpp"

#include <algorithm>

namespace {

using std::uint32_t;
using Words = clkit::Buffer<uint32_t>;

/// `enqueue` takes an input and an output.
template <class Enqueue>
void add_comparison(const std::string& name, Enqueue enqueue) {
    bench::add("expression/" + name, [enqueue](bench::Comparison& comparison) {
        std::vector<uint32_t> words = bench::random_words(bench::job_size());
        const Words source{bench::context(), words};
        std::ranges::transform(words, words.begin(), [](uint32_t word) { return (word >> 24) * 3 + 1; });
        const Words stored{bench::context(), words};
        const Words output{bench::context(), words.size()};
        const auto result_of = [&](const std::string& contender, const auto& input) {
            clkit::fill(output, 0);
            comparison.time_queued(contender, [&] { enqueue(input(), output); });
            return output.read();
        };
        // The expression is made for each call, as a user would.
        const auto computed = result_of("expression", [&] {
            return clkit::Expression<uint32_t>{"(x >> 24) * scale + 1", {{"x", source}, {"scale", 3U}}};
        });
        bench::require(computed == result_of("buffer", [&]() -> const Words& { return stored; }),
                       "expression");
    });
}

std::vector<uint32_t> long_segments() {
    constexpr uint32_t length = 65536;
    std::vector<uint32_t> offsets;
    for (uint32_t offset = 0; offset <= bench::job_size(); offset += length) {
        offsets.push_back(offset);
    }
    return offsets;
}

const bench::Suite suite{[] {
    add_comparison("copy", [](const auto& input, const Words& output) { clkit::copy(input, output); });
    add_comparison("sum",
                   [](const auto& input, const Words& output) { clkit::sum(input, output.slice(0, 1)); });
    add_comparison("segment_sums", [](const auto& input, const Words& output) {
        static const Words offsets{bench::context(), long_segments()};
        clkit::sum(input, output.slice(0, offsets.size() - 1), {.segments = offsets});
    });
    add_comparison("scan",
                   [](const auto& input, const Words& output) { clkit::inclusive_scan(input, output); });
    add_comparison("unique", [](const auto& input, const Words& output) {
        clkit::unique(input, output.slice(1, output.size() - 1), output.slice(0, 1));
    });
    add_comparison("histogram", [](const auto& input, const Words& output) {
        clkit::histogram(input, output.slice(0, 768));
    });
    add_comparison(
        "top_k", [](const auto& input, const Words& output) { clkit::top_k(input, output.slice(0, 1000)); });
}};

}  // namespace
