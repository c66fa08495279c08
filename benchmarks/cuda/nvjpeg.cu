#include "cuda/nvjpeg.hpp"

#include "cuda/npp.cuh"

#include <nppi_filtering_functions.h>
#include <nvjpeg.h>

#include <cmath>
#include <numeric>

namespace bench::cuda {
namespace {

constexpr int rgb_channels = 3;
constexpr cudaStream_t stream = nullptr;

void check(nvjpegStatus_t status) {
    if (status != NVJPEG_STATUS_SUCCESS) {
        throw std::runtime_error{"nvJPEG: status " + std::to_string(status)};
    }
}

template <class Handle>
using Owner = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Owns what `create` makes.
template <class Object, class Create>
std::shared_ptr<Object> owned(nvjpegStatus_t (*destroy)(Object*), const Create& create) {
    Object* object = nullptr;
    check(create(&object));
    return {object, destroy};
}

nvjpegImage_t described(const RgbImage& image) {
    nvjpegImage_t description{};
    description.channel[0] = image.samples.data();
    description.pitch[0] = static_cast<std::size_t>(image.width) * rgb_channels;
    return description;
}

/// nvjpegDecode() leaves Huffman codes to the host. These separate steps decode them on the GPU too.
struct Decoder {
    Decoder(nvjpegHandle_t created, nvjpegBackend_t backend)
        : library{created, nvjpegDestroy},
          decoder{owned(nvjpegDecoderDestroy,
                        [&](auto out) { return nvjpegDecoderCreate(created, backend, out); })},
          pinned{owned(nvjpegBufferPinnedDestroy,
                       [&](auto out) { return nvjpegBufferPinnedCreate(created, nullptr, out); })},
          on_device{owned(nvjpegBufferDeviceDestroy,
                          [&](auto out) { return nvjpegBufferDeviceCreate(created, nullptr, out); })},
          state{owned(nvjpegJpegStateDestroy,
                      [&](auto out) { return nvjpegDecoderStateCreate(created, decoder.get(), out); })},
          parsed{
              owned(nvjpegJpegStreamDestroy, [&](auto out) { return nvjpegJpegStreamCreate(created, out); })},
          parameters{owned(nvjpegDecodeParamsDestroy,
                           [&](auto out) { return nvjpegDecodeParamsCreate(created, out); })} {
        check(nvjpegStateAttachPinnedBuffer(state.get(), pinned.get()));
        check(nvjpegStateAttachDeviceBuffer(state.get(), on_device.get()));
        check(nvjpegDecodeParamsSetOutputFormat(parameters.get(), NVJPEG_OUTPUT_RGBI));
    }

    void operator()(std::string_view file, const RgbImage& result) const {
        nvjpegImage_t destination = described(result);
        check(nvjpegJpegStreamParse(library.get(), reinterpret_cast<const unsigned char*>(file.data()),
                                    file.size(), 0, 0, parsed.get()));
        check(
            nvjpegDecodeJpegHost(library.get(), decoder.get(), state.get(), parameters.get(), parsed.get()));
        check(nvjpegDecodeJpegTransferToDevice(library.get(), decoder.get(), state.get(), parsed.get(),
                                               stream));
        check(nvjpegDecodeJpegDevice(library.get(), decoder.get(), state.get(), &destination, stream));
    }

    Owner<nvjpegHandle_t> library;
    Owner<nvjpegJpegDecoder_t> decoder;
    Owner<nvjpegBufferPinned_t> pinned;
    Owner<nvjpegBufferDevice_t> on_device;
    Owner<nvjpegJpegState_t> state;
    Owner<nvjpegJpegStream_t> parsed;
    Owner<nvjpegDecodeParams_t> parameters;
};

struct Encoder {
    std::string operator()(const RgbImage& source) const {
        const nvjpegImage_t pixels = described(source);
        check(nvjpegEncodeImage(library.get(), state.get(), parameters.get(), &pixels, NVJPEG_INPUT_RGBI,
                                source.width, source.height, stream));
        std::size_t bytes = 0;
        check(nvjpegEncodeRetrieveBitstream(library.get(), state.get(), nullptr, &bytes, stream));
        std::string file(bytes, '\0');
        check(nvjpegEncodeRetrieveBitstream(library.get(), state.get(),
                                            reinterpret_cast<unsigned char*>(file.data()), &bytes, stream));
        finish();
        file.resize(bytes);
        return file;
    }

    Owner<nvjpegHandle_t> library = owned(nvjpegDestroy, nvjpegCreateSimple);
    Owner<nvjpegEncoderState_t> state = owned(nvjpegEncoderStateDestroy, [&](auto out) {
        return nvjpegEncoderStateCreate(library.get(), out, stream);
    });
    Owner<nvjpegEncoderParams_t> parameters = owned(nvjpegEncoderParamsDestroy, [&](auto out) {
        return nvjpegEncoderParamsCreate(library.get(), out, stream);
    });
};

}  // namespace

std::function<void(std::string_view, const RgbImage&)> jpeg_decoder(JpegBackend backend) {
    const nvjpegBackend_t chosen =
        backend == JpegBackend::hardware ? NVJPEG_BACKEND_HARDWARE : NVJPEG_BACKEND_GPU_HYBRID;
    nvjpegHandle_t library = nullptr;
    const nvjpegStatus_t status = nvjpegCreateEx(chosen, nullptr, nullptr, 0, &library);
    if (backend == JpegBackend::hardware && status != NVJPEG_STATUS_SUCCESS) {
        return {};
    }
    check(status);
    return Decoder{library, chosen};
}

std::function<std::string(const RgbImage&)> jpeg_encoder(int quality, bool subsamples) {
    const Encoder encoder;
    check(nvjpegEncoderParamsSetQuality(encoder.parameters.get(), quality, stream));
    check(nvjpegEncoderParamsSetOptimizedHuffman(encoder.parameters.get(), 0, stream));
    check(nvjpegEncoderParamsSetSamplingFactors(encoder.parameters.get(),
                                                subsamples ? NVJPEG_CSS_420 : NVJPEG_CSS_444, stream));
    return encoder;
}

std::function<void(const RgbImage&, const RgbImage&)> rgb_blur(double sigma, int radius) {
    std::vector<float> weights;
    for (int offset = -radius; offset <= radius; ++offset) {
        weights.push_back(static_cast<float>(std::exp(-offset * offset / (2 * sigma * sigma))));
    }
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) {
        weight /= total;
    }
    return [taps = Array<float>{weights}](const RgbImage& source, const RgbImage& result) {
        const NppiSize extent{source.width, source.height};
        const int row_bytes = source.width * rgb_channels;
        cuda::check(nppiFilterGaussAdvancedBorder_8u_C3R_Ctx(
            source.samples.data(), row_bytes, extent, {0, 0}, result.samples.data(), row_bytes, extent,
            static_cast<int>(taps.size()), taps.data(), NPP_BORDER_REPLICATE, default_stream()));
    };
}

}  // namespace bench::cuda
