#include "filter/schedule.hpp"

#include <algorithm>

namespace clkit::tool {

Schedule::Schedule(std::size_t files, std::size_t devices, const Patience& patience)
    : files_{files}, patience_{patience}, devices_(devices) {}

std::optional<std::size_t> Schedule::choose(std::size_t device, Time now) const {
    std::optional<std::size_t> silent;
    for (const auto& [index, file] : open_) {
        if (!file.suits(device)) {
            continue;
        }
        if (file.running.empty()) {
            return index;
        }
        if (now - file.last_sign > patience_.with_file) {
            silent = silent.value_or(index);
        }
    }
    return next_ < files_ ? next_ : silent;
}

std::optional<Attempt> Schedule::take(std::size_t device, Time now) {
    const std::optional<std::size_t> index = is_retired(device) ? std::nullopt : choose(device, now);
    if (!index) {
        return std::nullopt;
    }
    next_ = std::max(next_, *index + 1);
    open_[*index].running.insert(device);
    const Attempt attempt{device, *index};
    note_progress(attempt, now);
    return attempt;
}

Schedule::OpenFile* Schedule::file_of(const Attempt& attempt) {
    const auto found = open_.find(attempt.file);
    return found != open_.end() && found->second.running.contains(attempt.device) ? &found->second : nullptr;
}

bool Schedule::note_progress(const Attempt& attempt, Time now) {
    devices_[attempt.device].last_sign = now;
    OpenFile* const file = file_of(attempt);
    if (file != nullptr) {
        file->last_sign = now;
    }
    return file != nullptr;
}

bool Schedule::claim(const Attempt& attempt) {
    OpenFile* const file = file_of(attempt);
    if (file != nullptr) {
        file->saver = attempt.device;
        file->running = {attempt.device};
    }
    return file != nullptr;
}

bool Schedule::is_saving(const Attempt& attempt) const {
    const auto found = open_.find(attempt.file);
    return found != open_.end() && found->second.saver == attempt.device;
}

bool Schedule::finish(const Attempt& attempt, Time now) {
    const bool decides = note_progress(attempt, now);
    if (decides) {
        open_.erase(attempt.file);
    }
    return decides;
}

void Schedule::refuse(const Attempt& attempt, const std::string& message, Time now) {
    if (note_progress(attempt, now)) {
        OpenFile& file = open_.at(attempt.file);
        if (file.refused.empty()) {
            file.first_refusal = message;
        }
        file.running.erase(attempt.device);
        file.refused.insert(attempt.device);
    }
}

void Schedule::retire(std::size_t device) {
    devices_[device].is_retired = true;
    for (auto& [index, file] : open_) {
        if (file.saver != device) {
            file.running.erase(device);
        }
    }
}

bool Schedule::is_hopeless(const OpenFile& file, Time now) const {
    const bool is_suspect =
        std::ranges::any_of(file.refused, [this](std::size_t device) { return !is_retired(device); });
    for (std::size_t device = 0; device < devices_.size(); ++device) {
        const bool is_silent =
            now - std::max(file.last_sign, devices_[device].last_sign) > patience_.with_device;
        if (!is_retired(device) && !file.refused.contains(device) && !(is_suspect && is_silent)) {
            return false;
        }
    }
    return !file.saver;
}

std::vector<Schedule::Failure> Schedule::give_up(Time now) {
    std::vector<Failure> failures;
    for (auto at = open_.begin(); at != open_.end();) {
        if (is_hopeless(at->second, now)) {
            failures.push_back({at->first, at->second.first_refusal});
            at = open_.erase(at);
        } else {
            ++at;
        }
    }
    if (std::ranges::all_of(devices_, &DeviceState::is_retired)) {
        while (next_ < files_) {
            failures.push_back({next_++, {}});
        }
    }
    return failures;
}

}  // namespace clkit::tool
