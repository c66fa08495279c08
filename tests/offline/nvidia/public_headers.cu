// A CUDA program may use clkit too. nvcc rewrites the host code before it hands it to the host's compiler,
// and gets some valid C++ wrong, so this instantiates the public templates. It is compiled and never run.
#include <clkit/clkit.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace {

struct Particle {
    float position[3];
    std::uint32_t id;
};

}  // namespace

template class clkit::BufferView<float>;
template class clkit::Buffer<Particle>;
template class clkit::ConstantBuffer<Particle>;
template class clkit::Mapping<const float>;

__global__ void beside_clkit(float* values) {
    values[threadIdx.x] *= 2;
}

void use_memory(const clkit::Context& context, const clkit::Texture& texture) {
    std::vector<float> host(4);
    const clkit::Buffer buffer{context, host};
    const auto bytes = buffer.read_only().as<std::byte>().map();
    buffer.write_async(host).wait();
    const auto pinned = clkit::pinned<float>(context, 4);
    texture.write(texture.read<float>());
    clkit::copy(buffer, texture);
    clkit::copy(texture, buffer);
}

void use_kernels(const clkit::Context& context, clkit::ImageBuffer& image, const clkit::Texture& texture,
                 const clkit::Sampler& sampler) {
    const clkit::Program program{context, "", clkit::BuildOptions{}.define("N", 4).define("SCALE", 0.5F)};
    clkit::Kernel kernel = program.kernel("step");
    const clkit::ConstantBuffer<Particle> constants{context};
    kernel(clkit::Range{64, 64}.local(8, 8).rounded_up(), image, texture, sampler, constants, Particle{}, 1,
           2.0F, cl_float4{}, std::array{1, 2}, clkit::Border::wrap, clkit::Local<float>{64});
    kernel.set(0, image).set("scale", 2.0F);
    clkit::Dispatch{kernel, clkit::Range{64}, image, 1}.set(1, 2)();
}

void use_algorithms(const clkit::Buffer<std::uint32_t>& keys, const clkit::Buffer<float>& numbers,
                    const clkit::Buffer<Particle>& particles) {
    clkit::copy(numbers.read_only(), numbers);
    clkit::fill(particles, {});
    clkit::inclusive_scan(numbers, numbers);
    clkit::exclusive_scan(keys, keys, 1);
    clkit::fill(numbers, clkit::sum(numbers) + clkit::min(numbers) + clkit::max(numbers));
    clkit::sum(numbers, numbers);
    clkit::min(numbers, numbers);
    clkit::max(numbers, numbers);
    clkit::compact(particles, keys, particles, keys.slice(0, clkit::compact(particles, keys, particles)));
    clkit::scatter_add(keys, numbers, numbers);
    clkit::histogram(keys, numbers, numbers);
    clkit::histogram(numbers, keys, keys, {.low = 0, .high = 2});
    clkit::sort(numbers, {.order = clkit::Order::descending, .count = keys});
    clkit::sort(keys, particles, {.end_bit = 24});
    clkit::argsort(numbers, clkit::argsort(keys));
}

bool use_sorters(const clkit::Buffer<std::uint32_t>& keys, const clkit::Buffer<Particle>& values) {
    const clkit::Sorter<std::uint32_t> alone{keys.context()};
    const clkit::Sorter<std::uint32_t, Particle> paired{keys.context()};
    const clkit::Buffer<std::byte> scratch{keys.context(), paired.scratch_bytes(keys.size())};
    return alone.sort({keys, keys}, scratch) ==
           paired.sort({keys, keys}, {values, values}, scratch, {.end_bit = 24});
}

clkit::ImageBuffer use_images(const clkit::ImageBuffer& image) {
    const auto chain = clkit::PixelChain{}.exposure(1).expression("rgb * gain", {{"gain", 2}});
    return clkit::convolve(clkit::box_blur(chain.apply(image), {3, 1}),
                           {{0, -1, 0}, {-1, 5, -1}, {0, -1, 0}});
}
