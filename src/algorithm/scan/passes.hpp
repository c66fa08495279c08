// The launches that make a scan on each kind of device.
#pragma once

#include <clkit/algorithm/scan.hpp>

#include "algorithm/scan/tiles.hpp"

#include <span>

namespace clkit::detail {

struct ScanJob {
    TileWork work;
    ScanKind kind;
    const Input& input;
    /// One element of the work's type.
    const void* initial;
};

/// `outputs` are the arguments for OUTPUT_PARAMETERS of kernels/algorithm/scan/element.cl. There must be at
/// least one result.
void enqueue_scan(const ScanJob& scan, std::span<const Argument> outputs);

/// For a scan that stores each result.
void enqueue_scan(const ScanJob& scan, const Elements& output);

}  // namespace clkit::detail
