// What the manual's code blocks take for granted.
#pragma once

#include <clkit/clkit.hpp>

#include <cstdint>
#include <iostream>
#include <vector>

namespace test {

struct Given {
    struct Particle {
        float x, y, z;
    };
    struct BoostQueue {
        [[nodiscard]] cl_command_queue get() const;
    };
    struct BoostBuffer {
        [[nodiscard]] cl_mem get() const;
    };
    struct BoostVector {
        [[nodiscard]] BoostBuffer get_buffer() const;
        [[nodiscard]] std::size_t size() const;
    };
    struct OpenCvMatrix {
        unsigned char* data;
        std::size_t step;
        int rows, cols;
    };

    static void draw(const clkit::Buffer<Particle>& particles);
    static void run_one_frame(const clkit::Context& context);
    static clkit::EmbeddedFiles app_kernels();

    clkit::Context context;
    clkit::Kernel kernel, march, my_filter, produce, scale, total;
    clkit::Range range;
    clkit::ImageBuffer background, foreground, image, logo, mask, photo, result, sky;
    clkit::Buffer<float> bins, destination, forces, input, other_positions, output, positions, results,
        samples, sum, values, weights, x;
    clkit::Buffer<std::uint32_t> cell_and_particle, count, even_keys, flags, indices, keys, odd_keys;
    clkit::Buffer<std::uint8_t> camera_bytes, screen_bytes;
    clkit::Buffer<float> ages, best, found, scores, speeds, totals;
    clkit::Buffer<std::uint32_t> counts, where, distinct, ids, marks, needles, offsets, owners, places,
        survivors;
    clkit::Buffer<clkit_float3> velocities;
    clkit::Buffer<cl_half> halves;
    clkit::Buffer<Particle> even_values, odd_values;
    std::vector<std::byte> bytes;
    std::size_t capacity, pitch;
    void* pixels;
    BoostQueue boost_queue;
    BoostVector boost_vector;
    OpenCvMatrix mat;
};

}  // namespace test
