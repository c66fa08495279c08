# Whole processes are compared, so each contender is a program that clkit_bench starts.
find_library(OPENCV_IMGCODECS opencv_imgcodecs)
if(NOT OPENCV_IMGCODECS)
    message(STATUS "OpenCV's imgcodecs was not found, so the benchmark has no photo row")
    return()
endif()

add_executable(clkit_bench_photo with_clkit.cpp)
target_link_libraries(clkit_bench_photo PRIVATE clkit::clkit)
clkit_enable_warnings(clkit_bench_photo)

add_executable(clkit_bench_photo_opencv with_opencv.cpp)
target_link_libraries(clkit_bench_photo_opencv PRIVATE ${OPENCV_IMGCODECS} clkit_opencv)
clkit_enable_warnings(clkit_bench_photo_opencv)

target_sources(clkit_bench PRIVATE photo.cpp)
target_compile_definitions(clkit_bench PRIVATE
    CLKIT_PHOTO_PROGRAM="$<TARGET_FILE:clkit_bench_photo>"
    OPENCV_PHOTO_PROGRAM="$<TARGET_FILE:clkit_bench_photo_opencv>")
add_dependencies(clkit_bench clkit_bench_photo clkit_bench_photo_opencv)
