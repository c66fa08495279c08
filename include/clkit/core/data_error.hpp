/// @file
/// The exception for faults that only the device can see.
#pragma once

#include <clkit/core/error.hpp>

namespace clkit {

/// An algorithm met bad data on the device, such as an index out of range, and stayed inside its views.
/// The queue's next Context::finish(), BufferView::read() or BufferView::map() throws this, once.
class DataError : public Error {
public:
    using Error::Error;
};

}  // namespace clkit
