clkit_add_test(threads threads_test.cpp)

# Needs a device with 40 GB, so it is built and run only on request.
add_executable(test_large EXCLUDE_FROM_ALL large_test.cpp)
set_target_properties(test_large PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_large PRIVATE clkit_test_support)
clkit_enable_warnings(test_large)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    clkit_add_test(robustness fault_test.cpp first_call_test.cpp long_launch_test.cpp scale_test.cpp small_device_test.cpp)
    target_link_libraries(test_robustness PRIVATE clkit_test_shim)
    clkit_add_scale_test(robustness)

    clkit_add_test(memory fork_test.cpp image_twin_test.cpp loan_test.cpp pool_test.cpp)
    target_link_libraries(test_memory PRIVATE clkit::clkit clkit_test_shim)
    clkit_add_scale_test(memory)
else()
    clkit_add_skipped_test(robustness "it needs Linux")
endif()
