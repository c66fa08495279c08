#include "filter/device_station.hpp"

#include <clkit/core/buffer.hpp>
#include <clkit/core/error.hpp>
#include <clkit/image/filter_file.hpp>

#include "common/interruption.hpp"
#include "common/paths.hpp"
#include "filter/measurements.hpp"

#include <fmt/format.h>

#include <mutex>
#include <new>

namespace clkit::tool {
namespace {

bool lacks_memory(const Error& error) {
    return error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
}

/// Whether a number still gets to the device and back.
bool still_answers(const std::shared_future<Context>& queue) {
    try {
        queue.get().finish();
    } catch (const std::exception&) {
        // That was left over from the file, and must not fail the next one.
    }
    try {
        const std::vector<int> number{1};
        return Buffer{queue.get(), number}.read() == number;
    } catch (const Error& error) {
        return lacks_memory(error);
    } catch (const std::exception&) {
        return false;
    }
}

FileResult::Kind kind_of_failure(const Error& error, const std::shared_future<Context>& queue) {
    using Kind = FileResult::Kind;
    if (error.code() == CL_SUCCESS) {
        // The library's other refusals include those for the device's limits.
        return dynamic_cast<const ImageError*>(&error) != nullptr ? Kind::bad_file : Kind::refused;
    }
    if (error.code() == CL_DEVICE_NOT_AVAILABLE || !still_answers(queue)) {
        return Kind::lost;
    }
    return lacks_memory(error) ? Kind::refused : Kind::fault;
}

}  // namespace

DeviceStation::DeviceStation(const Order& order, std::string name, std::function<Context()> make_context,
                             std::size_t threads)
    : order_{order},
      name_{std::move(name)},
      make_context_{std::move(make_context)},
      promised_queues_(threads) {
    for (std::promise<Context>& queue : promised_queues_) {
        queues_.push_back(queue.get_future());
    }
}

void DeviceStation::open() {
    // If this fails, the broken promises end the files that have begun.
    std::vector<std::promise<Context>> promised = std::move(promised_queues_);
    const Context& context = context_.emplace(make_context_());
    std::vector<Context> queues;
    while (queues.size() < promised.size()) {
        queues.push_back(context.with_new_queue());
    }
    for (std::size_t thread = 0; thread < queues.size(); ++thread) {
        promised[thread].set_value(queues[thread]);
    }
}

FileResult DeviceStation::work(std::size_t thread, std::size_t file, const MayGoOn& may_go_on) {
    using Kind = FileResult::Kind;
    const Job& job = order_.jobs[file];
    const auto naming_file = [&](std::string_view cause) {
        return fmt::format("Cannot filter '{}': {}", to_text(job.input), cause);
    };
    try {
        std::string lines;
        for (const Measurement& measurement : filter_or_retry(queues_[thread], job, may_go_on)) {
            lines += measurement_line(to_text(job.input), measurement);
        }
        return {Kind::done, lines};
    } catch (const Error& error) {
        const Kind kind = kind_of_failure(error, queues_[thread]);
        const bool names_file = dynamic_cast<const ImageError*>(&error) != nullptr;
        return {kind, names_file || kind == Kind::lost ? error.what() : naming_file(error.what())};
    } catch (const std::bad_alloc&) {
        return {Kind::bad_file, naming_file("there is not enough memory")};
    } catch (const std::exception& error) {
        return {Kind::bad_file, naming_file(error.what())};
    }
}

void DeviceStation::require_alive() const {
    if (const Context& context = context_.value(); context.device().is_remote()) {
        context.flush();
    }
}

void DeviceStation::close() {
    queues_.clear();
    context_.reset();
}

std::vector<Measurement> DeviceStation::filter_or_retry(const Queue& queue, const Job& job,
                                                        const MayGoOn& may_go_on) {
    try {
        const std::shared_lock beside_others{memory_};
        return filter(queue, job, may_go_on);
    } catch (const Error& error) {
        if (error.code() != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            throw;
        }
    }
    const std::lock_guard alone{memory_};
    return filter(queue, job, may_go_on);
}

std::vector<Measurement> DeviceStation::filter(const Queue& queue, const Job& job,
                                               const MayGoOn& may_go_on) const {
    std::optional<SaveGuard> saving;
    const auto choose_save = [&](const InputFile& input) { return order_.options.save(job, &input); };
    const auto follow = [&](double share) {
        if (!may_go_on(share)) {
            throw Error{"another device has taken the file"};
        }
        if (share == 1) {
            saving.emplace();
        }
    };
    return filter_file(queue, job.input, order_.chain, job.output,
                       {.load = order_.options.load, .choose_save = choose_save, .progress = follow});
}

}  // namespace clkit::tool
