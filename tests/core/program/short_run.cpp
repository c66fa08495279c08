// A short process for processes.cmake: two contexts each write, launch twice and read. It fails on a wrong
// result.
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include <iostream>

int main() try {
    for (int round = 0; round < 2; ++round) {
        const clkit::Context context;
        const clkit::Kernel twice =
            clkit::Program{context, "kernel void twice(global int* x) { *x *= 2; }"}.kernel("twice");
        const clkit::Buffer x{context, std::vector{3}};
        twice(clkit::Range{1}, x);
        twice(clkit::Range{1}, x);
        if (x.read() != std::vector{12}) {
            return 1;
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
