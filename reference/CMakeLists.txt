# What each operation should give, worked out on the host straight from its definition. The tests, the benchmark
# and `clkit tune` compare with it. It shares no code with the kernels, and is not installed.
if(CLKIT_IMAGES)
    add_library(clkit_reference STATIC color.cpp filter.cpp frame.cpp geometry.cpp image.cpp statistics.cpp)
    target_include_directories(clkit_reference PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(clkit_reference PUBLIC clkit::clkit)
    clkit_enable_warnings(clkit_reference)
    clkit_compile_in_batches(clkit_reference)
else()
    # The sort's reference is a header.
    add_library(clkit_reference INTERFACE)
    target_include_directories(clkit_reference INTERFACE ${PROJECT_SOURCE_DIR})
endif()
