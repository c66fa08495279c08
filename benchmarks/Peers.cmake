option(CLKIT_CPU_PEERS "Add OpenCV and other CPU libraries to the benchmark" ON)

if(CLKIT_CPU_PEERS)
    include(${PROJECT_SOURCE_DIR}/cmake/OpenCV.cmake)
    if(NOT TARGET clkit_opencv)
        message(FATAL_ERROR "OpenCV's core and imgproc were not found. Install them, or set CLKIT_CPU_PEERS=OFF.")
    endif()
    target_link_libraries(clkit_bench PRIVATE clkit_opencv)
    find_package(hwy REQUIRED)
    target_link_libraries(clkit_bench PRIVATE hwy::hwy_contrib)
    target_compile_definitions(clkit_bench PRIVATE CLKIT_CPU_PEERS)
    add_subdirectory(image/photo)
endif()

if(CLKIT_CUDA_PEERS)
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "CUDA architectures")
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)

    # CUDA 13.0 comes with CUB 3.0, and a claim against an old release would flatter clkit.
    set(least_cub_version 3.5)
    find_path(CLKIT_CUB_INCLUDE_DIR cub/version.cuh HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl
        DOC "The folder that holds cub/ and cuda/, of CUB ${least_cub_version} or later")
    set(cub_version none)
    if(EXISTS "${CLKIT_CUB_INCLUDE_DIR}/cub/version.cuh")
        file(STRINGS "${CLKIT_CUB_INCLUDE_DIR}/cub/version.cuh" definition REGEX "^#define CUB_VERSION ")
        string(REGEX MATCH "[0-9]+" number "${definition}")
        math(EXPR major "${number} / 100000")
        math(EXPR minor "${number} / 100 % 1000")
        set(cub_version ${major}.${minor})
    endif()
    if(cub_version VERSION_LESS least_cub_version)
        message(FATAL_ERROR "The benchmark needs CUB ${least_cub_version} or later, and found ${cub_version} in "
            "${CLKIT_CUB_INCLUDE_DIR}. Set CLKIT_CUB_INCLUDE_DIR as docs/performance.md describes.")
    endif()
    # As a plain -I, which comes before the toolkit's own headers.
    target_compile_options(clkit_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-I${CLKIT_CUB_INCLUDE_DIR}>)

    target_sources(clkit_bench PRIVATE
        cuda/atomics.cu
        cuda/cub_algorithms.cu
        cuda/cub_jobs.cu
        cuda/device_memory.cu
        cuda/filters.cu
        cuda/geometry.cu
        cuda/histogram.cu
        cuda/npp_filters.cu
        cuda/npp_frames.cu
        cuda/npp_pixels.cu
        cuda/pixels.cu
        cuda/statistics.cu
        cuda/stopwatch.cu
        cuda/versions.cu
    )
    # The fast forms of exp, pow, sin and division are accurate enough to pass the checks, so the peers get them.
    set_source_files_properties(cuda/filters.cu cuda/geometry.cu cuda/pixels.cu PROPERTIES COMPILE_OPTIONS --use_fast_math)
    target_link_libraries(clkit_bench PRIVATE CUDA::nppc CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig)
    set_target_properties(clkit_bench PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
    # CMake before 3.25.2 does not know this flag.
    target_compile_options(clkit_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
    target_compile_definitions(clkit_bench PRIVATE CLKIT_CUDA_PEERS)
endif()
