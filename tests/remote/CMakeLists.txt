# These tests end the server that .ci/remote starts for each of them, so CTest does not run them.
add_executable(test_remote batch_test.cpp device_test.cpp server.cpp)
set_target_properties(test_remote PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(test_remote PRIVATE clkit_test_process)
target_compile_options(test_remote PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
clkit_enable_warnings(test_remote)
clkit_compile_in_batches(test_remote)
