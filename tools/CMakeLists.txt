if(NOT CLKIT_IMAGES)
    message(FATAL_ERROR "CLKIT_TOOL needs CLKIT_IMAGES")
endif()
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# All but the command line, so that tests can reach the parts.
add_library(clkit_commands STATIC
    batch.cpp
    binding.cpp
    devices.cpp
    diagnostics.cpp
    filter.cpp
    kernel_commands.cpp
    measurements.cpp
    overwrite.cpp
    pipeline.cpp
    step_syntax.cpp
    steps.cpp
    tune/buffer_workloads.cpp
    tune/contest.cpp
    tune/image_workloads.cpp
    tune/measure.cpp
    tune/reference.cpp
    tune/tune.cpp
    values.cpp
)
target_include_directories(clkit_commands PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clkit_commands PUBLIC clkit::clkit fmt::fmt-header-only PRIVATE Threads::Threads)
clkit_compile_in_batches(clkit_commands)

add_executable(clkit_tool main.cpp)
target_compile_definitions(clkit_tool PRIVATE CLKIT_TOOL_VERSION="${PROJECT_VERSION}")
target_link_libraries(clkit_tool PRIVATE clkit_commands CLI11::CLI11)
set_target_properties(clkit_tool PROPERTIES OUTPUT_NAME clkit)

foreach(target clkit_commands clkit_tool)
    # The time goes into kernels and the library, so the tool itself is built for a short compile.
    target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<CONFIG:Release>>:-O1>)
    clkit_enable_warnings(${target})
endforeach()

if(CLKIT_INSTALL)
    if(BUILD_SHARED_LIBS)
        file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(clkit_tool PROPERTIES
            INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${libraries})
    endif()
    install(TARGETS clkit_tool)
endif()
