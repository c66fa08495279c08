#include "cuda/versions.hpp"

#include <cuda_runtime.h>
#include <nppcore.h>
#include <cub/version.cuh>

#include <sstream>

namespace bench::cuda {

std::string versions() {
    const NppLibraryVersion& npp = *nppGetLibVersion();
    std::ostringstream text;
    text << "CUDA " << __CUDACC_VER_MAJOR__ << '.' << __CUDACC_VER_MINOR__ << ", CUB " << CUB_MAJOR_VERSION
         << '.' << CUB_MINOR_VERSION << '.' << CUB_SUBMINOR_VERSION << ", NPP " << npp.major << '.'
         << npp.minor << '.' << npp.build;
    return text.str();
}

}  // namespace bench::cuda
