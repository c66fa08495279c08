// Usage: first_call_process CACHES JOB SIZE
// Prints the milliseconds of one call, with clkit's cache and the driver's in the folder CACHES. JOB is
// `keys` or `pairs` for a sort of 2^SIZE, `blur` for a sigma of SIZE, or `empty`. It fails on a wrong result.
#include <clkit/clkit.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iostream>

namespace {

template <class Call>
void print_time(const clkit::Context& context, const Call& call) {
    context.finish();
    const auto start = std::chrono::steady_clock::now();
    call();
    context.finish();
    std::cout << std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count()
              << '\n';
}

/// The keys are evenly spaced, in a scrambled order, and each is its own value.
bool sorts(const clkit::Context& context, std::uint32_t size, bool has_values) {
    constexpr std::uint32_t odd_multiplier = 0x9E3779B1;
    const std::uint32_t step = UINT32_MAX / size + 1;
    std::vector<std::uint32_t> words(size);
    for (std::uint32_t index = 0; index < size; ++index) {
        words[index] = index * odd_multiplier * step;
    }
    const clkit::Buffer keys{context, words};
    const clkit::Buffer values{context, words};
    print_time(context, [&] { has_values ? clkit::sort(keys, values) : clkit::sort(keys); });
    for (std::uint32_t index = 0; index < size; ++index) {
        words[index] = index * step;
    }
    return keys.read() == words && (!has_values || values.read() == words);
}

bool blurs(const clkit::Context& context, float sigma) {
    constexpr std::size_t width = 1920;
    constexpr std::size_t height = 1080;
    const std::vector white(width * height, clkit::Pixel{1, 1, 1, 1});
    const clkit::ImageBuffer source{clkit::Buffer{context, white}, width, height};
    clkit::ImageBuffer blurred{clkit::Buffer{context, std::vector<clkit::Pixel>(white.size())}, width,
                               height};
    print_time(context, [&] { clkit::gaussian_blur(source, blurred, sigma); });
    return std::ranges::all_of(blurred.pixels().read(),
                               [](const clkit::Pixel& pixel) { return std::abs(pixel.r - 1) < 1e-5F; });
}

bool runs_empty_kernel(const clkit::Context& context) {
    const clkit::Buffer flag{context, std::vector{0}};
    print_time(context, [&] {
        clkit::Program{context, "kernel void set(global int* flag) { *flag = 1; }"}.kernel("set")(
            clkit::Range{1}, flag);
    });
    return flag.read().front() == 1;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments{argv, argv + argc};
    for (const char* cache :
         {"CLKIT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"}) {
        setenv(cache, (arguments.at(1) + '/' + cache).c_str(), 1);
    }
    const std::string& job = arguments.at(2);
    const int size = std::stoi(arguments.at(3));
    const clkit::Context context;
    const bool is_right = job == "empty"  ? runs_empty_kernel(context)
                          : job == "blur" ? blurs(context, static_cast<float>(size))
                                          : sorts(context, 1U << size, job == "pairs");
    return is_right ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
