find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(CLKIT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

clkit_add_library(clkit_core core
    support/address_space.cpp
    support/environment.cpp
    support/host_pages.cpp
    support/numbers.cpp
    support/read_file.cpp
    support/replace_file.cpp
    driver/capabilities.cpp
    driver/connection.cpp
    driver/device.cpp
    driver/device_facts.cpp
    driver/device_selection.cpp
    driver/fork.cpp
    driver/signature.cpp
    driver/status.cpp
    driver/type_names.cpp
    source/active_code.cpp
    source/build_log.cpp
    source/build_options.cpp
    source/code_outline.cpp
    source/compiler_flags.cpp
    source/control_flow.cpp
    source/definitions.cpp
    source/expanded_source.cpp
    source/includes.cpp
    source/kernel_survey.cpp
    source/macro_expansion.cpp
    source/macro_history.cpp
    source/pointer_use.cpp
    source/private_arrays.cpp
    source/source_file.cpp
    source/source_lines.cpp
    source/texel_use.cpp
    format/program_archive.cpp
    format/trace_file.cpp
    format/tuning_file.cpp
    format/tuning_format.cpp
    runtime/allocation.cpp
    runtime/backends.cpp
    runtime/backlog.cpp
    runtime/command.cpp
    runtime/constant_buffer.cpp
    runtime/context.cpp
    runtime/context_options.cpp
    runtime/data_faults.cpp
    runtime/event.cpp
    runtime/host_flag.cpp
    runtime/event_state.cpp
    runtime/image_twin.cpp
    runtime/live_queues.cpp
    runtime/loan.cpp
    runtime/memory.cpp
    runtime/memory_pool.cpp
    runtime/overlap.cpp
    runtime/pixel_copier.cpp
    runtime/queue_watch.cpp
    runtime/recorder.cpp
    runtime/region.cpp
    runtime/sampler.cpp
    runtime/scratch.cpp
    runtime/stamped_words.cpp
    runtime/staging.cpp
    runtime/texture.cpp
    runtime/tuning_state.cpp
    launch/argument_check.cpp
    launch/binding.cpp
    launch/dispatch.cpp
    launch/driver_kernel.cpp
    launch/entry_source.cpp
    launch/grid.cpp
    launch/group_choice.cpp
    launch/guard_zones.cpp
    launch/image_arguments.cpp
    launch/kernel.cpp
    launch/launch.cpp
    launch/launch_parts.cpp
    launch/launch_plan.cpp
    launch/number_conversion.cpp
    launch/overlap_guard.cpp
    launch/parameters.cpp
    launch/pointers.cpp
    launch/stored_arguments.cpp
    launch/user_program.cpp
    program/compiler.cpp
    program/device_defines.cpp
    program/disk_cache.cpp
    program/opaque_typedefs.cpp
    program/probe_run.cpp
    program/program.cpp
    program/program_state.cpp
    program/texel_probe.cpp
    program/type_probe.cpp
    builtin/builtin_cache.cpp
    builtin/defaults/defaults.cpp
    builtin/operands.cpp
    builtin/program_text.cpp
    builtin/tuning.cpp
)
clkit_embed(clkit_core NAME clkit_builtin_kernels FOLDER ${PROJECT_SOURCE_DIR}/kernels)
clkit_embed(clkit_core NAME clkit_shared_headers FOLDER ${PROJECT_SOURCE_DIR}/include FILES clkit/shared.h)
target_include_directories(clkit_core SYSTEM PRIVATE ${CLKIT_XXHASH_INCLUDE_DIR})
target_compile_definitions(clkit_core PRIVATE CLKIT_VERSION="${PROJECT_VERSION}")
# The public headers include CL/cl.h, which Apple's framework lacks.
target_link_libraries(clkit_core PUBLIC OpenCL::Headers OpenCL::OpenCL
    PRIVATE Threads::Threads $<BUILD_INTERFACE:FastFloat::fast_float> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
