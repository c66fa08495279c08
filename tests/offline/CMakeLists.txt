# What .ci/offline builds to compile the kernels for GPUs that the machine lacks.
find_package(OpenCLHeaders REQUIRED)

add_library(mock_driver MODULE EXCLUDE_FROM_ALL mock/cards.cpp mock/compiler.cpp mock/driver.cpp)
target_compile_features(mock_driver PRIVATE cxx_std_20)
target_compile_definitions(mock_driver PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_USE_DEPRECATED_OPENCL_1_1_APIS)
target_link_libraries(mock_driver PRIVATE OpenCL::Headers fmt::fmt-header-only)

add_executable(call_builtins EXCLUDE_FROM_ALL call_builtins.cpp)
target_link_libraries(call_builtins PRIVATE clkit::clkit)

add_executable(test_intel_spirv EXCLUDE_FROM_ALL intel/spirv_test.cpp)
target_link_libraries(test_intel_spirv PRIVATE clkit_test_support)

foreach(target mock_driver call_builtins test_intel_spirv)
    target_compile_options(${target} PRIVATE -O0)
    clkit_enable_warnings(${target})
    clkit_compile_in_batches(${target})
endforeach()
