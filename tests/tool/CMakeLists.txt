find_package(nlohmann_json 3.9 REQUIRED)

clkit_add_test(tool filter_test.cpp kernel_commands_test.cpp process.cpp stored_tuning_test.cpp
    tune_test.cpp)
target_link_libraries(test_tool PRIVATE clkit_commands clkit_tune nlohmann_json::nlohmann_json)
target_compile_definitions(test_tool PRIVATE CLKIT_TOOL="$<TARGET_FILE:clkit_tool>" CLKIT_TOOL_VERSION="${PROJECT_VERSION}")
add_dependencies(test_tool clkit_tool)
clkit_add_scale_test(tool)
