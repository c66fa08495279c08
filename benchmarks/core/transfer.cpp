// Moving memory between the host and the device, against the plain C calls and against staging by hand.
#include <clkit/algorithm/copy.hpp>
#include <clkit/core/pinned.hpp>

#include "support/comparison.hpp"
#include "support/parallel.hpp"

#include <algorithm>

namespace {

std::size_t mebibytes() {
    return bench::on_cpu() ? 256 : 1024;
}

constexpr std::size_t staging_threads = 8;
constexpr std::size_t chunk_words = std::size_t{1} << 20;

/// Each thread moves its part of `host` through a pinned chunk of its own, so that copies overlap transfers.
void transfer_staged(const clkit::Buffer<std::uint32_t>& device, std::span<std::uint32_t> host,
                     std::span<std::uint32_t> staging, bool is_upload) {
    cl_command_queue queue = device.context().queue_handle();
    const auto move_part = [&](std::size_t begin, std::size_t end) {
        const auto chunk = staging.subspan(begin / (end - begin) * chunk_words, chunk_words);
        for (std::size_t at = begin; at < end; at += chunk_words) {
            const auto part = host.subspan(at, chunk_words);
            const std::size_t offset = at * sizeof(std::uint32_t);
            cl_event event = nullptr;
            if (is_upload) {
                std::ranges::copy(part, chunk.begin());
                clEnqueueWriteBuffer(queue, device.handle(), CL_FALSE, offset, chunk.size_bytes(),
                                     chunk.data(), 0, nullptr, &event);
            } else {
                clEnqueueReadBuffer(queue, device.handle(), CL_FALSE, offset, chunk.size_bytes(),
                                    chunk.data(), 0, nullptr, &event);
            }
            clWaitForEvents(1, &event);
            clReleaseEvent(event);
            if (!is_upload) {
                std::ranges::copy(chunk, part.begin());
            }
        }
    };
    bench::in_parts(host.size(), move_part, staging_threads);
}

void compare_transfers(bench::Comparison& comparison, bool is_pinned, bool is_upload) {
    const clkit::Context& context = bench::context();
    const std::vector<std::uint32_t> input = bench::random_words((mebibytes() << 20) / sizeof(std::uint32_t));
    const clkit::Buffer device{context, input};
    std::vector<std::uint32_t> pageable(is_pinned ? 0 : input.size());
    const auto pinned = clkit::pinned<std::uint32_t>(context, is_pinned ? input.size() : 0);
    const std::span<std::uint32_t> host = is_pinned ? std::span<std::uint32_t>{pinned} : pageable;
    std::ranges::copy(input, host.begin());

    const auto time = [&](const std::string& name, const bench::Action& upload,
                          const bench::Action& download) {
        is_upload ? clkit::fill(device, 0) : void(std::ranges::fill(host, 0));
        comparison.time(name, is_upload ? upload : download);
        if (is_upload) {
            std::ranges::fill(host, 0);
            device.read(host);
        }
        bench::require(std::ranges::equal(host, input), name);
    };
    time(
        "clkit", [&] { device.write(host); }, [&] { device.read(host); });
    time(
        "C call",
        [&] {
            clEnqueueWriteBuffer(context.queue_handle(), device.handle(), CL_FALSE, 0, host.size_bytes(),
                                 host.data(), 0, nullptr, nullptr);
            context.finish();
        },
        [&] {
            clEnqueueReadBuffer(context.queue_handle(), device.handle(), CL_TRUE, 0, host.size_bytes(),
                                host.data(), 0, nullptr, nullptr);
        });
    if (!is_pinned && !bench::on_cpu()) {
        const auto staging = clkit::pinned<std::uint32_t>(context, staging_threads * chunk_words);
        const auto staged = [&] { transfer_staged(device, host, staging, is_upload); };
        time("staged C calls", staged, staged);
    }
}

const bench::Suite suite{[] {
    for (const bool is_upload : {true, false}) {
        for (const bool is_pinned : {true, false}) {
            bench::add(
                (is_upload ? "upload/" : "download/") + std::to_string(mebibytes()) +
                    (is_pinned ? "MiB/pinned" : "MiB/vector"),
                [=](bench::Comparison& comparison) { compare_transfers(comparison, is_pinned, is_upload); });
        }
    }
}};

}  // namespace
