# stb_image decodes the references, and libjpeg and zlib write files.
find_package(JPEG REQUIRED)
find_package(ZLIB REQUIRED)
# Little CMS makes profiles, and says what they mean.
find_package(PkgConfig REQUIRED)
pkg_check_modules(clkit_test_lcms2 REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(clkit_test_libexif REQUIRED IMPORTED_TARGET libexif)

clkit_add_test(image_files
    common/host_pixels_test.cpp
    codec/device_jpeg_test.cpp
    codec/file_parts.cpp
    codec/halves_test.cpp
    codec/jpeg_test.cpp
    codec/load_test.cpp
    codec/metadata_test.cpp
    codec/own_stb_test.cpp
    codec/picture.cpp
    codec/png_strips_test.cpp
    codec/public_files_test.cpp
    codec/reference_decoders.cpp
    codec/save_test.cpp
    profile/declared_test.cpp
    profile/profiles.cpp
    profile/saved_test.cpp
)
# Each holds a copy of stb_image with its own settings.
set_source_files_properties(codec/own_stb_test.cpp codec/reference_decoders.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_image_files SYSTEM PRIVATE ${CLKIT_STB_INCLUDE_DIR})
target_link_libraries(test_image_files PRIVATE clkit::clkit JPEG::JPEG ZLIB::ZLIB PkgConfig::clkit_test_lcms2
                      PkgConfig::clkit_test_libexif)

clkit_add_test(filter_file
    chain/strips/both_routes.cpp
    chain/strips/files_test.cpp
    chain/strips/seams_test.cpp
    codec/file_parts.cpp
    codec/picture.cpp
    codec/reference_decoders.cpp
    profile/profiles.cpp
)
target_include_directories(test_filter_file SYSTEM PRIVATE ${CLKIT_STB_INCLUDE_DIR})
target_link_libraries(test_filter_file PRIVATE clkit::clkit clkit_test_shim JPEG::JPEG ZLIB::ZLIB
                      PkgConfig::clkit_test_lcms2)

clkit_add_test(color color/pixel_chain_test.cpp color/statistics_test.cpp)
target_link_libraries(test_color PRIVATE clkit_test_shim)

clkit_add_test(filters common/image_buffer_test.cpp filter/blur_test.cpp)

clkit_add_test(windows filter/window_opencv_test.cpp filter/window_test.cpp)

clkit_add_test(geometry geometry/geometry_test.cpp)

# A program of its own, because OpenCV loads a TBB that Intel's OpenCL runtime may not work with.
clkit_add_test(pixels_opencv geometry/opencv_test.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/OpenCV.cmake)
if(TARGET clkit_opencv)
    foreach(target test_windows test_pixels_opencv)
        target_link_libraries(${target} PRIVATE clkit_opencv)
        target_compile_definitions(${target} PRIVATE CLKIT_HAS_OPENCV)
    endforeach()
endif()

if(UNIX)
    add_subdirectory(codec/formats)
else()
    clkit_add_skipped_test(image_formats "it needs POSIX")
endif()
