// Drops balls on a floor. One header, kernels/ball.h, defines the structs for this program and its kernel.
#include <clkit/clkit.hpp>

#include "bounce_kernels.hpp"
#include "kernels/ball.h"

#include <iostream>
#include <vector>

int main() try {
    const clkit::Context context;
    const auto program = clkit::Program::from_embedded(context, bounce_kernels(), "bounce.cl");
    const clkit::Kernel advance = program.kernel("advance");

    std::vector<Ball> dropped;
    for (const float height : {1.0f, 5.0f, 20.0f}) {
        dropped.push_back({.position = {0, height, 0}, .velocity = {1, 0, 0}, .radius = 0.1f});
    }
    const clkit::Buffer balls{context, dropped};

    constexpr int steps = 500;
    const World world{.time_step = 0.01f, .gravity = {0, -9.81f, 0}};
    for (int step = 0; step < steps; ++step) {
        advance(clkit::Range{balls.size()}, balls, world);
    }

    for (const Ball& ball : balls.read()) {
        std::cout << "Bounces: " << ball.bounces << ", height: " << ball.position.y << " m\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
