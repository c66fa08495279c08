find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

add_library(clkit_test_support STATIC support/environment.cpp support/main.cpp support/support.cpp)
target_include_directories(clkit_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(clkit_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    PRIVATE CLKIT_NO_TUNING_DIR="${CMAKE_CURRENT_BINARY_DIR}/no-tuning")
target_link_libraries(clkit_test_support
    PUBLIC clkit::core clkit_bindings clkit_reference doctest::doctest fmt::fmt-header-only Threads::Threads)
clkit_enable_warnings(clkit_test_support)

# One executable, <build>/tests/test_<area>, which CTest runs as <area>.
function(clkit_add_test area)
    add_executable(test_${area} ${ARGN})
    set_target_properties(test_${area} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(test_${area} PRIVATE clkit_test_support)
    # The time goes into kernels and the library, so the tests themselves are built for a short compile.
    target_compile_options(test_${area} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
    clkit_enable_warnings(test_${area})
    clkit_compile_in_batches(test_${area})
    add_test(NAME ${area} COMMAND test_${area} --test-suite-exclude=scale)
endfunction()

# Tests that measure memory and time run by themselves, because a sanitizer's own use would fail them.
function(clkit_add_scale_test area)
    add_test(NAME ${area}_scale COMMAND test_${area} --test-suite=scale)
endfunction()

# Stands for tests that this system cannot build, so that CTest lists them as skipped.
function(clkit_add_skipped_test area reason)
    add_test(NAME ${area} COMMAND ${CMAKE_COMMAND} -E echo "[clkit] SKIPPED ${area}: ${reason}")
    set_tests_properties(${area} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()

add_subdirectory(shim)
add_subdirectory(core)
add_subdirectory(algorithm)
add_subdirectory(kernels)
if(CLKIT_IMAGES)
    add_subdirectory(image)
    add_subdirectory(image/chain)
    add_subdirectory(coverage)
    add_subdirectory(interop)
    add_subdirectory(property)
    add_subdirectory(robustness)
endif()

if(CLKIT_IMAGES AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(offline)
endif()

# The tests start the tool through POSIX calls.
if(CLKIT_TOOL AND UNIX)
    add_subdirectory(docs)
    add_subdirectory(tool)
elseif(CLKIT_TOOL)
    clkit_add_skipped_test(docs "it needs POSIX")
    clkit_add_skipped_test(tool "it needs POSIX")
endif()

# Not built here: this gives the outside project's source a compile command, for clang-tidy.
if(CLKIT_IMAGES)
    add_executable(outside EXCLUDE_FROM_ALL package/outside.cpp)
    clkit_embed(outside NAME outside_kernels FOLDER package/kernels)
    target_link_libraries(outside PRIVATE clkit::clkit)
endif()
