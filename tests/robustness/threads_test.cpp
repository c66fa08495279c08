// Eight threads on one new context, so that they also meet in its builds and its first scratch memory.
// ThreadSanitizer watches this program.
#include <clkit/clkit.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "support/images.hpp"

#include <future>
#include <latch>

namespace {

using clkit::Border;
using clkit::Buffer;
using clkit::Context;
using clkit::ImageBuffer;
using std::uint32_t;
using test::Image;
using Words = std::vector<uint32_t>;

constexpr unsigned thread_count = 8;
constexpr unsigned rounds = 3;
constexpr double rounding = 1e-5;

/// What the threads share. Each job says whether its result was right.
class Shared {
public:
    /// Slices at odd offsets of one buffer are bound through copies.
    [[nodiscard]] bool launch(unsigned thread) const {
        const auto own = counters_.slice(std::size_t{thread} * slice_size, slice_size);
        clkit::fill(own, thread);
        add_(clkit::Range{slice_size}, own, thread + 1).wait();
        return own.read() == Words(slice_size, 2 * thread + 1);
    }

    [[nodiscard]] bool sort(unsigned thread) const {
        const std::size_t size = thread % 2 == 0 ? 500 + thread : test::several_tiles(context_) + thread;
        const Words input = test::make_keys<uint32_t>(size, test::Pattern::random);
        const Buffer keys{context_, input};
        const Buffer values{context_, input};
        clkit::sort(keys, values);
        Words expected = input;
        std::ranges::sort(expected);
        return keys.read() == expected && values.read() == expected;
    }

    [[nodiscard]] bool scan(unsigned thread) const {
        Words words = test::random_elements<uint32_t>(20'000 + thread, thread);
        const Buffer buffer{context_, words};
        const uint32_t total = clkit::sum(buffer);
        clkit::inclusive_scan(buffer, buffer);
        std::partial_sum(words.begin(), words.end(), words.begin());
        context_.release_scratch();
        return total == words.back() && buffer.read() == words;
    }

    /// From the shared image, then in place, which needs scratch memory.
    [[nodiscard]] bool filter(unsigned thread) const {
        const int radius = 30 + static_cast<int>(thread);
        ImageBuffer result = clkit::gaussian_blur(source_, 1);
        clkit::box_blur(result, result, radius);
        const Image blurred = test::reference::gaussian_blur(image_, 1, Border::clamp);
        return max_error(result, test::reference::box_blur(blurred, radius, Border::clamp)) < rounding;
    }

    [[nodiscard]] bool apply_chain(unsigned /*thread*/) const {
        return max_error(twice_inverted_.apply(source_), image_) < rounding;
    }

    [[nodiscard]] bool save_and_load(unsigned thread) const {
        const std::filesystem::path file = folder_.path() / (std::to_string(thread) + ".exr");
        clkit::save_image(source_, file);
        return max_error(clkit::load_image(context_, file), image_) == 0;
    }

    [[nodiscard]] std::size_t profiled_launches(std::string_view kernel) const {
        const std::vector<clkit::KernelProfile> profile = context_.take_profile();
        const auto found = std::ranges::find(profile, kernel, &clkit::KernelProfile::name);
        return found != profile.end() ? found->launches : 0;
    }

private:
    static constexpr std::size_t slice_size = 101;

    Context context_{test::context().device(), {.profile = true, .cache_bytes = 0}};
    clkit::Kernel add_ =
        clkit::Program{context_, "kernel void add(global uint* x, uint n) { x[get_global_id(0)] += n; }"}
            .kernel("add");
    Buffer<uint32_t> counters_{context_, thread_count* slice_size};
    Image image_ = Image::random(23, 17);
    ImageBuffer source_ = image_.upload(context_);
    clkit::PixelChain twice_inverted_ = clkit::PixelChain{}.invert().invert();
    test::TemporaryFolder folder_;
};

}  // namespace

TEST_CASE("eight threads share a context, a kernel, sorts and filters") {
    constexpr std::array jobs{&Shared::launch, &Shared::sort,        &Shared::scan,
                              &Shared::filter, &Shared::apply_chain, &Shared::save_and_load};
    const Shared shared;
    std::latch start{thread_count};
    std::array<std::future<std::string>, thread_count> wrong_jobs;
    for (unsigned thread = 0; thread < thread_count; ++thread) {
        wrong_jobs[thread] = std::async(std::launch::async, [&, thread] {
            start.arrive_and_wait();
            std::string wrong;
            for (std::size_t step = 0; step < rounds * jobs.size(); ++step) {
                // Pairs of threads start with the same job.
                const std::size_t job = (step + thread / 2) % jobs.size();
                wrong += (shared.*jobs[job])(thread) ? "" : std::to_string(job) + ' ';
            }
            return wrong;
        });
    }
    for (std::future<std::string>& wrong : wrong_jobs) {
        CHECK(wrong.get() == std::string{});
    }
    CHECK(shared.profiled_launches("add") == thread_count * rounds);
}
