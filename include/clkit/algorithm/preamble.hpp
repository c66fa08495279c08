/// @file
/// The OpenCL C that an Expression or an Operator builds on.
#pragma once

#include <string>

namespace clkit {

/// Types and functions for the text of an Expression or an Operator.
struct Preamble {
    /// OpenCL C that goes before the text. Equal sources in one call are compiled once.
    std::string source{};
    /// What OpenCL C calls the element type. A scalar or a vector needs none.
    std::string type{};
};

}  // namespace clkit
