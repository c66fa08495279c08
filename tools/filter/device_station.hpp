// Filtering a batch's files on one real device.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "common/options.hpp"
#include "common/overwrite.hpp"
#include "filter/station.hpp"

#include <future>
#include <optional>
#include <shared_mutex>
#include <vector>

namespace clkit::tool {

/// What a batch asks of every device.
struct Order {
    PixelChain chain;
    std::vector<Job> jobs;
    FileOptions options;
};

class DeviceStation : public Station {
public:
    /// `order` must outlive it.
    DeviceStation(const Order& order, std::string name, std::function<Context()> make_context,
                  std::size_t threads);

    [[nodiscard]] std::string name() const override { return name_; }
    void open() override;
    /// A file that is done gives a line of JSON for each measuring step.
    FileResult work(std::size_t thread, std::size_t file, const MayGoOn& may_go_on) override;
    void require_alive() const override;
    void close() override;

private:
    using Queue = std::shared_future<Context>;

    std::vector<Measurement> filter_or_retry(const Queue& queue, const Job& job, const MayGoOn& may_go_on);
    [[nodiscard]] std::vector<Measurement> filter(const Queue& queue, const Job& job,
                                                  const MayGoOn& may_go_on) const;

    const Order& order_;
    std::string name_;
    std::function<Context()> make_context_;
    /// Its own queue stays idle.
    std::optional<Context> context_;
    /// One for each thread, so that no file waits for another's kernels.
    std::vector<std::promise<Context>> promised_queues_;
    std::vector<Queue> queues_;
    /// Held alone by a file for which the others left too little of the device's memory.
    std::shared_mutex memory_;
};

}  // namespace clkit::tool
