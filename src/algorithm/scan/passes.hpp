// The launches that make a scan on each kind of device.
#pragma once

#include <clkit/algorithm/scan.hpp>

#include "algorithm/scan/tiles.hpp"

namespace clkit::detail {

struct ScanJob {
    TileWork work;
    ScanKind kind;
    const Input& input;
    /// One element of the work's type, or null for the identity.
    const void* initial;
};

/// There must be at least one result.
void enqueue_scan(const ScanJob& scan, const Elements& output);

}  // namespace clkit::detail
