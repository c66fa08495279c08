// Usage: clkit_bench_photo INPUT OUTPUT
#include <clkit/image/blur.hpp>
#include <clkit/image/image_file.hpp>

#include "job.hpp"

#include <cstdio>
#include <exception>

int main(int argc, char** argv) try {
    if (argc != 3) {
        return 2;
    }
    const clkit::Context context;
    const clkit::ImageBuffer photo = clkit::load_image(context, argv[1]);
    clkit::save_image(clkit::gaussian_blur(photo, bench::photo::sigma), argv[2],
                      {.jpeg_quality = bench::photo::quality});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
