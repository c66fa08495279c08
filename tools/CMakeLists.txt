if(NOT CLKIT_IMAGES)
    message(FATAL_ERROR "CLKIT_TOOL needs CLKIT_IMAGES")
endif()
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

# The commands are libraries, so that tests can reach their parts. These are clients of the public headers: src/ is
# not on their include path.
add_library(clkit_commands STATIC
    check/check.cpp
    common/compile.cpp
    common/interruption.cpp
    common/messages.cpp
    common/options.cpp
    common/overwrite.cpp
    common/values.cpp
    devices/devices.cpp
    devices/listing.cpp
    filter/batch.cpp
    filter/console.cpp
    filter/device_station.cpp
    filter/filter.cpp
    filter/measurements.cpp
    filter/schedule.cpp
    run/binding.cpp
    run/run.cpp
)
target_include_directories(clkit_commands PUBLIC .)
target_link_libraries(clkit_commands
    PUBLIC clkit::clkit fmt::fmt-header-only
    PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json Threads::Threads)

# Only `clkit tune` sees the library's insides, because the settings that it tries are private.
add_library(clkit_tune STATIC
    tune/buffer_workloads.cpp
    tune/contest.cpp
    tune/image_workloads.cpp
    tune/measure.cpp
    tune/periodic_image.cpp
    tune/tune.cpp
)
target_include_directories(clkit_tune PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clkit_tune PUBLIC clkit_commands PRIVATE clkit_reference)
clkit_compile_in_batches(clkit_commands clkit_tune)

add_executable(clkit_tool main.cpp)
target_compile_definitions(clkit_tool PRIVATE CLKIT_TOOL_VERSION="${PROJECT_VERSION}")
target_link_libraries(clkit_tool PRIVATE clkit_commands clkit_tune CLI11::CLI11)
set_target_properties(clkit_tool PROPERTIES OUTPUT_NAME clkit)
if(WIN32)
    target_sources(clkit_tool PRIVATE windows/utf8.$<IF:$<BOOL:${MINGW}>,rc,manifest>)
endif()

foreach(target clkit_commands clkit_tune clkit_tool)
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
