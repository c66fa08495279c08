// Which rows of its source a pass or an operation reads to make some rows of its result.
#pragma once

#include "image/chain/pass.hpp"
#include "image/chain/strips/row_window.hpp"

#include <functional>

namespace clkit::detail {

/// Where the rows that are made start later, those that are needed start no earlier.
using NeededRows = std::function<RowRange(const RowRange& made)>;

// These are empty if any row may need the whole source.

/// For whole rows of tiles, of which it counts the padding too.
NeededRows needed_rows(const Pass& pass, const TileLayout& layout);
NeededRows needed_rows(const Operation& operation);

}  // namespace clkit::detail
