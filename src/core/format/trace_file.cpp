#include "core/format/trace_file.hpp"

#include <clkit/core/error.hpp>

#include "core/support/environment.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cerrno>

namespace clkit::detail {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view trace_opening = "{\"traceEvents\": [\n";
constexpr std::string_view trace_separator = ",\n";
constexpr std::string_view trace_closing = "\n]}\n";
constexpr int process_id = 1;

/// A name from a driver or a user need not be valid UTF-8.
std::string one_line(const Json& event) {
    return event.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json metadata_event(std::string_view kind, std::string_view name) {
    return {{"ph", "M"}, {"pid", process_id}, {"name", kind}, {"args", {{"name", name}}}};
}

double microseconds(std::chrono::duration<double, std::micro> time) {
    return time.count();
}

}  // namespace

TraceFile::TraceFile(const std::filesystem::path& path) : file_{path, std::ios::binary} {
    append(std::string{trace_opening} + one_line(metadata_event("process_name", "clkit")));
    if (!file_) {
        throw Error{fmt::format("Cannot write CLKIT_TRACE='{}': {}", to_text(path),
                                std::generic_category().message(errno))};
    }
}

std::shared_ptr<TraceFile> TraceFile::from_environment() {
    // Never destroyed, so that a static Context can still write to it at exit.
    static const auto* const file = [] {
        const std::filesystem::path path = environment_path("CLKIT_TRACE");
        return new std::shared_ptr<TraceFile>{path.empty() ? nullptr : std::make_shared<TraceFile>(path)};
    }();
    return *file;
}

int TraceFile::add_track(const std::string& name) {
    const int track = ++tracks_;
    Json event = metadata_event("thread_name", name);
    event["tid"] = track;
    append(std::string{trace_separator} + one_line(event));
    return track;
}

void TraceFile::add(int track, std::span<const TraceSpan> spans) {
    std::string entries;
    for (const TraceSpan& span : spans) {
        Json event{{"ph", "X"},
                   {"pid", process_id},
                   {"tid", track},
                   {"name", span.name},
                   {"ts", microseconds(span.start - origin_)},
                   {"dur", microseconds(span.duration)},
                   {"cat", span.is_kernel ? "kernel" : "transfer"}};
        if (!span.is_kernel) {
            event["args"] = {{"bytes", span.bytes}};
        }
        entries.append(trace_separator).append(one_line(event));
    }
    append(entries);
}

void TraceFile::append(const std::string& entries) {
    const std::lock_guard lock{mutex_};
    file_ << entries << trace_closing << std::flush;
    file_.seekp(-std::ssize(trace_closing), std::ios::cur);
}

}  // namespace clkit::detail
