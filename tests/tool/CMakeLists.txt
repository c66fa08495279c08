find_package(nlohmann_json 3.9 REQUIRED)

add_library(clkit_test_process STATIC flipped_batch.cpp process.cpp)
target_link_libraries(clkit_test_process PUBLIC clkit::clkit clkit_test_support)
target_compile_definitions(clkit_test_process PUBLIC CLKIT_TOOL="$<TARGET_FILE:clkit_tool>")
target_compile_options(clkit_test_process PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
clkit_enable_warnings(clkit_test_process)
clkit_compile_in_batches(clkit_test_process)
add_dependencies(clkit_test_process clkit_tool)

clkit_add_test(tool batch_test.cpp filter_test.cpp kernel_commands_test.cpp stored_tuning_test.cpp tune_test.cpp)
target_link_libraries(test_tool PRIVATE clkit_commands clkit_test_process clkit_tune nlohmann_json::nlohmann_json)
target_compile_definitions(test_tool PRIVATE CLKIT_TOOL_VERSION="${PROJECT_VERSION}")
clkit_add_scale_test(tool)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    add_subdirectory(../remote ${PROJECT_BINARY_DIR}/tests/remote)
endif()
