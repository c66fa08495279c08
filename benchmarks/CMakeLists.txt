find_package(benchmark REQUIRED)
find_package(Boost REQUIRED)

add_executable(clkit_bench
    support/comparison.cpp
    support/main.cpp
    support/stopwatch.cpp
    core/atomics.cpp
    core/build.cpp
    core/first_call.cpp
    core/launch.cpp
    core/own_kernels.cpp
    core/transfer.cpp
    core/warp.cpp
    algorithm/boost_compute.cpp
    algorithm/boost_jobs.cpp
    algorithm/copy.cpp
    algorithm/expressions.cpp
    algorithm/finding.cpp
    algorithm/histogram.cpp
    algorithm/job.cpp
    algorithm/scan.cpp
    algorithm/segments.cpp
    algorithm/selection.cpp
    algorithm/sort.cpp
    image/blur.cpp
    image/chains.cpp
    image/color.cpp
    image/contest.cpp
    image/geometry.cpp
    image/memory.cpp
    image/nonlinear.cpp
    image/photo_defaults.cpp
    image/picture.cpp
    image/statistics.cpp
)
target_include_directories(clkit_bench PRIVATE .)
target_link_libraries(clkit_bench PRIVATE clkit::clkit clkit_reference benchmark::benchmark Boost::headers)
target_compile_definitions(clkit_bench PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
clkit_enable_warnings(clkit_bench)

# A first call needs a process of its own.
add_executable(first_call_process core/first_call_process.cpp)
target_link_libraries(first_call_process PRIVATE clkit::clkit)
clkit_enable_warnings(first_call_process)
add_dependencies(clkit_bench first_call_process)
set_source_files_properties(core/first_call.cpp PROPERTIES
    COMPILE_DEFINITIONS CLKIT_FIRST_CALL_PROCESS="$<TARGET_FILE:first_call_process>")

# Each group of peers is an option, and a macro of the same name.
include(Peers.cmake)
include(Codecs.cmake)
